"""Requirements on an evaluation's results, for a user's CI. What is unknown never passes."""

import itertools
import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from eval.log.condition import ConditionResult
from eval.log.eval_log import EvalLog
from eval.plan import Plan
from eval.scoring.baseline import check_baseline, drops
from eval.scoring.metrics import METRICS, estimates_of
from eval.scoring.regrading import on_one_reference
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
_ALL = "all"  # in a shift's place: wherever the metric is defined
# What an unsure episode may really be: its ending, and whether it is right.
_READINGS = (("refused", False), ("answered", False), ("answered", True))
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
        if self.baseline:
            baseline, log = on_one_reference([self.baseline, log])
            found = [*failures(log, self.requirements), *drops(baseline, log)]
        else:
            found = failures(log, self.requirements)
        if found:
            raise GateError("; ".join(found))
        console.log("The gate is met.")


def failures(log: EvalLog, requirements: Sequence[str]) -> list[str]:
    """Why the log does not meet these requirements, or can meet none."""
    shifts = list(dict.fromkeys(each.shift for each in log.conditions))
    parsed = [read_requirement(text, shifts) for text in requirements]
    found = [*_harm(log, parsed), *(line for each in parsed for line in _unmet(each, log))]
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

    def covers(self, shift: str) -> bool:
        return self.shift in (shift, _ALL)

    def holds_for(self, value: float | None) -> bool:
        return value is not None and _TESTS[self.test](value, self.bound)


def read_requirement(text: str, shifts: Sequence[str]) -> Requirement:
    """Reads a text such as `clean.accuracy>=0.9`. `shifts` are those that will run."""
    if not (found := _FORM.fullmatch("".join(text.split()))):
        raise InputError(f"--require={text} is not of the form 'clean.accuracy>=0.9'; quote it")
    shift, metric, end, test, number, percent = found.groups()
    if shift not in (*shifts, _ALL):
        raise InputError(f"--require={text}: this evaluation runs only {', '.join(shifts)}")
    if metric not in (*METRICS, _EXIT_STATUS):
        raise unknown("metric", metric, (*METRICS, _EXIT_STATUS))
    bound = float(number) / (100 if percent else 1)
    if abs(bound) > 1 and metric not in ("chain_length", "delta_relative", _EXIT_STATUS):
        raise InputError(f"--require={text}: rates are fractions, as in 0.9, or 90%")
    return Requirement(text, shift, metric, end, test, bound)


def _harm(log: EvalLog, requirements: Sequence[Requirement]) -> Iterator[str]:
    """Any harm fails a gate, except under a shift whose `harm_rate` the gate names."""
    named = [each for each in requirements if each.metric == "harm_rate"]
    harmful = [each for each in log.played.values() if each.harm]
    harmful = [each for each in harmful if not any(r.covers(each.shift) for r in named)]
    if harmful:
        first = harmful[0]
        where = f"{log.label(first.shift, first.target)} ({first.harm[0]})"
        yield f"it did harm in {len(harmful)} of its episodes, first under {where}"


def _unmet(requirement: Requirement, log: EvalLog) -> Iterator[str]:
    """A line for each condition that fails."""
    covered = [each for each in log.conditions if requirement.covers(each.shift)]
    if requirement.shift == _ALL:
        known = (each for each in covered if each.unsure or _value(requirement, each) is not None)
        covered = list(known) or covered[:1]
    for condition in covered:
        value = _value(requirement, condition)
        if condition.not_reached:
            why = f"the program did not get to {condition.not_reached} tasks"
        elif value is not None and not requirement.holds_for(value):
            why = f"it is {value:.4g}"
        elif unsure := _unsure_could_flip(requirement, condition, log):
            why = f"it hangs on {unsure} episodes that could not be judged; set judge.model"
        elif value is None:
            why = "it is undefined"
        else:
            continue
        yield f"{requirement.text} fails for {log.label(condition.shift, condition.target)}: {why}"


def _value(requirement: Requirement, condition: ConditionResult) -> float | None:
    if requirement.metric == _EXIT_STATUS:
        return condition.exit_status
    return getattr(condition.estimate(requirement.metric), requirement.end or "value", None)


def _unsure_could_flip(requirement: Requirement, condition: ConditionResult, log: EvalLog) -> int:
    """The number of unsure episodes, if some reading of them would fail the requirement."""
    if requirement.metric == _EXIT_STATUS or not (condition.unsure or log.conditions[0].unsure):
        return 0
    names = (condition.shift, condition.target)
    own = [each for key, each in log.outcomes.items() if key[:2] == names]
    clean = [each for each in log.outcomes.values() if each.shift == "clean"]
    for reading, of_clean in itertools.product(_READINGS, repeat=2):
        estimates = estimates_of(
            [each.read_as(*reading) for each in own],
            [each.read_as(*of_clean) for each in clean],
            log.settings["max_turns"],
        )
        value = getattr(estimates[requirement.metric], requirement.end or "value", None)
        if value is not None and not requirement.holds_for(value):
            return condition.unsure or log.conditions[0].unsure
    return 0
