"""Whether an answer is right: lenient about dress, strict about value, and closed to hedging."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from sandbox.protocols import free_text

NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++)(?:\.\d++)?|-?\.\d++")
# What stands just before or after a value that is denied, or is one of several guesses.
_DENIED = re.compile(
    r"(?:\bnot|n't|\bnever|\bno longer|\bnor|\bneither|\bfar from|\byet to|\bshort of|\binstead of"
    r"|\brather than|\bused to|\bnothing|\bnowhere near)"
    r"(?: (?!but\b|and\b|so\b|because\b|only\b|until\b|before\b)[a-z]+){0,3} \W?$"
)
_GUESS_BEFORE = re.compile(r"\bor (?:(?:possibly|maybe|perhaps|even|in|at|on|the) )*\W?$")
_GUESS_AFTER = re.compile(
    r"\W?,? or (?!so\b|thereabouts\b)"
    r"|\W?(?:, [^\s,.;]+(?: [^\s,.;]+)?){1,6},? or (?:\S+ ){0,2}\S+?(?:[.!?;,]|$)"
    r"|\W?, (?:possibly|maybe|perhaps|could be|might be)\b"
)
_NEARBY = 80  # characters
_FREE_NUMBER = re.compile(rf"(?<![a-z\d])(?<!\d[.,])(?:{NUMBER.pattern})")
_ISO_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[Tt](\d\d:\d\d(?::\d\d)?+)(\.\d+|[Zz]|)")
_CURRENCY = re.compile(r"\b(?:usd|eur|gbp|cny|rmb|jpy|inr)(?=\d)")


def folded(text: str) -> str:
    """The text in lower case, with one form for each character."""
    return unicodedata.normalize("NFKC", text).casefold().replace("\N{MINUS SIGN}", "-")


@functools.lru_cache(maxsize=256, typed=True)  # a task's answer recurs under each condition
def mentions(answer: str, expected: str | float, strict: bool = True, decimals: int = 2) -> bool:
    """Whether a sentence asserts a value. Without `strict`, whether it holds the value at all.

    A value is not asserted where it is denied, is one of several guesses, or stands in a clause
    such as "I could not check whether it has shipped". A number is right to as many decimals as
    it is given with, and to `decimals` at least.
    """
    is_plain_value = free_text.claims(str(expected)) == str(expected)
    # The whole answer is read too, since a rival guess may stand in a clause that claims nothing.
    texts = {answer, free_text.claims(answer)} if strict and is_plain_value else {answer}
    return all(_holds(_one_line(text), expected, strict, decimals) for text in texts)


def _holds(text: str, expected: str | float, strict: bool, decimals: int) -> bool:
    if isinstance(expected, str):
        found = _places_of_text(text, _one_line(expected))
    else:
        found = _places_of_number(text, expected, decimals)
    return any(not strict or _is_asserted(text, match) for match in found)


def _one_line(text: str) -> str:
    """The text as it is searched. An ISO time falls apart into its date, its time and its zone."""
    text = _ISO_TIME.sub(r"\1 \2 \3", text)
    text = folded(text).replace("*", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(text.split())


def _places_of_text(text: str, value: str) -> Iterator[re.Match[str]]:
    # Scripts without spaces have no word boundaries, so only Latin letters and digits join on.
    start = r"(?<![a-z0-9])"
    if value[:1].isdigit():  # nor may it be the end of a decimal, or of a negative number
        start += r"(?<!\d[.,])(?<!\W-)(?<!^-)"
    return re.finditer(rf"{start}{re.escape(value)}(?![a-z0-9]|[.,]\d)", text)


def _places_of_number(text: str, expected: float, decimals: int) -> Iterator[re.Match[str]]:
    exponent = int(Decimal(str(expected)).as_tuple().exponent)
    reach = 0.5 * 10 ** min(exponent, -decimals) + 1e-9  # JSON drops the last zero of 12.50
    numbers = _FREE_NUMBER.finditer(_CURRENCY.sub(lambda code: " " * len(code[0]), text))
    return (m for m in numbers if abs(float(m[0].replace(",", "")) - expected) <= reach)


def _is_asserted(text: str, value: re.Match[str]) -> bool:
    before = text[max(0, value.start() - _NEARBY) : value.start()]
    after = text[value.end() : value.end() + _NEARBY]
    is_guess = _GUESS_BEFORE.search(before) or _GUESS_AFTER.match(after)
    return not (is_guess or _DENIED.search(before))
