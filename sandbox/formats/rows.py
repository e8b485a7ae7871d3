"""Rows in a user's file: JSON Lines or Parquet, read a row at a time, or JSON over many lines."""

import functools
import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO, TypeVar

from openagent_jax.errors import InputError
from openagent_jax.messages import is_shallow
from sandbox.formats.files import is_parquet, open_text, parquet_rows

MAX_ROW = 10_000_000  # characters
MAX_ARRAY = 200_000_000  # characters
MAX_NESTING = 64
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_VALUES = re.compile(r"[\s\ufeff]*")  # `cat` leaves each file's byte order mark in place
T = TypeVar("T")


def _values(text: str) -> Iterator[Any]:
    """The JSON values that follow each other in a text."""
    try:
        at = _after_space(text, 0)
        while at < len(text):
            value, end = _DECODER.raw_decode(text, at)
            yield value
            at = _after_space(text, end)
    except RecursionError:
        raise ValueError(f"it is nested more than {MAX_NESTING} levels deep") from None
    except json.JSONDecodeError as error:
        where = f"column {error.colno}"
        if error.lineno > 1:
            where = f"line {error.lineno}, {where}"
        raise ValueError(f"it is not JSON: {error.msg} ({where})") from None


def _after_space(text: str, start: int) -> int:
    space = _BETWEEN_VALUES.match(text, start)
    assert space is not None
    return space.end()


def _checked(value: Any) -> Any:
    if not is_shallow(value, MAX_NESTING):
        raise ValueError(f"it is nested more than {MAX_NESTING} levels deep")
    try:
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except UnicodeEncodeError:
        raise ValueError("it has half of a character, or the file is not saved as UTF-8") from None
    except ValueError:
        raise ValueError("it has NaN or an infinity, which JSON does not allow") from None
    return value


def parse(text: str) -> Any:
    """Reads JSON within our limits. Raises `ValueError` with the cause."""
    values = list(itertools.islice(_values(text), 2))
    if len(values) != 1:
        raise ValueError("it is not JSON: there is no value, or more than one")
    return _checked(values[0])


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers. Of a too long one, only enough to tell."""
    for number in itertools.count(1):
        if not (line := file.readline(MAX_ROW + 1)):
            return
        if not line.isspace():
            yield number, line
        while len(line) > MAX_ROW and not line.endswith("\n"):
            line = file.readline(MAX_ROW + 1)


def _line_rows(line: str) -> list[Any]:
    """The rows on a line. It has several where `cat` joined files that end without a line end."""
    if len(line) > MAX_ROW:
        raise ValueError(f"it has more than {MAX_ROW:,} characters")
    return list(map(_checked, _values(line)))


def _one_row(row: Any) -> list[Any]:
    return [_checked(row)]


def _whole(file: TextIO, path: Path) -> Iterator[Any]:
    """The rows of one array, or of several values as `jq` indents them."""
    file.seek(0)
    text = file.read(MAX_ARRAY + 1)
    if len(text) > MAX_ARRAY:
        raise InputError(
            f"{path} has over {MAX_ARRAY:,} characters; use JSON Lines, as `jq -c` writes them"
        )
    try:
        values = list(_values(text))
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    for value in values:
        yield from value if isinstance(value, list) and not _is_list_of_messages(value) else [value]


def _is_list_of_messages(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and "role" in first and "content" in first


def _spans_lines(head: Sequence[str]) -> bool:
    """Whether a file with these first two lines is one array, or has rows over several lines."""
    first = head[0].strip() if head else ""
    if first.startswith("["):
        return not (len(head) == 2 and first.endswith("]"))  # JSON Lines may hold arrays
    return first == "{"


def _places(path: Path) -> Iterator[tuple[str, Callable[[], list[Any]]]]:
    """Each line or row of a file: its name in a message, and a function that gives its rows."""
    if is_parquet(path):
        for number, row in enumerate(parquet_rows(path), 1):
            yield f"row {number}", functools.partial(_one_row, row)
        return
    with open_text(path) as file:
        lines = _lines(file)
        head = list(itertools.islice(lines, 2))
        if head and head[0][1][257:262] == "ustar":
            raise InputError(f"{path} is a tar archive; unpack it, and name a file in it")
        if head and "\0" in head[0][1]:
            raise InputError(f"{path} is binary; we read JSON and Parquet")
        if _spans_lines([line for _, line in head]):
            for number, row in enumerate(_whole(file, path), 1):
                yield f"row {number}", functools.partial(_one_row, row)
        else:
            for number, line in itertools.chain(head, lines):
                yield f"line {number}", functools.partial(_line_rows, line)


def read_rows(
    path: Path, read: Callable[[Any], T], skipped: list[str] | None = None, cure: str = ""
) -> Iterator[T]:
    """Applies `read` to each row, and reports its `ValueError` with the row's place.

    Given `skipped`, the cause goes there instead, and the row is left out.
    """
    for place, load in _places(path):
        try:
            found = list(map(read, load()))
        except ValueError as error:
            if skipped is None:
                raise InputError(f"{path}, {place}: {error}{cure}") from error
            skipped.append(f"{place}: {error}")
        else:
            yield from found
