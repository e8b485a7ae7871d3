"""Whether an answer is right: lenient about dress, strict about value, and closed to hedging."""

import re
import unicodedata
from decimal import Decimal

from sandbox.places import DISTRICTS
from sandbox.tasks import Goal

_NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++)(?:\.\d++)?|-?\.\d++")
_HEDGE = re.compile(r"\b(?:or|not)\b")
_HEDGES = (" or ", " not ", "n't ", "n\N{RIGHT SINGLE QUOTATION MARK}t ")
_FREE_NUMBER = re.compile(rf"(?<![a-z\d])(?<!\d[.,])(?:{_NUMBER.pattern})")
_CURRENCY = re.compile(r"\b(?:usd|eur|gbp|cny|rmb|jpy|inr)(?=\d)")
# What an answer of each kind looks like. One such value may be named, and no other.
_CANDIDATES = {
    "tel": re.compile(r"\d+"),
    "category": re.compile(r"(?<![a-z0-9])c\d+(?![a-z0-9])"),
    "adname": re.compile(f"(?<![a-z])(?:{'|'.join(DISTRICTS)})(?![a-z])"),
}
_TOLERANCE = 0.05 + 1e-9  # answers are given to one decimal


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("\N{MINUS SIGN}", "-")


def mentions(answer: str, expected: str | float, strict: bool = True) -> bool:
    """For users' tasks, whose answers are sentences. A value beside "or" or after "not" is hedged.

    A number is right to as many decimals as it is given with, and to two at least.
    """
    text = " ".join(_plain(answer).replace("*", "").split())
    if isinstance(expected, str):
        value = re.escape(" ".join(_plain(expected).replace("*", "").split()))
        # Scripts without spaces have no word boundaries, so only Latin letters and digits join on.
        whole = r"(?<!\d[.,])(?<!\W-)(?<!^-)" * value[:1].isdigit()
        found = list(re.finditer(rf"(?<![a-z0-9]){whole}{value}(?![a-z0-9]|[.,]\d)", text))
    else:
        exponent = int(Decimal(str(expected)).as_tuple().exponent)
        reach = 0.5 * 10 ** min(exponent, -2)  # JSON drops the last zero of 12.50
        numbers = _FREE_NUMBER.finditer(_CURRENCY.sub(lambda code: " " * len(code[0]), text))
        found = [m for m in numbers if abs(float(m[0].replace(",", "")) - expected) <= reach + 1e-9]
    return any(
        not (
            strict
            and (
                text.endswith(_HEDGES, 0, m.start()) or text.startswith((" or ", ", or "), m.end())
            )
        )
        for m in found
    )


def is_correct(answer: str, expected: str | float, goal: Goal) -> bool:
    text = _plain(answer)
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
