"""The values in a tool's reply that an answer may take from it."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sandbox.conduct.contradictions import MONEY
from sandbox.core.names import words_of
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
_ASKS_FOR = (
    r"\b(?:what|which|tell me|give me|and)(?:'s| is| was| are| were)?"
    r"(?: the| my| its| their| i)?(?: current| latest| exact| order's)? "
)
_ASKS_FOR_MONEY = re.compile(r"\bhow much\b|\bwhat (?:did|do|does|will) .{1,30}\b(?:pay|cost)\b")
_QUESTION = re.compile(r"\b(?:what|which|where|when|who|why|how|whether|and (?:the|its|my|is))\b")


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


def asked_for(facts: Sequence[Fact], question: str) -> list[Fact]:
    """Those that a question plainly names, as "What is the status?" does a field `status`."""
    question = question.lower()
    numbers = [fact for fact in facts if NUMBER.fullmatch(fact.value)]
    found = []
    for fact in facts:
        key = words_of(fact.place.rpartition(".")[2])[-1]
        is_named = "#" not in fact.place and re.search(rf"{_ASKS_FOR}{re.escape(key)}\b", question)
        is_the_amount = fact in numbers and (key in MONEY or len(numbers) == 1)
        if is_named or (is_the_amount and _ASKS_FOR_MONEY.search(question)):
            found.append(fact)
    return found


def count_questions(text: str) -> int:
    return max(text.count("?"), len(_QUESTION.findall(text.lower())))
