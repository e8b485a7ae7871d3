"""A table that a spreadsheet has saved as CSV or TSV."""

import contextlib
import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from openagent_jax.errors import InputError
from sandbox.formats.files import read_text

_DELIMITERS = "\t;,|"
_MOST_TITLE_ROWS = 20
_MOST_DIGITS = 15  # that a float holds; a longer number is an id
_DAMAGED = re.compile(r"#(N/A|NAME\?|[A-Z/0]{3,5}!)|-?\d([.,]\d+)?E[-+]\d+")
_GROUPING_SPACE = re.compile(r"(?<=\d)[\u00a0\u202f](?=\d{3})")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_CURRENCY = re.compile(r" ?[$€£¥₹] ?")
_ACCOUNTANTS_MINUS = re.compile(r"^\(([\d.,]+[.,]\d\d)\)$|^([\d.,]+[.,]\d\d)-$")


@dataclass(frozen=True)
class Table:
    header_line: int
    headings: tuple[str, ...]
    rows: list[tuple[int, list[str]]]  # each with the number of its line
    has_decimal_commas: bool  # or may have: that is why a spreadsheet parts cells with semicolons

    def number(self, cell: str) -> float | None:
        """The number that a cell shows, if any. Raises `ValueError` if it has two readings."""
        if _DAMAGED.fullmatch(cell):
            raise ValueError(
                f"the spreadsheet wrote {cell}, not the value; format the cell as text"
            )
        plain = unicodedata.normalize("NFKC", _GROUPING_SPACE.sub("", cell))
        plain = plain.replace("\N{MINUS SIGN}", "-")
        plain = _ACCOUNTANTS_MINUS.sub(r"-\1\2", _CURRENCY.sub("", plain))
        readings = {_number(plain, thousands=",", point=".")}
        if self.has_decimal_commas:
            readings.add(_number(plain, thousands=".", point=","))
        readings.discard(None)
        if len(readings) > 1:
            raise ValueError(f"{cell} may be thousands or decimals; drop the mark, or add a 0")
        return next(iter(readings), None)


def _number(cell: str, thousands: str, point: str) -> float | None:
    whole = rf"0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+"
    found = re.fullmatch(rf"(-?(?:{whole}))(?:[{point}]([0-9]+))?", cell)
    if not found:
        return None
    digits = found[1].replace(thousands, "")
    if len(digits) > _MOST_DIGITS:
        return None
    return float(f"{digits}.{found[2]}") if found[2] else int(digits)


def read_table(path: Path, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The rows under the header, which also shows the delimiter. None if there is no header."""
    text = read_text(path)
    candidates = []
    for delimiter in _DELIMITERS:
        with contextlib.suppress(InputError):  # under a wrong delimiter, quotes are out of place
            for line, cells in itertools.islice(_rows(path, text, delimiter), _MOST_TITLE_ROWS):
                if is_header(cells):
                    candidates.append((len(cells), line, delimiter, cells))
                    break
    if not candidates:
        return None
    _, header_line, delimiter, headings = max(candidates)
    rows = []
    for line, cells in _rows(path, text, delimiter):
        is_total = _TOTAL.fullmatch(next(filter(None, cells)))
        if line <= header_line or cells == headings or is_total:  # `cat` repeats the header
            continue
        if any(cells[len(headings) :]):
            raise InputError(
                f"{path}, line {line}: it has more cells than the header; "
                f"put a cell that holds {delimiter!r} in double quotes"
            )
        rows.append((line, cells))
    return Table(header_line, tuple(headings), rows, delimiter == ";")


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of its first line."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            cells = [cell.replace("\ufeff", "").strip() for cell in row]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cure = "a cell with a double quote stands in double quotes, and has its own doubled"
        raise InputError(f"{path}, line {line}: {error}; {cure}") from error
