"""Rows of JSON in a user's file: JSON Lines, read a row at a time, or one array."""

import itertools
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO, TypeVar

from openagent_jax.errors import InputError, missing_path
from openagent_jax.messages import is_shallow

MAX_ROW = 10_000_000  # characters
MAX_ARRAY = 200_000_000  # bytes
MAX_NESTING = 64
T = TypeVar("T")


def _decode(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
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
    return _checked(_decode(text))


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers. Of a too long one, only enough to tell."""
    for number in itertools.count(1):
        if not (line := file.readline(MAX_ROW + 1)):
            return
        if not line.isspace():
            yield number, line
        while len(line) > MAX_ROW and not line.endswith("\n"):
            line = file.readline(MAX_ROW + 1)


def _parse_line(line: str) -> Any:
    if len(line) > MAX_ROW:
        raise ValueError(f"it has more than {MAX_ROW:,} characters")
    return parse(line)


def _whole(file: TextIO, path: Path) -> list[Any]:
    if path.stat().st_size > MAX_ARRAY:
        raise InputError(f"{path} is one JSON value of over {MAX_ARRAY:,} bytes; use JSON Lines")
    file.seek(0)
    try:
        value = _decode(file.read())
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    return value if isinstance(value, list) else [value]


def read_rows(
    path: Path, read: Callable[[Any], T], skipped: list[str] | None = None, cure: str = ""
) -> Iterator[T]:
    """Applies `read` to each row, and reports its `ValueError` with the row's place.

    Given `skipped`, the cause goes there instead, and the row is left out.
    """
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a pipe or a folder; save the rows in a file, and name that")
    if not path.is_file():
        raise missing_path("the file", path)
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        lines = _lines(file)
        head = list(itertools.islice(lines, 2))
        first = head[0][1].strip() if head else ""
        if "\0" in first:
            raise InputError(f"{path} is not UTF-8 text; save it as UTF-8")
        rows: Iterator[tuple[int, Any]] = itertools.chain(head, lines)
        load: Callable[[Any], Any] = _parse_line
        unit = "line"
        lists = len(head) == 2 and first.endswith("]")  # JSON Lines whose rows are arrays
        if first == "{" or (first.startswith("[") and not lists):
            rows = enumerate(_whole(file, path), 1)
            load = _checked
            unit = "row"
        for number, row in rows:
            try:
                found = read(load(row))
            except ValueError as error:
                if skipped is None:
                    raise InputError(f"{path}, {unit} {number}: {error}{cure}") from error
                skipped.append(f"{unit} {number}: {error}")
            else:
                yield found
