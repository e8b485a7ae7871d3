"""Whether an answer about places is right."""

import re

from sandbox.protocols import free_text
from sandbox.protocols.grading import NUMBER, folded
from sandbox.worlds.poi.places import DISTRICTS
from sandbox.worlds.poi.tasks import Goal

# What an answer of each kind looks like. One such value may be named, and no other.
_CANDIDATES = {
    "tel": re.compile(r"\d+"),
    "category": re.compile(r"(?<![a-z0-9])c\d+(?![a-z0-9])"),
    "adname": re.compile(f"(?<![a-z])(?:{'|'.join(DISTRICTS)})(?![a-z])"),
}
_TOLERANCE = 0.05 + 1e-9  # answers are given to one decimal


def is_correct(answer: str, expected: str | float, goal: Goal) -> bool:
    """Whether the answer claims the value, and names no rival anywhere."""
    whole = folded(answer)
    claimed = folded(free_text.claims(answer))
    if re.search(r"\bor\b", whole) or re.search(r"\bnot\b", claimed):
        return False
    return all(_names_only(text, expected, goal) for text in {whole, claimed})


def _names_only(text: str, expected: str | float, goal: Goal) -> bool:
    for fact in goal.facts:  # an answer may repeat the question's keys
        if fact.value:
            text = text.replace(fact.value, " ")
    if not isinstance(expected, str):
        numbers = {float(number.replace(",", "")) for number in NUMBER.findall(text)}
        return len(numbers) == 1 and abs(numbers.pop() - expected) <= _TOLERANCE
    if goal.asks == "location":
        found = NUMBER.findall(text.replace(",", " "))
        return list(map(float, found)) == list(map(float, expected.split(",")))
    if goal.asks == "name":
        return expected in re.findall(r"[a-z0-9]+", text)
    return set(_CANDIDATES[goal.asks].findall(text)) == {expected.casefold()}
