"""Rows in a user's file: JSON Lines or Parquet, read a row at a time, or JSON over many lines."""

import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO, TypeVar

from openagent_jax.errors import InputError
from openagent_jax.messages import is_shallow
from sandbox.formats.files import is_parquet, open_text, parquet_rows

MAX_ROW = 10_000_000  # characters
MAX_ARRAY = 200_000_000  # characters
MAX_NESTING = 64
_DECODER = json.JSONDecoder(strict=False)
_VALUE_START = re.compile(r"[^\s\ufeff]")  # `cat` leaves each file's byte order mark in place
T = TypeVar("T")


def _values(text: str) -> Iterator[Any]:
    """The JSON values that follow each other in a text."""
    end = 0
    try:
        while start := _VALUE_START.search(text, end):
            value, end = _DECODER.raw_decode(text, start.start())
            yield value
    except RecursionError:
        raise ValueError(f"it is nested more than {MAX_NESTING} levels deep") from None
    except json.JSONDecodeError as error:
        where = f"column {error.colno}"
        if error.lineno > 1:
            where = f"line {error.lineno}, {where}"
        raise ValueError(f"it is not JSON: {error.msg} ({where})") from None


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


def _line_rows(line: str) -> Iterator[Any]:
    """The rows on a line. It has several where `cat` joined files that end without a line end."""
    if len(line) > MAX_ROW:
        raise ValueError(f"it has more than {MAX_ROW:,} characters")
    yield from _values(line)


def _copied(row: Any) -> Iterator[Any]:
    """A program's row as a file would hold it."""
    try:
        yield json.loads(json.dumps(row))
    except (TypeError, RecursionError) as error:
        raise ValueError(str(error)) from error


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


def _places(source: Path | list[Any]) -> Iterator[tuple[str, Iterable[Any]]]:
    """Each line or row: its name in a message, and its rows, which are parsed only when read."""
    if isinstance(source, list):
        yield from ((f"conversations[{at}]", _copied(row)) for at, row in enumerate(source))
    elif is_parquet(source):
        yield from _numbered(source, parquet_rows(source))
    else:
        with open_text(source) as file:
            lines = _lines(file)
            head = list(itertools.islice(lines, 2))
            if head and "\0" in head[0][1]:
                what = "a tar archive" if head[0][1][257:262] == "ustar" else "binary"
                raise InputError(f"{source} is {what}; name a file of JSON")
            if _spans_lines([line for _, line in head]):
                yield from _numbered(source, _whole(file, source))
            else:
                for number, line in itertools.chain(head, lines):
                    yield f"{source}, line {number}", _line_rows(line)


def _numbered(path: Path, rows: Iterable[Any]) -> Iterator[tuple[str, list[Any]]]:
    return ((f"{path}, row {number}", [row]) for number, row in enumerate(rows, 1))


def read_rows(
    source: Path | list[Any],
    read: Callable[[Any], T],
    skipped: list[str] | None = None,
    cure: str = "",
) -> Iterator[T]:
    """Applies `read` to each row, and reports its `ValueError` with the row's place.

    Given `skipped`, the cause goes there instead, and the row is left out.
    """
    for place, rows in _places(source):
        try:
            found = [read(_checked(row)) for row in rows]
        except ValueError as error:
            if skipped is None:
                raise InputError(f"{place}: {error}{cure}") from error
            skipped.append(f"{place}: {error}")
        else:
            yield from found
