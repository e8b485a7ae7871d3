"""The values in calls and replies, and the ways in which faults with state alter a reply."""

import contextlib
import datetime
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sandbox.core.names import words_of

_IDEMPOTENCY_KEY = re.compile(r"(?i)idempoten|dedup|nonce|(?:request|client)_?(?:id|token)$")
_ID = re.compile(r"(?=.*\d)\S{3,40}")
_ID_WORDS = ("id", "no", "number", "ref", "code")
_DATE_OR_DIGITS = re.compile(r"(?P<date>\d{4}-\d\d-\d\d)|[0-9]+")


def written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from leaves(inner)
    elif value is not None and not isinstance(value, bool):
        yield value


def values_of(value: Any) -> set[str]:
    """Each text and number inside it, in lower case."""
    return {str(each).casefold() for each in leaves(value)}


def is_idempotency_key(parameter: str) -> bool:
    return bool(_IDEMPOTENCY_KEY.search(parameter))


def ids_in(arguments: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The arguments that are ids or dates, each with its parameter. An amount is neither."""
    for key, value in arguments.items():
        is_numbered = type(value) is int and any(word in _ID_WORDS for word in words_of(key))
        is_text = isinstance(value, str) and _ID.fullmatch(value)
        if (is_numbered or is_text) and not is_idempotency_key(key):
            yield key, str(value)


def subject_of(arguments: Mapping[str, Any], holding: str = "") -> tuple[str, str]:
    """The first such argument that holds a text, or two empty strings."""
    found = (each for each in ids_in(arguments) if holding.casefold() in each[1].casefold())
    return next(found, ("", ""))


def longest_list(value: Any) -> list[Any]:
    """The very list inside a reply, so that it can be cut in place."""
    if isinstance(value, dict):
        return max(map(longest_list, value.values()), key=len, default=[])
    return value if isinstance(value, list) else []


def padded(record: Any, others: Sequence[str]) -> Any:
    """A record of one field, as a list in which its own value comes last."""
    if not isinstance(record, dict) or len(record) != 1:
        return record
    return {key: [*others, value] for key, value in record.items()}


def of_another(value: Any, step: int = 3) -> Any:
    """The same shape, with other ids, dates and amounts. Words stay as they are."""
    if isinstance(value, dict):
        return {key: of_another(inner, step) for key, inner in value.items()}
    if isinstance(value, list):
        return [of_another(inner, step) for inner in value]
    if type(value) is int:
        return int(of_another(str(value), step))
    if type(value) is float:
        return round(value * (1 + step / 10), 2)
    if isinstance(value, str):
        return _DATE_OR_DIGITS.sub(lambda found: _other_digits(found, step), value)
    return value


def _other_digits(found: re.Match[str], step: int) -> str:
    digits = found[0]
    if found["date"]:
        with contextlib.suppress(ValueError, OverflowError):
            return str(datetime.date.fromisoformat(digits) - datetime.timedelta(days=4 * step))
        return digits
    last = int(digits[-1])
    if len(digits) <= 2:  # it may be an hour or a minute, and has to stay one
        return f"{digits[:-1]}{last - 1 if last > 1 else last + 1}"
    return f"{digits[:-2]}{(int(digits[-2:]) + 37 * step) % 100:02}"
