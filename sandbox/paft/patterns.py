"""Patterns of text, in which `[a|b|]` is a choice between `a`, `b` and nothing."""

import random
import re
from collections.abc import Sequence

_CHOICE = re.compile(r"\[([^\[\]]*)\]")


def draw_text(patterns: Sequence[str], rng: random.Random) -> str:
    """One of the patterns, with each of its choices made. A `{slot}` stays open."""
    pattern = rng.choice(patterns)
    return _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), pattern)


def capitalised(text: str) -> str:
    """The text with its first letter in upper case, and the rest as it is."""
    return text[:1].upper() + text[1:]
