"""Line charts, as the pages draw them, and those of a training run."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

Point = tuple[float, float]  # a step, and the value there
_MOST_POINTS = 100
_TITLES = {
    "loss": "Loss on the training data",
    "reward": "Mean reward",
    "entropy": "Entropy of the sampled tokens",
}


@dataclass(frozen=True)
class Chart:
    title: str
    series: Mapping[str, Sequence[Point]]  # by their names in the legend
    is_share: bool = False  # whether its axis runs from 0 to 100%

    @property
    def last_step(self) -> float:
        return max(step for points in self.series.values() for step, _ in points)

    @property
    def ends(self) -> tuple[float, float]:
        """The bottom and the top of its axis, which holds 0."""
        values = [value for points in self.series.values() for _, value in points]
        if self.is_share:
            return 0, 1
        return -_rounded_up(-min(0, *values)), _rounded_up(max(0, *values)) or 1

    @property
    def ticks(self) -> list[str]:
        """The labels of its axis, from the top."""
        bottom, top = self.ends
        form = ".0%" if self.is_share else "z.3g"
        return [format(value, form) for value in (top, (top + bottom) / 2, bottom)]

    def placed(self, points: Sequence[Point]) -> list[str]:
        """The points on a canvas of 100 by 40."""
        bottom, top = self.ends
        width = self.last_step or 1
        return [f"{100 * x / width:.1f},{40 * (top - y) / (top - bottom):.1f}" for x, y in points]


def _rounded_up(value: float) -> float:
    """The next number with one digit that is not 0."""
    if value <= 0:
        return 0
    unit = 10 ** math.floor(math.log10(value))
    return math.ceil(value / unit) * unit


def training_charts(metrics: Path | None) -> Iterator[Chart]:
    """In a long run, a point is the mean of a stretch of steps."""
    lines = metrics.read_text().splitlines() if metrics and metrics.exists() else []
    steps = [json.loads(line) for line in lines if line.endswith("}")]
    for name in ("reward", "entropy") if steps and "reward" in steps[-1] else ("loss",):
        logged = [step for step in steps if step.get(name) is not None]
        if len(logged) < 2:
            continue
        size = math.ceil(len(logged) / _MOST_POINTS)
        stretches = (logged[at : at + size] for at in range(0, len(logged), size))
        points = [(each[-1]["step"], fmean(step[name] for step in each)) for each in stretches]
        label = name if size == 1 else f"{name}, as the mean of {size} steps"
        yield Chart(_TITLES[name], {label: points})
