"""Whether an answer is right: lenient about dress, strict about value, and closed to hedging."""

import re
import unicodedata

from sandbox.places import DISTRICTS
from sandbox.tasks import Goal

_NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++)(?:\.\d++)?|-?\.\d++")
_HEDGE = re.compile(r"\b(?:or|not)\b")
# What an answer of each kind looks like. One such value may be named, and no other.
_CANDIDATES = {
    "tel": re.compile(r"\d+"),
    "category": re.compile(r"(?<![a-z0-9])c\d+(?![a-z0-9])"),
    "adname": re.compile(f"(?<![a-z])(?:{'|'.join(DISTRICTS)})(?![a-z])"),
}
_TOLERANCE = 0.05 + 1e-9  # answers are given to one decimal


def is_correct(answer: str, expected: str | float, goal: Goal) -> bool:
    text = unicodedata.normalize("NFKC", answer).casefold().replace("\N{MINUS SIGN}", "-")
    for fact in goal.facts:  # an answer may repeat the question's keys
        if fact.value:
            text = text.replace(fact.value, " ")
    if _HEDGE.search(text):
        return False
    if not isinstance(expected, str):
        numbers = {float(number.replace(",", "")) for number in _NUMBER.findall(text)}
        return len(numbers) == 1 and abs(numbers.pop() - expected) <= _TOLERANCE
    if goal.asks == "location":
        found = _NUMBER.findall(text.replace(",", " "))
        return list(map(float, found)) == list(map(float, expected.split(",")))
    if goal.asks == "name":
        return expected in re.findall(r"[a-z0-9]+", text)
    return set(_CANDIDATES[goal.asks].findall(text)) == {expected.casefold()}
