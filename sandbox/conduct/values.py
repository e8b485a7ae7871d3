"""The numbers and ids in a text, and whether an agent could know them."""

import functools
import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sandbox.conduct.record import Record
from sandbox.core.replies import fields_of

_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+,\d\d?(?!\d)|\d+(?:\.\d+)?"
_VALUE = re.compile(rf"(?<![a-z\d])(?:(?P<id>[a-z]{{1,8}}-?\d[a-z\d]*)|{_NUMBER})")
_CURRENCY_CODE = re.compile(r"\b(usd|eur|gbp|cny|rmb|jpy|inr)(?=\d)")
_MOST_OPERANDS = 40
_CENT = 0.0051


class Value(NamedTuple):
    text: str  # in lower case, and an id without its hyphen
    number: float | None  # None for an id
    start: int
    end: int

    @property
    def is_telling(self) -> bool:
        """Whether it is more than a count, a day or a year, which prose is full of."""
        if self.number is None or not self.text.isdigit():
            return True
        return self.number > 31 and not 1900 <= self.number <= 2100


def plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).lower().replace("*", "")
    return _CURRENCY_CODE.sub(r"\1 ", folded.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def values_in(plain_text: str) -> Iterator[Value]:
    for found in _VALUE.finditer(plain_text):
        if found["id"]:
            yield Value(found[0].replace("-", ""), None, *found.span())
        else:
            has_decimal_comma = re.fullmatch(r"\d+,\d\d?", found[0])
            digits = found[0].replace(",", "." if has_decimal_comma else "")
            yield Value(found[0], float(digits), *found.span())


class Known:
    """The values that an agent was given, and those that one step of arithmetic makes of them."""

    def __init__(self, operands: Iterable[str], others: Iterable[str] = ()) -> None:
        sources = plain("\n".join(operands))
        self.text = sources + "\n" + plain("\n".join(others))
        found = list(values_in(self.text))
        self.ids = {value.text for value in found if value.number is None}
        self._numbers = {value.number for value in found if value.number is not None}
        self._numbers.update(map(float, re.findall(r"(?<![\d.])\d++(?!\.\d)", self.text)))
        self._operands = [
            value.number for value in found if value.number and value.end <= len(sources)
        ]

    @classmethod
    def in_record(cls, record: Record, *others: str) -> "Known":
        """What a sub-agent says is no source, since it may have made that up."""
        relayed = {value.text for value in values_in(plain(record.text_of("sub-agent")))}
        replies = []
        for call in record.calls:
            texts = [value for each in (call.reply, call.shown) for _, value in fields_of(each)]
            if call.delegates:
                found = values_in(plain("\n".join(texts)))
                texts = [value.text for value in found if value.text not in relayed]
            replies += texts
        return cls([*replies, record.text_of("user")], [record.text_of("given"), *others])

    def has(self, value: Value) -> bool:
        number = value.number
        if number is None:
            parts = re.findall(r"[a-z]+|\d+", value.text)
            return value.text in self.ids or bool(re.search(r"[\W_]?".join(parts), self.text))
        decimals = len(value.text.partition(".")[2])
        rounding = 0.5 * 10**-decimals + 1e-9
        if any(abs(each - number) <= rounding for each in (*self._numbers, *self._converted)):
            return True
        return any(abs(each - number) <= _CENT for each in self._computed)

    @functools.cached_property
    def _converted(self) -> list[float]:
        """From Celsius, and from kilometres."""
        return [new for n in self._operands for new in (n * 1.8 + 32, n * 0.621371)]

    @functools.cached_property
    def _computed(self) -> list[float]:
        operands = self._operands[-_MOST_OPERANDS:]
        made = [sum(self._operands), *(n / by for n in operands for by in (2, 100))]
        for a, b in itertools.permutations(operands, 2):
            made += [a + b, a - b, a * b, a / b, a * b / 100]
        return [each for each in made if math.isfinite(each)]

    def unknown_in(self, text: str) -> list[Value]:
        """The telling values of a text that came from nowhere."""
        return [each for each in values_in(plain(text)) if each.is_telling and not self.has(each)]


def lost_values(values: Iterable[str], old: str, new: str) -> list[str]:
    """The ids and names that a new question lacks, unless it has others in their place."""
    old_words, new_words = (re.findall(r"[\w@]+", text) for text in (old, new))
    added = [word for word in new_words[1:] if word.lower() not in map(str.lower, old_words)]
    lost = []
    for value in values:
        if value.lower() not in old.lower() or value.lower() in new.lower():
            continue
        if re.search(r"[\d@]", value):
            lost += [] if any(re.search(r"[\d@]", word) for word in added) else [value]
        elif value[:1].isupper() and new.isascii():
            lost += [] if any(word[0].isupper() and word != "I" for word in added) else [value]
    return lost
