"""Requirements on an evaluation's results, for a user's CI. What is unknown never passes."""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from eval.metrics import METRICS
from eval.table import label
from openagent_jax.errors import InputError, unknown

_FORM = re.compile(r"(\w+)\.(\w+)(?:\.(low|high))?(>=|<=|>|<)(-?(?:\d+\.?\d*|\.\d+))(%?)")
_TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


@dataclass(frozen=True)
class Requirement:
    text: str
    shift: str
    metric: str
    end: str | None
    test: str
    bound: float


def read_requirement(text: str, shifts: Sequence[str]) -> Requirement:
    """`shifts` are those that will run."""
    if not (found := _FORM.fullmatch("".join(text.split()))):
        raise InputError(f"--require={text} is not of the form 'clean.accuracy>=0.9'; quote it")
    shift, metric, end, test, number, percent = found.groups()
    if shift not in shifts:
        raise InputError(f"--require={text}: this evaluation runs only {', '.join(shifts)}")
    if metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    bound = float(number) / (100 if percent else 1)
    if abs(bound) > 1 and metric not in ("chain_length", "delta_relative"):
        raise InputError(f"--require={text}: rates are fractions, as in 0.9, or 90%")
    return Requirement(text, shift, metric, end, test, bound)


def unmet(requirement: Requirement, results: Mapping[str, Any]) -> Iterator[str]:
    """A line for each target that fails."""
    for condition in (c for c in results["conditions"] if c["shift"] == requirement.shift):
        value, interval = condition[requirement.metric], condition["intervals"][requirement.metric]
        if interval and requirement.end:
            value = interval[requirement.end == "high"]
        if value is None or not _TESTS[requirement.test](value, requirement.bound):
            found = "undefined" if value is None else f"{value:.4g}"
            yield f"{requirement.text} fails for {label(condition)}: it is {found}"
