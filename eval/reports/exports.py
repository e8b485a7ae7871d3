"""A comparison for a terminal and a notebook, and as a page, Markdown, CSV and LaTeX."""

import csv
import io
import re
import string
from collections.abc import Sequence

from eval.log.eval_log import EvalLog
from eval.reports import comparison_page, contrast
from eval.reports.formatting import WIDTH, text_table, with_interval, wrapped
from eval.reports.pages import page
from eval.reports.terms import distinct_names
from eval.scoring.comparison import compare, same_episodes
from eval.scoring.regrading import on_one_reference
from openagent_jax.console import printable

_LEGEND = (
    "In %, with 95% intervals. A change is in points from A, paired by task, and has a * if an "
    "exact test of it alone is significant. False refusals are shown where there are any."
)
_POOLED = "A shift's row pools its targets, over the tasks that they affect."
_CSV_HEADING = "evaluation,condition,metric,value,low,high,change,change_low,change_high\n"
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


class Comparison:
    """Evaluations side by side. Printing it gives what `openagent compare` prints."""

    def __init__(self, logs: Sequence[EvalLog], pooled: bool) -> None:
        logs = on_one_reference(logs)
        self.figures = list(compare(logs, pooled))
        self._logs = dict(zip(string.ascii_uppercase, logs, strict=False))
        self._names = dict(zip(self._logs, distinct_names(logs), strict=True))
        self._key = [f"{letter}: {name}" for letter, name in self._names.items()]
        others = list(self._logs.items())[1:]
        self._contrasts = [contrast.contrast_of(letter, logs[0], log) for letter, log in others]
        self._opening = " ".join(each.paragraph for each in self._contrasts)
        self._left_out = _left_out(logs)
        self._legend = " ".join(filter(None, (_LEGEND, self._left_out, _POOLED if pooled else "")))

    def files(self) -> dict[str, str]:
        """Its page and its tables, by their files' names."""
        html = comparison_page.as_page(self._names, self._contrasts, self._left_out)
        return {
            "compare.html": "".join(html),
            "compare.md": self._markdown(),
            "compare.csv": self._csv(),
            "compare.tex": self._latex(),
        }

    def _table(self) -> list[list[str]]:
        """The cells, with the heading first."""
        changes = [f"{letter} - A" for letter in list(self._logs)[1:]]
        rows = [["condition", "metric", *self._logs, *changes]]
        for figure in self.figures:
            tested = zip(figure.changes, figure.are_sure, strict=True)
            changes = [with_interval(change, "+", is_sure) for change, is_sure in tested]
            values = map(with_interval, figure.values)
            rows.append([figure.condition, figure.metric, *values, *changes])
        return rows

    def __repr__(self) -> str:
        """Two evaluations fit in 80 columns."""
        heading, *rows = self._table()
        width = WIDTH * (len(self._logs) - 1)
        blocks = [
            "\n".join(wrapped(line, rest="   ") for line in self._key),
            *map(contrast.render, self._contrasts),
        ]
        for metric in dict.fromkeys(figure.metric for figure in self.figures):
            of_metric = [[row[0], *row[2:]] for row in rows if row[1] == metric]
            blocks.append(text_table([metric, *heading[2:]], of_metric, width))
        return "\n\n".join([*blocks, wrapped(self._legend)])

    def _repr_html_(self) -> str:
        notes = [*(f"{line}." for line in self._key), self._legend]
        return "".join(page("notebook.html", title=self._opening, rows=self._table(), notes=notes))

    def _markdown(self) -> str:
        heading, *rows = (f"| {' | '.join(map(_markdown_text, row))} |" for row in self._table())
        rule = "| --- " * (2 * len(self._logs) + 1) + "|"
        key = (f"- {_markdown_text(line)}" for line in self._key)
        opening, legend = map(_markdown_text, (self._opening, self._legend))
        changed = [f"- {_markdown_text(line)}" for each in self._contrasts for line in each.changed]
        return "\n".join(
            [*key, "", opening, "", *changed, "", heading, rule, *rows, "", legend, ""]
        )

    def _latex(self) -> str:
        heading, *rows = (" & ".join(map(_latex_text, row)) + r" \\" for row in self._table())
        comments = (f"% {line}" for line in (*self._key, self._legend))
        begin = rf"\begin{{tabular}}{{ll{'r' * (2 * len(self._logs) - 1)}}}"
        return "\n".join([*comments, begin, heading, r"\hline", *rows, r"\end{tabular}", ""])

    def _csv(self) -> str:
        """A line for each figure of each evaluation, as a fraction."""
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        for figure in self.figures:
            changes = [None, *figure.changes]
            for log, value, change in zip(self._logs.values(), figure.values, changes, strict=True):
                cells = list(map(_csv_text, (log.name, figure.condition, figure.metric)))
                for estimate in (value, change):
                    cells += [f"{number:z.6f}" for number in estimate] if estimate else [""] * 3
                writer.writerow(cells)
        return _CSV_HEADING + out.getvalue()


def _left_out(logs: Sequence[EvalLog]) -> str:
    compared = len(logs) * sum(1 for _ in same_episodes(logs))
    apart = sum(len(each.outcomes) for each in logs) - compared
    return (
        f"{apart} episodes were lost, are unsure or have no partner, and are left out."
        if apart
        else ""
    )


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)


def _latex_text(text: str) -> str:
    return re.sub(r"[\\~^<>|&%$#_{}]", lambda sign: _LATEX.get(sign[0], f"\\{sign[0]}"), text)


def _csv_text(text: str) -> str:
    """What a spreadsheet would read as a formula gets a quote."""
    return re.sub(r"^(?=\s*[=+\-@])", "'", printable(text))
