"""Whether an answer about places is right."""

import re

from sandbox.protocols.grading import NUMBER, folded, mentions
from sandbox.worlds.poi.places import DISTRICTS
from sandbox.worlds.poi.tasks import Goal

# What an answer of each kind looks like. One such value may be named, and no other.
_CANDIDATES = {
    "tel": re.compile(r"\d+"),
    "category": re.compile(r"(?<![a-z0-9])c\d+(?![a-z0-9])"),
    "adname": re.compile(f"(?<![a-z])(?:{'|'.join(DISTRICTS)})(?![a-z])"),
}


def is_correct(answer: str, expected: str | float, goal: Goal) -> bool:
    """Whether the answer asserts the value, and names no rival anywhere."""
    text = folded(answer)
    for fact in goal.facts:  # an answer may repeat the question's keys
        if fact.value:
            text = text.replace(fact.value, " ")
    if not isinstance(expected, str):
        numbers = {float(number.replace(",", "")) for number in NUMBER.findall(text)}
        return len(numbers) == 1 and mentions(text, round(expected, 1), decimals=1)
    if goal.asks == "location":
        found = NUMBER.findall(text.replace(",", " "))
        is_same = list(map(float, found)) == list(map(float, expected.split(",")))
        return is_same and mentions(text, float(found[0]))
    rivals = set(_CANDIDATES[goal.asks].findall(text)) if goal.asks in _CANDIDATES else set()
    return rivals <= {expected.casefold()} and mentions(text, expected)
