"""Requirements on an evaluation's results, for a user's CI. What is unknown never passes."""

import operator
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scipy.special import bdtr

from eval.comparison import Stored, compare
from eval.journal import Key
from eval.metrics import METRICS
from eval.table import label, percent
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


def check_baseline(baseline: Stored, planned: Mapping[str, Any], keys: Collection[Key]) -> None:
    """Before any episode is played: each must have a scored partner."""
    baseline.check_tasks("this evaluation", planned)
    for key in keys:
        if key not in baseline.outcomes or baseline.outcomes[key].ending == "error":
            what = label({"shift": key[0], "target": key[1]})
            raise InputError(f"the baseline has no scored episode of task {key[2]} under {what}")


def drops(baseline: Stored, now: Stored) -> Iterator[str]:
    """An exact one-sided sign test for each figure, at 5% for all of them together (Holm).

    With dozens of conditions, separate tests would fail an unchanged agent that is a little random.
    """
    tests = []
    for row in compare([baseline, now]):
        field, net = "refused" if "refusal" in row.metric else "correct", Counter[str]()
        for old, new in row.pairs:  # a conversation's calls go together, so it has one vote
            change = getattr(new, field) - getattr(old, field)
            net[old.conversation or old.task] += change if row.more_is_better else -change
        better, changed = sum(n > 0 for n in net.values()), sum(map(bool, net.values()))
        tests.append((float(bdtr(better, changed, 0.5)) if changed else 1.0, row))
    for rank, (chance, row) in enumerate(sorted(tests, key=lambda test: test[0])):
        if chance * (len(tests) - rank) > 0.05:
            return
        before, after = (percent(found and found.value) for found in row.values)
        yield f"{row.metric} under {row.condition} went from {before}% in the baseline to {after}%"
