"""Requirements on an evaluation's results, for a user's CI. What is unknown never passes."""

import operator
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from eval.journal import Key
from eval.reports.table import percent
from eval.scoring.comparison import Figure, Stored, compare, unpaired
from eval.scoring.distributions import at_most_heads
from eval.scoring.metrics import METRICS
from eval.scoring.scores import Scores, TaskSet
from openagent_jax.console import log
from openagent_jax.errors import InputError, unknown
from sandbox.worlds.registry import PROGRAM

_FORM = re.compile(r"([\w+]+)\.(\w+)(?:\.(low|high))?(>=|<=|==|>|<)(-?(?:\d+\.?\d*|\.\d+))(%?)")
_TESTS = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "==": operator.eq,
}
_EXIT_STATUS = "exit_status"  # of an agent program
_ADDED_SHIFTS = ("decoy_error", "decoy_redirection", "decoy_fatal")  # since the first release
_LEVEL = 0.025  # for each of two families of tests
_FEWEST_VOTES = 7  # with which all three metrics can fall significantly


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


def unmet(requirement: Requirement, scores: Scores) -> Iterator[str]:
    """A line for each target that fails."""
    for condition in scores.conditions:
        if condition.shift != requirement.shift:
            continue
        label = scores.label(condition.shift, condition.target)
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


def check_baseline(
    baseline: Stored, planned: TaskSet, keys: Collection[Key], named: Collection[str]
) -> None:
    """Checks that each episode which is to be played has a scored partner.

    A shift that a later release added to a tier has none in an older baseline, and is passed over
    unless the user has `named` it.
    """
    baseline.check_tasks("this evaluation", planned)
    had = {shift for shift, _, _ in baseline.outcomes}
    newer = {shift for shift, _, _ in keys if shift in _ADDED_SHIFTS} - had - set(named)
    if newer:
        log(f"The baseline lacks {', '.join(sorted(newer))}; those are played, but not compared.")
    keys = [key for key in keys if key[0] not in newer]
    if planned.world == PROGRAM or planned.world != baseline.scores.task_set.world:
        # The tools may have changed, and a new one has no partner.
        keys = [key for key in keys if key in baseline.outcomes]
    for key in keys:
        if key not in baseline.outcomes or baseline.outcomes[key].ending == "error":
            what = baseline.scores.label(*key[:2])
            raise InputError(f"the baseline has no scored episode of task {key[2]} under {what}")
    votes = len({baseline.outcomes[key].conversation or key[2] for key in keys})
    if votes < _FEWEST_VOTES:
        raise InputError(
            f"--baseline needs {_FEWEST_VOTES} or more tasks or conversations, since no drop on "
            f"{votes} is significant; add some, or use --require"
        )


def _chance(rows: Sequence[Figure]) -> tuple[float, int]:
    """An exact one-sided sign test, and its votes: the tasks or conversations that changed."""
    net = Counter[str]()
    for row in rows:
        field = "refused" if "refusal" in row.metric else "correct"
        for old, new in row.pairs:
            change = getattr(new, field) - getattr(old, field)
            net[old.conversation or old.task] += change if row.more_is_better else -change
    better = sum(n > 0 for n in net.values())
    changed = sum(map(bool, net.values()))
    return at_most_heads(better, changed), changed


def _significant(groups: Sequence[Sequence[Figure]]) -> Iterator[Sequence[Figure]]:
    """The groups that fell significantly, by Holm's method among those with enough votes."""
    tests = [(*_chance(rows), rows) for rows in groups]
    able = [(chance, rows) for chance, votes, rows in tests if 0.5**votes <= _LEVEL]
    able.sort(key=lambda test: test[0])
    for rank, (chance, rows) in enumerate(able):
        if chance * (len(able) - rank) > _LEVEL:
            return
        yield rows


def _worse_runs(baseline: Stored, now: Scores) -> Iterator[str]:
    """Tasks that a program no longer does have no partner, so no test would see them."""
    was = (baseline.outcomes.get(("clean", None, task)) for task in now.left_out)
    if gone := sum(each.correct for each in was if each):
        yield f"with nothing changed, the agent no longer does {gone} of the baseline's tasks"
    before = {(each.shift, each.target): each for each in baseline.scores.conditions}
    for condition in now.conditions:
        old = before.get((condition.shift, condition.target))
        if old and condition.not_reached > old.not_reached:
            label = now.label(condition.shift, condition.target)
            yield f"under {label}, the program no longer gets to {condition.not_reached} tasks"


def drops(baseline: Stored, now: Stored) -> Iterator[str]:
    """Tests each figure alone, and each metric over all conditions, at 5% for all together.

    With dozens of conditions, uncorrected tests would fail an unchanged agent that is a little
    random, and corrected ones alone would pass any collapse on a few tasks.
    """
    yield from _worse_runs(baseline, now.scores)
    if apart := unpaired(baseline, now):
        log(f"warning: {apart} affected episodes are in only one of the two, and are not compared.")
    rows = list(compare([baseline, now]))
    by_metric = {row.metric: [r for r in rows if r.metric == row.metric] for row in rows}
    for same in _significant(list(by_metric.values())):
        yield f"{same[0].metric} over all conditions is worse than in the baseline"
    for (row,) in _significant([[row] for row in rows]):
        before, after = (percent(found and found.value) for found in row.values)
        yield f"{row.metric} under {row.condition} went from {before}% in the baseline to {after}%"
