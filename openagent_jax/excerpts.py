"""The one way in which text is cut for a reader: between characters, and with a mark."""

import regex

from openagent_jax.masking import masked

CUT = "..."
# What a reader sees as one character (a grapheme cluster), or an escape for one in JSON.
_CHARACTER = regex.compile(r"(?i)(?:\\ud[89ab][0-9a-f]{2})?\\u[0-9a-f]{4}|\X")


def start_of(text: str, length: int) -> str:
    """At most `length` code points of it, and a mark if there are more."""
    text = _safe_to_cut(text, length)
    if len(text) <= length:
        return text
    first_left_out = next(each for each in _CHARACTER.finditer(text) if each.end() > length)
    return text[: first_left_out.start()] + CUT


def end_of(text: str, length: int) -> str:
    """The same from its end."""
    text = _safe_to_cut(text, length)
    if len(text) <= length:
        return text
    earliest = len(text) - length
    line = text.rfind("\n", 0, earliest) + 1  # no character goes on past a line's end
    starts = (each.start() for each in _CHARACTER.finditer(text, line))
    return CUT + text[next((start for start in starts if start >= earliest), len(text)) :]


def _safe_to_cut(text: str, length: int) -> str:
    """A secret that was cut in two would no longer be found."""
    return masked(text) if len(text) > length else text
