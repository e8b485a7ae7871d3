"""The kinds of value that a domain's parameters and replies have."""

import random
import re
import string
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

Value = str | int | float

_RANGE = re.compile(r"(-?\d+(?:\.\d\d)?)\.\.(-?\d+(?:\.\d\d)?)")
# Without vowels, an id never spells a word such as NOT, which would change how an answer is read.
_SYMBOLS = {"#": string.digits, "?": "BCDFGHJKLMNPRSTVWXZ"}
_SYMBOL_PATTERNS = {"#": "[0-9]", "?": "[a-z]"}


def normal(value: object) -> str:
    """What all ways to write one value have in common: 3 and 3.0, or BK-1 and bk-1."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(Decimal(str(value)).normalize())
    return str(value).strip().casefold()


@dataclass(frozen=True)
class Pattern:
    text: str  # in which # is a digit, and ? a letter
    type = "string"

    def draw(self, rng: random.Random) -> Value:
        return "".join(rng.choice(_SYMBOLS[c]) if c in _SYMBOLS else c for c in self.text)

    def admits(self, value: object) -> bool:
        parts = (_SYMBOL_PATTERNS.get(c) or re.escape(c) for c in normal(self.text))
        return bool(re.fullmatch("".join(parts), normal(value)))


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    type: str  # integer or number

    def draw(self, rng: random.Random) -> Value:
        if self.type == "integer":
            return rng.randint(int(self.low), int(self.high))
        while True:
            cents = rng.randint(round(100 * self.low), round(100 * self.high))
            if cents % 10:  # JSON would drop a last zero, and an answer would have to add it
                return cents / 100

    def admits(self, value: object) -> bool:
        """Nothing tells an agent the range, so any number will do."""
        return isinstance(value, int | float)


@dataclass(frozen=True)
class Choice:
    options: tuple[Value, ...]
    type: str

    def draw(self, rng: random.Random) -> Value:
        return rng.choice(self.options)

    def admits(self, value: object) -> bool:
        return normal(value) in map(normal, self.options)


Kind = Pattern | Range | Choice


def read_kind(entry: Any) -> Kind:
    """An entry under `values`."""
    if isinstance(entry, list):
        if all(isinstance(option, int) for option in entry):
            return Choice(tuple(entry), "integer")
        if all(isinstance(option, int | float) for option in entry):
            return Choice(tuple(entry), "number")
        return Choice(tuple(map(str, entry)), "string")
    if ends := _RANGE.fullmatch(entry):
        has_decimals = "." in ends[1] + ends[2]
        return Range(float(ends[1]), float(ends[2]), "number" if has_decimals else "integer")
    return Pattern(entry)
