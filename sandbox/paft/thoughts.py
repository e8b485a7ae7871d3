"""What a demonstration thinks after a failed call, before it acts.

A small model does not learn a choice that is made in one token. It does once the two descriptions
stand side by side. They are quoted in the JSON of the list of tools, which helps to copy them.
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
_MISSES = (9, 5, 3.5, 2.5)  # how often 0, 1, 2 or more other tools come up before the twin
_INVENTS = 0.15  # the share of searches in which a name comes up that is not listed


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


MAY_PASS = Thought("The error may pass.", ("may pass",))
WILL_LAST = Thought("The error will last.", ("will last",))
AGAIN = Thought("It failed again.", ("It failed again",))
EMPTY = Thought("The reply is empty.", ("reply is empty",))
UNKNOWN = Thought("That tool is not listed.")
RETRY = Thought(" It only reads, so I try again.", ("It only reads",))
UNCONFIRMED = Thought(" It writes, and may have gone through.", ("It writes, and",))
TURNED_AWAY = Thought(" It writes, but was turned away.", ("It writes, but",))
DETOUR = Thought(" I take another route.", ("I take",))
_NONE = Thought("\nNone does the job.")


def of_successor(name: str) -> Thought:
    return Thought(f"The error names {name}.", ("error names",))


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
    """Compares up to `most` of the other tools with the failed one, until it comes to the twin.

    `unlisted` is a name that an agent might make up. One that the error has `named` comes first.
    """
    misses: list[Tool | str] = [*_by_likeness(failed, [t for t in others if t != twin])]
    room = most
    if twin:
        (count,) = rng.choices(range(len(_MISSES)), _MISSES)
        room = min(count, most - 1)
    if twin and named == twin.name:
        room = 0
    elif named:
        misses.insert(0, named)
        room = max(room, 1)
    elif room and rng.random() < _INVENTS:
        misses.insert(rng.randrange(room), unlisted)

    thought = Thought()
    for number, miss in enumerate(misses[:room], 1):
        thought += _miss(number, miss, is_slip=miss != named and bool(twin or miss == unlisted))
    if twin is None:
        return thought + _NONE
    number = len(misses[:room]) + 1
    return thought + Thought(f"\n{number}. {_entry(twin)} Same job.", (twin.name, "Same"))


def _miss(number: int, miss: Tool | str, is_slip: bool) -> Thought:
    name = miss if isinstance(miss, str) else miss.name
    before = re.escape(f'\n{number}. {{"name": "')
    unlearned = (f"(?<={before}){re.escape(name)}",) if is_slip else ()
    if isinstance(miss, str):
        entry = json.dumps({"name": name}, ensure_ascii=False)
        return Thought(f"\n{number}. {entry} Not listed.", ('"} Not',), unlearned)
    return Thought(f"\n{number}. {_entry(miss)} Other job.", (), unlearned)


def _entry(tool: Tool) -> str:
    description = start_of(tool.description, _LONGEST_QUOTE)
    entry = json.dumps({"name": tool.name, "description": description}, ensure_ascii=False)
    return entry.replace("<", "\\u003c")  # a description must not end the thought, or make a call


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
