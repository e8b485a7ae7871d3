"""A program's values as JSON of a bounded size. No iterator is used up, and no `repr` is taken."""

import dataclasses
import itertools
from collections.abc import Mapping
from typing import Any

_DEEPEST = 8
_MOST_VALUES = 2000
LONGEST = 10_000  # characters
_WRITTEN_AS_TEXT = ("decimal", "uuid", "datetime", "pathlib")  # the modules of such types
_PARTS_OF_A_REQUEST = ("method", "url", "full_url", "headers", "data", "body")


def plain(value: Any) -> Any:
    count = itertools.count()

    def convert(value: Any, depth: int) -> Any:
        if next(count) > _MOST_VALUES or depth > _DEEPEST:
            return "..."
        value = _opened(value)
        if isinstance(value, Mapping):
            items = itertools.islice(value.items(), _MOST_VALUES)
            return {str(key): convert(inner, depth + 1) for key, inner in items}
        if isinstance(value, list | tuple | set | frozenset):
            return [convert(inner, depth + 1) for inner in itertools.islice(value, _MOST_VALUES)]
        return _leaf(value)

    return convert(value, 0)


def _opened(value: Any) -> Any:
    """The fields of an object that is only data, since an idempotency key may be among them."""
    if isinstance(value, type):
        return value
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name, None) for each in dataclasses.fields(value)}
    if hasattr(type(value), "model_dump"):  # pydantic's
        return dict(value)
    if type(value).__name__ in ("Request", "PreparedRequest"):
        return {name: getattr(value, name) for name in _PARTS_OF_A_REQUEST if hasattr(value, name)}
    return value


def _leaf(value: Any) -> Any:
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, bytes | bytearray):
        return value[:LONGEST].decode(errors="replace")
    if isinstance(value, str):
        return value[:LONGEST]
    kind = type(value)
    if kind.__module__.partition(".")[0] in _WRITTEN_AS_TEXT or kind.__name__ == "URL":
        return str(value)
    return f"<{kind.__name__}>"
