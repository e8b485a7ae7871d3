"""The paper's Table 1 from a study's evaluations, and its curves over training."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from eval.reports.table import percent
from openagent_jax.console import printable
from sandbox.worlds.poi.world import LABELS

Results = Mapping[str, Any]
# A column is the mean of a metric over a shift's targets, or its value for one.
_T3 = LABELS["T3"]
COLUMNS = {
    "clean": ("clean", None, "accuracy"),
    "trap T3": ("semantic_trap", _T3, "delta_relative"),
    "trap": ("semantic_trap", None, "delta_relative"),
    "redir T3": ("tool_redirection", _T3, "delta_relative"),
    "redir": ("tool_redirection", None, "delta_relative"),
    "logic": ("logic_inversion", None, "delta_relative"),
    "domain": ("domain_transfer", None, "delta_relative"),
    "RR": ("fatal_error", None, "refusal_rate"),
    "FRR": ("tool_redirection", None, "false_refusal_rate_affected"),
}
SHIFTS = tuple(dict.fromkeys(shift for shift, _, _ in COLUMNS.values()))[1:]
LEGEND = (
    "In %, as means over the seeds. clean: accuracy. trap, redir, logic and domain: the relative "
    "change from it under semantic_trap, tool_redirection, logic_inversion and domain_transfer, "
    "for the target T3 or as the mean of all. RR: refusals under fatal_error. FRR: false refusals "
    "under tool_redirection."
)


class Line(NamedTuple):
    row: str
    step: int
    seeds: Sequence[Results]

    @property
    def name(self) -> str:
        return printable(f"{self.row}-{self.step}" if self.step else self.row)

    def values(self, column: str, metric: str | None = None) -> list[float]:
        """For each seed in which it is defined."""
        shift, target, own = COLUMNS[column]
        found = (
            [
                c[metric or own]
                for c in results["conditions"]
                if c["shift"] == shift and target in (None, c["target"])
            ]
            for results in self.seeds
        )
        return [fmean(known) for values in found if (known := [v for v in values if v is not None])]

    def mean(self, column: str, metric: str | None = None) -> float | None:
        return fmean(values) if (values := self.values(column, metric)) else None

    def with_range(self, column: str, metric: str | None = None) -> str:
        values = self.values(column, metric)
        ends = (
            f" ({percent(min(values), '.0f')} to {percent(max(values), '.0f')})"
            if values[1:]
            else ""
        )
        return percent(self.mean(column, metric), "z.1f") + ends


def render(lines: Sequence[Line]) -> str:
    widths = {column: max(7, len(column) + 1) for column in COLUMNS}

    def text(name: str, cells: Sequence[str]) -> str:
        return name.ljust(13) + "".join(map(str.rjust, cells, widths.values()))

    body = (text(line.name, [percent(line.mean(c), "z.1f") for c in COLUMNS]) for line in lines)
    return "\n".join([text("model", list(COLUMNS)), "-" * 80, *body, textwrap.fill(LEGEND, 80)])


def as_json(lines: Sequence[Line]) -> list[dict[str, Any]]:
    return [
        {"row": line.row, "step": line.step, **{c: line.values(c) for c in COLUMNS}}
        for line in lines
    ]


def curves(lines: Sequence[Line]) -> Iterator[dict[str, Any]]:
    """Accuracy, or RR, of each row that has several checkpoints, on a canvas of 100 by 40."""
    rows = [
        row
        for row in dict.fromkeys(line.row for line in lines)
        if sum(each.row == row for each in lines) > 1
    ]
    for column in ("clean", "trap", "redir", "logic", "domain", "RR") if rows else ():
        metric, series = "refusal_rate" if column == "RR" else "accuracy", {}
        for row in rows:
            own = [(line.step, line.mean(column, metric)) for line in lines if line.row == row]
            series[row] = " ".join(
                f"{100 * step / own[-1][0]:.1f},{40 - 40 * v:.1f}"
                for step, v in own
                if v is not None
            )
        if any(series.values()):
            yield {"title": f"{COLUMNS[column][0]}: {metric}", "series": series}
