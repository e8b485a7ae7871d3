"""Slips: a call to the wrong tool, which finds no record, and then the right call.

A small model at times sends a value to a tool that does not take it, or skips a step of a chain.
The slip has no weight, so that the model learns to mend it, and not to make it.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

from sandbox.core.conversation import Conversation, Exchange
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Tool
from sandbox.formats.failures import has_failed
from sandbox.paft import thoughts
from sandbox.paft.likeness import by_likeness
from sandbox.paft.natural.errors import NO_SUCH_RECORD
from sandbox.paft.recipe import Recipe

_SKIPS_A_STEP = 0.6  # how often the wrong tool is the next call's, if there is one
_LIKELY = 3  # otherwise it is one of so many that are most like the right one


def with_a_slip(
    clean: Conversation, scenario: Scenario, recipe: Recipe, rng: random.Random
) -> Conversation | None:
    """The conversation with a slip before one of its calls, or None if no tool fits one."""
    tools = {tool.name: tool for tool in scenario.tools if tool.id not in clean.handover}
    calls = [(at, call) for at, call in clean.calls() if call.name in tools]
    places = [(at, call) for at, call in calls if not (call.joins or has_failed(call))]
    if not places:
        return None
    at, right = rng.choice(places)
    slips = dict(_wrong_calls(right, tools, rng))
    if not slips:
        return None
    following = [call.name for place, call in calls if place == at + 1 and call.name in slips]
    skips_a_step = bool(following) and rng.random() < _SKIPS_A_STEP
    alike = by_likeness(tools[right.name], (tools[name] for name in slips))
    likely = [tool.name for tool in alike[:_LIKELY]]
    slip = slips[rng.choice(following if skips_a_step else likely)]
    if recipe.settings.candidates:
        thought = thoughts.of_no_record(tools[slip.name], clean.turns[:at], was_right=False)
        text = "\n".join(filter(None, (thought.text, right.text)))
        right = replace(right, text=text, deciding=(*thought.deciding, right.name))
    return replace(clean, turns=(*clean.turns[:at], slip, right, *clean.turns[at + 1 :]))


def _wrong_calls(
    right: Exchange, tools: dict[str, Tool], rng: random.Random
) -> Iterator[tuple[str, Exchange]]:
    """The right call's values, sent to each real tool that has a parameter of another kind."""
    values = list(right.arguments.values())
    if not values:
        return
    for tool in tools.values():
        names = [parameter.name for parameter in tool.parameters]
        if tool.job.constant is not None or tool.job == tools[right.name].job:
            continue
        if right.arguments.keys() >= {*names}:  # it would find a record
            continue
        arguments = {name: right.arguments.get(name, rng.choice(values)) for name in names}
        if tool.accepts(arguments):
            reply = rng.choice(NO_SUCH_RECORD).format()
            yield tool.name, Exchange(tool.name, arguments, reply, extra={"weight": 0})
