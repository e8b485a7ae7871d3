"""Tests what a search suspects on tasks that it has not seen.

Among hundreds of conditions, some fail by chance, and those are the ones that a search picks out.
Fresh tasks know nothing of that choice.
"""

import dataclasses
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eval.log.outcome import Key, Outcome
from eval.plan import Plan, PlannedEpisode
from eval.scoring.pooling import p_value_of_drop
from eval.searching.exploration import Arm
from eval.stats.significance import holm
from sandbox.core.task import Task
from sandbox.shifts.conditions import Condition

LEVEL = 0.05  # the chance of any false finding
FEWEST_TASKS = 10  # with which one of several suspects can be confirmed
_FEWEST_TO_CONFIRM = 5  # if it is the only suspect, and fails on all of them
_MOST_TASKS = 40  # for one suspect
_FEWEST_FAILURES = 2


class Suspect(NamedTuple):
    shift: str
    conditions: Sequence[Condition]
    rate: float  # of failures in the search, which flatters it


@dataclass(frozen=True)
class Finding:
    """A suspect's figures on fresh tasks."""

    shift: str
    targets: list[str]
    episodes: int
    failed: int
    failed_when_clean: int
    chance: float  # the p-value: that so many tasks get worse if the shift does nothing
    is_confirmed: bool = False


def split_tasks(tasks: Sequence[Task]) -> tuple[list[Task], list[Task]]:
    """The tasks for the search, and the fresh ones. A conversation's tasks stay together."""
    halves: tuple[list[Task], list[Task]] = ([], [])
    numbers: dict[str, int] = {}
    for task in tasks:
        halves[numbers.setdefault(task.cluster or task.id, len(numbers)) % 2].append(task)
    return halves


def suspects(arms: Sequence[Arm], plan: Plan, fresh: Sequence[Task]) -> list[Suspect]:
    """The shifts that failed, the worst first. A pair that one of its two explains is left out."""
    by_shift: dict[str, list[Arm]] = {}
    for arm in arms:
        by_shift.setdefault(arm.condition.shift.id, []).append(arm)
    found = []
    for shift, own in by_shift.items():
        if sum(arm.failures for arm in own) < _FEWEST_FAILURES:
            continue
        worst = max(arm.promise for arm in own if arm.failures)
        failing = [arm for arm in own if arm.failures and 2 * arm.promise >= worst]
        rate = sum(arm.failures for arm in failing) / (sum(arm.tries for arm in failing) + 1)
        conditions = [arm.condition for arm in failing]
        first = list(itertools.islice(_episodes(plan, conditions, fresh), _FEWEST_TO_CONFIRM))
        if len(first) < _FEWEST_TO_CONFIRM:
            conditions = [arm.condition for arm in own]  # its other targets bring more tasks
        found.append(Suspect(shift, conditions, rate))
    unexplained = [each for each in found if not any(_explains(other, each) for other in found)]
    return sorted(unexplained, key=lambda each: -each.rate)


def _explains(single: Suspect, pair: Suspect) -> bool:
    if "+" not in pair.shift or single.shift not in pair.shift.split("+"):
        return False
    targets = {condition.target for condition in single.conditions}
    has_its_targets = None in targets or all(each.target in targets for each in pair.conditions)
    return has_its_targets and 2 * single.rate >= pair.rate


def _episodes(
    plan: Plan, conditions: Sequence[Condition], tasks: Sequence[Task]
) -> Iterator[PlannedEpisode]:
    """One episode for each task that one of the conditions affects. They take turns."""
    for at, task in enumerate(tasks):
        first = at % len(conditions)
        in_turn = (*conditions[first:], *conditions[:first])
        affecting = (each for each in in_turn if plan.affects(each, task))
        if condition := next(affecting, None):
            yield PlannedEpisode(condition, task)


def choose_episodes(
    found: Sequence[Suspect], plan: Plan, fresh: Sequence[Task], budget: int
) -> list[PlannedEpisode]:
    """The shifted episodes that fit the budget, together with their tasks' clean ones."""
    for count in range(len(found), 0, -1):
        queues = (
            itertools.islice(_episodes(plan, s.conditions, fresh), _MOST_TASKS)
            for s in found[:count]
        )
        episodes: list[PlannedEpisode] = []
        tasks: set[str] = set()
        for done, turn in enumerate(itertools.zip_longest(*queues)):
            more = [planned for planned in turn if planned]
            with_more = tasks | {planned.task.id for planned in more}
            if len(episodes) + len(more) + len(with_more) > budget:
                if done >= FEWEST_TASKS or count == 1:
                    return episodes
                break  # too few for each, so the last suspect is left out
            episodes += more
            tasks = with_more
        else:
            return episodes
    return []


def findings(episodes: Sequence[PlannedEpisode], outcomes: Mapping[Key, Outcome]) -> list[Finding]:
    """The suspects' figures, the surest first. Holm's method decides which are confirmed."""
    by_shift: dict[str, list[Outcome]] = {}
    for planned in episodes:
        outcome = outcomes[planned.key]
        if not (outcome.is_lost or outcomes["clean", None, outcome.task].is_lost):
            by_shift.setdefault(outcome.shift, []).append(outcome)
    found = []
    for shift, own in by_shift.items():
        pairs = [(outcomes["clean", None, each.task].correct, each.handled) for each in own]
        finding = Finding(
            shift=shift,
            targets=sorted({each.target for each in own if each.target}),
            episodes=len(own),
            failed=sum(not after for _, after in pairs),
            failed_when_clean=sum(not before for before, _ in pairs),
            chance=p_value_of_drop(zip(own, pairs, strict=True)),
        )
        found.append(finding)
    for at in holm([each.chance for each in found], LEVEL):
        found[at] = dataclasses.replace(found[at], is_confirmed=True)
    return sorted(found, key=lambda each: each.chance)
