"""A comparison as text for a terminal, and as Markdown, CSV and LaTeX."""

import csv
import io
import re
import string
import textwrap
from collections.abc import Sequence

from eval.log.eval_log import EvalLog
from eval.reports.table import percent
from eval.scoring.comparison import Figure, same_episodes
from eval.stats.intervals import Estimate
from openagent_jax.console import printable

_LEGEND = (
    "In %, with 95% intervals. A change is in points from A, paired by task, and has a * if its "
    "interval leaves out 0. False refusals are shown where there are any."
)
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def left_out(logs: Sequence[EvalLog]) -> str:
    """A sentence on the episodes that a comparison leaves out, if there are any."""
    compared = len(logs) * sum(1 for _ in same_episodes(logs))
    apart = sum(len(each.outcomes) for each in logs) - compared
    return f"{apart} episodes were lost, or have no partner, and are left out." if apart else ""


def legend(logs: Sequence[EvalLog], pooled: bool) -> str:
    """How to read a comparison's tables."""
    sentences = [_LEGEND, left_out(logs)]
    if pooled:
        sentences.append("A shift's row pools its targets, over the tasks that they affect.")
    return " ".join(filter(None, sentences))


def letters(names: Sequence[str]) -> dict[str, str]:
    return dict(zip(string.ascii_uppercase, map(printable, names), strict=False))


def cell(found: Estimate | None, change: bool = False) -> str:
    if found is None:
        return "-"
    sign = "+" if change else ""
    star = "*" if change and not found.low <= 0 <= found.high else ""
    value = percent(found.value, f"{sign}z.1f")
    low = percent(found.low, f"{sign}z.0f")
    high = percent(found.high, f"{sign}z.0f")
    return f"{value}{star} ({low}, {high})"


def grid(names: Sequence[str], rows: Sequence[Figure]) -> list[list[str]]:
    """The cells of the comparison, with its heading first."""
    first, *others = letters(names)
    return [
        ["condition", "metric", first, *others, *(f"{other} - {first}" for other in others)],
        *(
            [r.condition, r.metric, *map(cell, r.values), *(cell(c, True) for c in r.changes)]
            for r in rows
        ),
    ]


def terminal(
    names: Sequence[str], opening: Sequence[str], rows: Sequence[Figure], legend: str
) -> str:
    """After its `opening` lines, a table for each metric. Two evaluations fit in 80 columns."""
    heading, *cells = grid(names, rows)
    lines = [f"{letter}: {name}" for letter, name in letters(names).items()]
    lines += opening
    for metric in dict.fromkeys(row.metric for row in rows):
        table = [[metric, *heading[2:]], *([c[0], *c[2:]] for c in cells if c[1] == metric)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        padded = (map(str.rjust, line[1:], widths[1:]) for line in table)
        body = [
            "  ".join([line[0].ljust(widths[0]), *rest])
            for line, rest in zip(table, padded, strict=True)
        ]
        lines += ["", body[0], "-" * len(body[0]), *body[1:]]
    return "\n".join([*lines, "", textwrap.fill(legend, 80)])


def markdown(names: Sequence[str], opening: str, rows: Sequence[Figure], legend: str) -> str:
    def plain(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)

    heading, *cells = ([plain(text) for text in line] for line in grid(names, rows))
    table = (f"| {' | '.join(line)} |" for line in (heading, ["---"] * len(heading), *cells))
    key = (f"- {letter}: {plain(name)}" for letter, name in letters(names).items())
    return "\n".join([*key, "", plain(opening), "", *table, "", plain(legend), ""])


def latex(names: Sequence[str], rows: Sequence[Figure], legend: str) -> str:
    def plain(text: str) -> str:
        return re.sub(r"[\\~^<>|&%$#_{}]", lambda sign: _LATEX.get(sign[0], f"\\{sign[0]}"), text)

    heading, *cells = (" & ".join(map(plain, line)) + r" \\" for line in grid(names, rows))
    key = (f"% {letter}: {name}" for letter, name in letters(names).items())
    opening = rf"\begin{{tabular}}{{ll{'r' * (2 * len(names) - 1)}}}"
    return "\n".join(
        [*key, f"% {legend}", opening, heading, r"\hline", *cells, r"\end{tabular}", ""]
    )


def spreadsheet(names: Sequence[str], rows: Sequence[Figure]) -> str:
    """A line for each figure, as a fraction. Text that would be read as a formula gets a quote."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(
        [
            "evaluation",
            "condition",
            "metric",
            "value",
            "low",
            "high",
            "change",
            "change_low",
            "change_high",
        ]
    )
    for row in rows:
        for name, value, change in zip(names, row.values, [None, *row.changes], strict=True):
            texts = (
                re.sub(r"^(?=\s*[=+\-@])", "'", printable(t))
                for t in (name, row.condition, row.metric)
            )
            numbers = (
                f"{x:z.6f}" if found else ""
                for found in (value, change)
                for x in found or (0, 0, 0)
            )
            writer.writerow([*texts, *numbers])
    return out.getvalue()
