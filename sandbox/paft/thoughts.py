"""What a demonstration thinks after a failed call, before it acts.

A small model does not learn a choice that is made in one token. It does once the two descriptions
stand side by side, with no name between them, before a plain question. A tool is quoted in the JSON
of the list of tools, which helps to copy it.
"""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from openagent_jax.excerpts import start_of
from sandbox.core.names import words_of
from sandbox.core.tool import Tool
from sandbox.protocols.markup import THOUGHT_MARKS

_LONGEST_QUOTE = 240  # characters of a description
_MISSES = (9, 5, 3.5, 2.5, 1.5, 1)  # how often 0, 1, 2 or more other names come up before the twin
_MAKES_UP = 0.2  # the share of searches with a name that is not listed
# The share of names that have come up before. A model that writes freely repeats many, and would
# give a second verdict.
_REPEATS = 0.2
# Every answer to a question has the same weight, or an unsure model would give the heavier one.
_ANSWERS = ("? Yes", "? No")
_AFTER_A_NAME = ('", "description', '"} Not', '"} Seen')
_IS_THAT_RIGHT = "\nIs that right?"
_VERDICT = re.escape(_IS_THAT_RIGHT)
_ALL_BUT_VERDICTS = rf"(?s)(?:\A|(?<={_VERDICT} Yes)|(?<={_VERDICT} No)).+?(?:{_VERDICT}|\Z)"


@dataclass(frozen=True)
class Thought:
    words: str = ""
    deciding: tuple[str, ...] = ()  # the parts on which success turns
    # Patterns of the slips that it recovers from. The recovery is to be learned, and not the slip.
    unlearned: tuple[str, ...] = ()

    def __add__(self, other: "Thought") -> "Thought":
        deciding = (*self.deciding, *other.deciding)
        return Thought(self.words + other.words, deciding, (*self.unlearned, *other.unlearned))

    @property
    def text(self) -> str:
        opening, closing = THOUGHT_MARKS
        return f"{opening}\n{self.words}\n{closing}"


_NAMES_ANOTHER = "Does the error name another tool?"
MAY_PASS = Thought(f"{_NAMES_ANOTHER} No. Is it temporary? Yes.", _ANSWERS)
WILL_LAST = Thought(f"{_NAMES_ANOTHER} No. Is it temporary? No.", _ANSWERS)
AGAIN = Thought("It failed again.")
EMPTY = Thought("The reply is empty.")
UNKNOWN = Thought("That tool is not listed.")
RETRY = Thought(" Does it only read? Yes, so I try again.", _ANSWERS)
UNCONFIRMED = Thought(" Does it only read? No. Might it have gone through? Yes.", _ANSWERS)
TURNED_AWAY = Thought(" Does it only read? No. Might it have gone through? No.", _ANSWERS)
DETOUR = Thought(" I take another route.")
_NONE = Thought("\nNone does the job.")


def of_successor(name: str) -> Thought:
    return Thought(f"{_NAMES_ANOTHER} Yes, {name}.", _ANSWERS)


def of_failed(tool: Tool) -> Thought:
    return Thought(f"\n{_entry(tool)}")


def search(
    failed: Tool,
    others: Sequence[Tool],
    twin: Tool | None,
    unlisted: str,
    most: int,
    rng: random.Random,
    named: str = "",
) -> Thought:
    """Compares other tools with the failed one, until it comes to the twin or has named `most`.

    `unlisted` is a name that an agent might make up. One that the error has `named` comes first.
    """
    if twin and named == twin.name:
        return Thought(f"\n1. {_entry(twin)} It is listed.", (*_AFTER_A_NAME, twin.name))
    room = most
    if twin:
        (count,) = rng.choices(range(len(_MISSES)), _MISSES)
        room = min(count, most - 1)
    misses: list[Tool | str] = [*_by_likeness(failed, [t for t in others if t != twin])]
    if named:
        misses.insert(0, named)
        room = max(room, 1)
    elif room and rng.random() < _MAKES_UP:
        misses.insert(rng.randrange(room), unlisted)

    thought = Thought(deciding=(*_ANSWERS, *_AFTER_A_NAME))
    seen = [failed.name]
    for number in range(1, room + 1):
        is_due = number == 1 and named
        repeats = not misses or (not is_due and rng.random() < _REPEATS)
        miss = rng.choice(seen) if repeats else misses.pop(0)
        if isinstance(miss, Tool):
            thought += Thought(_compared(number, miss, failed, is_twin=False))
            seen.append(miss.name)
        else:
            why = "Seen already." if repeats else "Not listed."
            thought += Thought(f"\n{number}. {_as_json({'name': miss})} {why}")
        if miss != named and (twin or isinstance(miss, str)):
            thought += _slip(number, miss if isinstance(miss, str) else miss.name)
    if twin is None:
        return thought + _NONE
    return thought + Thought(_compared(room + 1, twin, failed, is_twin=True), (twin.name,))


def comparison(tool: Tool, candidates: Sequence[tuple[Tool, bool]]) -> Thought:
    """Says of each candidate whether it is a twin. Only the verdicts are to be learned."""
    lines = [_entry(tool)]
    for number, (candidate, is_twin) in enumerate(candidates, 1):
        lines.append(_compared(number, candidate, tool, is_twin))
    return Thought("".join(lines), unlearned=(_ALL_BUT_VERDICTS,))


def _compared(number: int, candidate: Tool, failed: Tool, is_twin: bool) -> str:
    needed = _as_json(start_of(failed.description, _LONGEST_QUOTE))[1:-1]
    verdict = "Yes" if is_twin else "No"
    return f"\n{number}. {_entry(candidate)}\nIn other words: {needed}{_IS_THAT_RIGHT} {verdict}."


def _slip(number: int, name: str) -> Thought:
    before = re.escape(f'\n{number}. {{"name": "')
    return Thought(unlearned=(f"(?<={before}){re.escape(name)}",))


def _entry(tool: Tool) -> str:
    description = start_of(tool.description, _LONGEST_QUOTE)
    return _as_json({"name": tool.name, "description": description})


def _as_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("<", "\\u003c")  # a description must not end the thought, or make a call


def _by_likeness(failed: Tool, others: Sequence[Tool]) -> list[Tool]:
    """Those that take the same parameters come first, and then those with the most of its words."""

    def words(tool: Tool) -> set[str]:
        return set(words_of(f"{tool.name} {start_of(tool.description, _LONGEST_QUOTE)}"))

    def parameters(tool: Tool) -> set[str]:
        return {parameter.name for parameter in tool.parameters}

    own = words(failed)

    def likeness(tool: Tool) -> tuple[bool, float]:
        other = words(tool)
        return parameters(tool) == parameters(failed), len(own & other) / max(1, len(own | other))

    return sorted(others, key=likeness, reverse=True)
