"""The values in a tool's reply that an answer may take from it."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from sandbox.core.replies import fields_of
from sandbox.protocols.grading import NUMBER, mentions

_LONGEST = 60  # characters; a longer value is put in other words, or in part
_MOST_VALUES = 500  # of one reply
_MOST_IN_A_SENTENCE = 20
_SAYS_NOTHING = ("", "true", "false", "null", "ok", "success", "done", "[]", "{}")
# A sentence is seldom repeated whole, but its numbers, ids and names are.
_TELLING = re.compile(
    rf"(?<![\w.])(?:{NUMBER.pattern})(?!\w)|\b[A-Za-z]+\d\w*|(?<=[a-z:,] )[A-Z]\w+"
)
_LAST_WORD = re.compile(r"([a-z]{4,})\W*$")  # as in "It has shipped."


class Fact(NamedTuple):
    place: str  # within the reply
    value: str


def facts_in(reply: str | None) -> Iterator[Fact]:
    for place, value in itertools.islice(fields_of(reply or ""), _MOST_VALUES):
        value = value.strip()
        if value.lower() in _SAYS_NOTHING:
            continue
        if len(value) <= _LONGEST:
            yield Fact(place, value)
        if " " in value:
            parts = _TELLING.findall(value)[:_MOST_IN_A_SENTENCE]
            parts += _LAST_WORD.findall(value) if len(value) <= _LONGEST else []
            yield from (Fact(f"{place}#{at}", part) for at, part in enumerate(parts))


def holds(text: str, value: str) -> bool:
    """Whether a text has the value, a number in any dress."""
    if NUMBER.fullmatch(value) and len(value) < 16 and not re.match(r"0\d", value):
        return mentions(text, float(value.replace(",", "")), strict=False)
    return mentions(text, value, strict=False)
