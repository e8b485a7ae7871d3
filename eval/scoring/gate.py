"""Requirements on an evaluation's results, for a user's CI. What is unknown never passes."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from eval.log.eval_log import EvalLog
from eval.plan import Plan
from eval.scoring.baseline import check_baseline, drops
from eval.scoring.metrics import METRICS
from openagent_jax import console
from openagent_jax.errors import GateError, InputError, unknown

_FORM = re.compile(r"([\w+]+)\.(\w+)(?:\.(low|high))?(>=|<=|==|>|<)(-?(?:\d+\.?\d*|\.\d+))(%?)")
_TESTS = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "==": operator.eq,
}
_EXIT_STATUS = "exit_status"  # of an agent program


@dataclass(frozen=True)
class Gate:
    requirements: Sequence[str] = ()
    baseline: EvalLog | None = None

    def check(self, plan: Plan) -> None:
        """Reports a mistake in the requirements or the baseline before any episode is played."""
        shifts = list(dict.fromkeys(condition.shift.id for condition in plan.conditions))
        for text in self.requirements:
            read_requirement(text, shifts)
        if self.baseline:
            check_baseline(self.baseline, plan)

    def hold(self, log: EvalLog) -> None:
        """Raises unless the gate is met, if there is one."""
        if not (self.requirements or self.baseline):
            return
        found = failures(log, self.requirements)
        if self.baseline:
            found += drops(self.baseline, log)
        if found:
            raise GateError("; ".join(found))
        console.log("The gate is met.")


def failures(log: EvalLog, requirements: Sequence[str]) -> list[str]:
    """Why the log does not meet these requirements, or can meet none."""
    shifts = list(dict.fromkeys(each.shift for each in log.conditions))
    parsed = [read_requirement(text, shifts) for text in requirements]
    found = [line for each in parsed for line in _unmet(each, log)]
    if log.lost:
        found.append(f"{log.lost} episodes were lost to errors")
    if crashed := sum(each.crashed for each in log.conditions):
        found.append(f"the agent crashed in {crashed} episodes")
    for cause, count in log.untested.items():
        found.append(f"{count} conversations were not tested, as {cause}")
    return found


@dataclass(frozen=True)
class Requirement:
    text: str
    shift: str
    metric: str
    end: str | None
    test: str
    bound: float


def read_requirement(text: str, shifts: Sequence[str]) -> Requirement:
    """Reads a text such as `clean.accuracy>=0.9`. `shifts` are those that will run."""
    if not (found := _FORM.fullmatch("".join(text.split()))):
        raise InputError(f"--require={text} is not of the form 'clean.accuracy>=0.9'; quote it")
    shift, metric, end, test, number, percent = found.groups()
    if shift not in shifts:
        raise InputError(f"--require={text}: this evaluation runs only {', '.join(shifts)}")
    if metric not in (*METRICS, _EXIT_STATUS):
        raise unknown("metric", metric, (*METRICS, _EXIT_STATUS))
    bound = float(number) / (100 if percent else 1)
    if abs(bound) > 1 and metric not in ("chain_length", "delta_relative", _EXIT_STATUS):
        raise InputError(f"--require={text}: rates are fractions, as in 0.9, or 90%")
    return Requirement(text, shift, metric, end, test, bound)


def _unmet(requirement: Requirement, log: EvalLog) -> Iterator[str]:
    """A line for each target that fails."""
    for condition in log.conditions:
        if condition.shift != requirement.shift:
            continue
        label = log.label(condition.shift, condition.target)
        value: float | None = condition.exit_status
        if requirement.metric != _EXIT_STATUS:
            estimate = condition.estimate(requirement.metric)
            value = getattr(estimate, requirement.end or "value", None)
        if condition.not_reached:
            why = f"the program did not get to {condition.not_reached} tasks"
            yield f"{requirement.text} fails for {label}: {why}"
        elif value is None or not _TESTS[requirement.test](value, requirement.bound):
            found = "undefined" if value is None else f"{value:.4g}"
            yield f"{requirement.text} fails for {label}: it is {found}"
