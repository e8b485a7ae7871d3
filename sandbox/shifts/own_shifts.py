"""Users' own shifts. They get a scenario as plain data, which is all that is public of it."""

import functools
import json
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pydantic

from openagent_jax import plugins
from openagent_jax.configuration import invalid
from openagent_jax.errors import InputError
from openagent_jax.settings import Section
from sandbox.core.scenario import Fault, Scenario
from sandbox.shifts.catalogue import Shift

TIER = 5


class _Tool(Section):
    id: str
    name: str
    description: str
    parameters: dict[str, str]


class _Fault(Section):
    tool: str
    reply: str
    times: pydantic.PositiveInt | None = None


class _Plain(Section):
    question: str
    tools: list[_Tool]
    faults: list[_Fault]
    replies: dict[str, Callable[[str], Any]] = pydantic.Field(default_factory=dict)


def _plain(scenario: Scenario) -> dict[str, Any]:
    tools = [
        {
            **{"id": tool.id, "name": tool.name, "description": tool.description},
            "parameters": {parameter.id: parameter.name for parameter in tool.parameters},
        }
        for tool in scenario.tools
    ]
    return {"question": scenario.question, "tools": tools, "faults": [], "replies": {}}


def _changed(scenario: Scenario, plain: _Plain, reference: str) -> Scenario:
    known, seen, tools = {tool.id: tool for tool in scenario.tools}, Counter[str](), {}
    for entry in plain.tools:
        if entry.id not in known or entry.name in tools:
            raise ValueError(
                f"the tool {entry.name} needs a name of its own and a listed tool's id"
            )
        tool = known[entry.id]
        tools[entry.name] = replace(
            tool,
            id=entry.id + ":twin" * seen[entry.id],
            name=entry.name,
            description=entry.description,
            parameters=tuple(
                replace(p, name=entry.parameters.get(p.id, p.name)) for p in tool.parameters
            ),
        )
        seen[entry.id] += 1
    if unlisted := [fault.tool for fault in plain.faults if fault.tool not in tools]:
        raise ValueError(f"a fault names {unlisted[0]}, which is no listed tool's name")
    if unlisted := [name for name in plain.replies if name not in tools]:
        raise ValueError(f"`replies` names {unlisted[0]}, which is no listed tool's name")
    for name, change in plain.replies.items():
        guarded = functools.partial(_changed_reply, reference, change)
        tools[name] = replace(tools[name], change_reply=guarded)
    faults = tuple(
        Fault(
            (tools[f.tool].id,), f.reply.replace("{", "{{").replace("}", "}}"), False, None, f.times
        )
        for f in plain.faults
    )
    return replace(scenario, question=plain.question, tools=tuple(tools.values()), faults=faults)


def _changed_reply(reference: str, change: Callable[[str], Any], reply: str) -> str:
    try:
        changed = change(reply)
        return changed if isinstance(changed, str) else json.dumps(changed, ensure_ascii=False)
    except (Exception, SystemExit) as error:
        cause = plugins.cause(error)
        raise InputError(f"the shift {reference} failed on a reply: {cause}") from error


def load(reference: str) -> Callable[[Scenario, random.Random], Scenario]:
    return functools.partial(
        _apply, reference, plugins.load_callback(reference, "shift", "scenario", "rng")
    )


def _apply(reference: str, function: Any, scenario: Scenario, rng: random.Random) -> Scenario:
    try:
        return _changed(scenario, _Plain.model_validate(function(_plain(scenario), rng)), reference)
    except pydantic.ValidationError as error:
        raise InputError(f"the shift {reference} returned no scenario: {invalid(error)}") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"the shift {reference} failed: {plugins.cause(error)}") from error


def own_shift(reference: str) -> Shift:
    name, apply = reference.rpartition(":")[2], load(reference)
    return Shift(name, TIER, lambda scenario, draw: apply(scenario, draw.rng))
