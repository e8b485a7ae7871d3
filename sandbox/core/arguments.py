"""Reads the JSON in an agent's call, which may be anything."""

import json
from typing import Any, NoReturn

from openagent_jax.messages import is_shallow


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def read_object(text: str, start: int) -> tuple[dict[str, Any] | None, int]:
    """The JSON object at `start` and where it ends, or else None and `start`."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None, start
    if isinstance(value, dict) and is_shallow(value):
        return value, end
    return None, start


def read_objects(text: str) -> list[dict[str, Any]] | None:
    """The objects of a text that is one JSON list of them."""
    try:
        value = _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None
    is_list = isinstance(value, list) and all(isinstance(item, dict) for item in value)
    return value if is_list and is_shallow(value) else None


def read_arguments(value: object) -> dict[str, Any] | None:
    """A call's arguments, which may be an object or one written out as a string."""
    if isinstance(value, str):
        text = value.strip()
        found, end = read_object(text, 0)
        return found if end == len(text) else None
    return value if isinstance(value, dict) and is_shallow(value) else None


def as_words(arguments: dict[str, Any]) -> str:
    """The words of an answer that an agent gave as a call's arguments."""
    return "\n".join(map(str, arguments.values()))
