"""Numbers, paragraphs and tables as text."""

from collections.abc import Sequence

from rich.box import Box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from eval.stats.intervals import Estimate
from openagent_jax.console import printable

WIDTH = 80
_LISTED = 4  # names, in a sentence
_RULE_UNDER_HEADING = Box("    \n    \n -- \n" + "    \n" * 5, ascii=True)


def percent(value: float | None, form: str = ".1f") -> str:
    return "-" if value is None else format(100 * value, form)


def in_percent(share: float) -> str:
    """A share in whole percent, or with a decimal where those would say none or all."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return f"{share:.0%}"


def with_interval(estimate: Estimate | None, sign: str = "", is_sure: bool = False) -> str:
    """In percent. A change takes the `sign` +, and has a * if it is sure."""
    if estimate is None:
        return "-"
    value, low, high = (100 * each for each in estimate)
    star = "*" if is_sure and not low <= 0 <= high else ""
    return f"{value:{sign}z.1f}{star} ({low:{sign}z.0f}, {high:{sign}z.0f})"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED} more" if names[_LISTED:] else ""
    return ", ".join(names[:_LISTED]) + more


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    """A paragraph for a terminal, with an indent for its first line, and one for the rest."""
    lines = Text(printable(text)).wrap(_console(WIDTH), WIDTH - max(len(first), len(rest)))
    return first + f"\n{rest}".join(line.plain.rstrip() for line in lines)


def _console(width: int) -> Console:
    return Console(width=width, color_system=None, markup=False, emoji=False)


def text_table(heading: Sequence[str], rows: Sequence[Sequence[str]], width: int = WIDTH) -> str:
    """Names on the left, which are folded where they must be, and figures on the right."""
    table = Table(box=_RULE_UNDER_HEADING, show_edge=False, pad_edge=False, padding=0)
    table.add_column(heading[0], overflow="fold")
    for name in heading[1:]:
        table.add_column(f" {name}", justify="right", no_wrap=True)
    for name, *cells in rows:
        table.add_row(printable(name), *(f" {cell}" for cell in cells))
    console = _console(width)
    with console.capture() as output:
        console.print(table)
    return "\n".join(map(str.rstrip, output.get().splitlines()))
