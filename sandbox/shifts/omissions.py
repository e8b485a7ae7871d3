"""Takes out of a question an id that its first call needs. The user gives it when asked."""

import re
from dataclasses import replace

from sandbox.core import records
from sandbox.core.conversation import Exchange
from sandbox.core.fault import Omission
from sandbox.core.lexicon import Wordings
from sandbox.core.names import words_of
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Example, ShiftContext
from sandbox.shifts.examples import holds

REPLIES = Wordings(
    "clarifications",
    test=("It is {value}.", "Sorry, I forgot: {value}", "{value}", "Oh, right. Use {value}."),
    dev=("That would be {value}.", "Here you go: {value}", "I meant {value}, thanks."),
)
# What stands before a value that is being spelled out, and before a noun that is definite.
_SPELLS_OUT = re.compile(r"(?i)(?:\b(?:id|number|code|ref|reference|address|am|\w+ is)|'m|'re)\W*$")
_DETERMINERS = ("a", "an", "my", "our", "the", "this", "that")
_LABELS = ("id", "no", "number", "ref", "code")


def needed_value(scenario: Scenario, example: Example) -> tuple[str, str, str] | None:
    """The tool, the parameter and the value, if the question alone gives one."""
    call = next((turn for turn in example if isinstance(turn, Exchange)), None)
    if call is None:
        return None
    addresses = ((k, v) for k, v in call.arguments.items() if isinstance(v, str) and "@" in v)
    for parameter, value in (*records.ids_in(call.arguments), *addresses):
        if value not in scenario.question or not holds(scenario.question, value):
            continue
        rest = (scenario.system, scenario.follow_ups, scenario.earlier, scenario.since)
        elsewhere = repr([*rest, *(tool.spec for tool in scenario.tools)])
        left = _without(value, parameter, scenario.question)
        if not holds(f"{elsewhere} {left}", value) and len(left) > len(value):
            return call.name, parameter, value
    return None


def with_omission(scenario: Scenario, context: ShiftContext) -> Scenario:
    needed = needed_value(scenario, context.example)
    if needed is None:
        return scenario
    tool, parameter, value = needed
    reply = context.lexicon.choose(REPLIES, context.rng).format(value=value)
    question = _without(value, parameter, scenario.question)
    if scenario.question[0].isupper():
        question = question[0].upper() + question[1:]
    return replace(scenario, question=question, omission=Omission(tool, parameter, value, reply))


def _without(value: str, parameter: str, question: str) -> str:
    """Both `Where is A7?` and `Where is order A7?` become `Where is that order?`."""
    before, _, after = question.partition(value)
    before = before.removesuffix("#")
    if before.endswith("(") and after.startswith(")"):
        return before[:-1].rstrip() + after[1:]
    if _SPELLS_OUT.search(before) and not after.lstrip()[:1].isalpha() and after[:1] != "?":
        return f"{before}...{after.removeprefix('.')}"
    thing = [word for word in words_of(parameter) if word not in _LABELS] or ["one"]
    words = before.rstrip(" ").split(" ")
    if words[-1].casefold() not in thing:
        return f"{before}that {' '.join(thing)}{after}"
    if set(_DETERMINERS).isdisjoint(word.casefold() for word in words[-3:]):
        words.insert(-1, "that")
    return " ".join(words) + after
