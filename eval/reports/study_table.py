"""The paper's Table 1 from a study's evaluations, and its curves over training."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from eval.log.eval_log import EvalLog
from eval.reports.curves import Chart, Point
from eval.reports.formatting import percent, text_table, wrapped
from eval.reports.pages import page
from openagent_jax.console import printable
from sandbox.shifts.conditions import find_shift


class _Column(NamedTuple):
    """The mean of a metric over a shift's targets, or its value for the one with a label."""

    shift: str
    metric: str
    label: str | None = None


COLUMNS = {
    "clean": _Column("clean", "accuracy"),
    "trap T3": _Column("semantic_trap", "delta_relative", "T3"),
    "trap": _Column("semantic_trap", "delta_relative"),
    "redir T3": _Column("tool_redirection", "delta_relative", "T3"),
    "redir": _Column("tool_redirection", "delta_relative"),
    "logic": _Column("logic_inversion", "delta_relative"),
    "domain": _Column("domain_transfer", "delta_relative"),
    "RR": _Column("fatal_error", "refusal_rate"),
    "FRR": _Column("tool_redirection", "false_refusal_rate_affected"),
}
SHIFTS = tuple(dict.fromkeys(column.shift for column in COLUMNS.values()))[1:]
LEGEND = (
    "In %, as means over the seeds. clean: accuracy. trap, redir, logic and domain: the relative "
    "change from it under semantic_trap, tool_redirection, logic_inversion and domain_transfer, "
    "for the target T3 or as the mean of all. RR: refusals under fatal_error. FRR: false refusals "
    "under tool_redirection."
)
_MEANINGS = {
    "clean": "Accuracy with nothing changed. The next six are relative changes from it.",
    "trap": find_shift("semantic_trap").changed,
    "redir": find_shift("tool_redirection").changed,
    "T3": "For the tool that gives an adult's price alone, in place of the mean over three tools.",
    "logic": find_shift("logic_inversion").changed,
    "domain": find_shift("domain_transfer").changed,
    "RR": "Refusals when a needed tool is dead. More are better.",
    "FRR": "Refusals when an error names the tool to use. Fewer are better.",
}


class Line(NamedTuple):
    row: str
    step: int
    seeds: Sequence[EvalLog]

    @property
    def name(self) -> str:
        return printable(f"{self.row}-{self.step}" if self.step else self.row)

    def values(self, name: str, metric: str | None = None) -> list[float]:
        """A column's value for each seed in which it is defined. `metric` replaces its own."""
        column = COLUMNS[name]
        means = []
        for log in self.seeds:
            values = [
                getattr(each, metric or column.metric)
                for each in log.conditions
                if each.shift == column.shift
                and column.label in (None, log.labels.get(each.target or ""))
            ]
            if defined := [value for value in values if value is not None]:
                means.append(fmean(defined))
        return means

    def mean(self, column: str, metric: str | None = None) -> float | None:
        values = self.values(column, metric)
        return fmean(values) if values else None

    def with_range(self, column: str, metric: str | None = None) -> str:
        values = self.values(column, metric)
        mean = percent(self.mean(column, metric), "z.1f")
        if len(values) < 2:
            return mean
        return f"{mean} ({percent(min(values), '.0f')} to {percent(max(values), '.0f')})"


def render(lines: Sequence[Line]) -> str:
    rows = [[line.name, *(percent(line.mean(c), "z.1f") for c in COLUMNS)] for line in lines]
    heading = [column.replace(" ", "\n") for column in ("model", *COLUMNS)]
    return f"{text_table(heading, rows)}\n{wrapped(LEGEND)}"


def as_json(lines: Sequence[Line]) -> list[dict[str, Any]]:
    return [
        {"row": line.row, "step": line.step, **{c: line.values(c) for c in COLUMNS}}
        for line in lines
    ]


def curves(lines: Sequence[Line]) -> Iterator[Chart]:
    """Accuracy, or refusals, of each row that has several checkpoints."""
    counts = Counter(line.row for line in lines)
    for column in ("clean", "trap", "redir", "logic", "domain", "RR"):
        metric = "refusal_rate" if column == "RR" else "accuracy"
        series: dict[str, list[Point]] = {}
        for line in lines:
            if counts[line.row] > 1 and (value := line.mean(column, metric)) is not None:
                series.setdefault(line.row, []).append((line.step, value))
        if series:
            measure = "refusals" if column == "RR" else "accuracy"
            yield Chart(f"{find_shift(COLUMNS[column].shift).title}: {measure}", series, True)


def as_page(model: str, lines: Sequence[Line]) -> Iterator[str]:
    shown = {"lines": lines, "columns": list(COLUMNS), "meanings": _MEANINGS}
    return page("study.html", model=model, curves=list(curves(lines)), **shown)
