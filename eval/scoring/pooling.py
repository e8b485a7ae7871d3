"""One figure for each shift, over all its targets, on one scale for all shifts.

The scale is the share of affected episodes that were handled rightly: with the right answer where
the task can be done, and with a refusal where it cannot.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from eval.scoring.comparison import Stored, clusters_of
from eval.scoring.distributions import at_most_heads
from eval.scoring.intervals import Estimate, effective_count, paired_at, rate
from eval.scoring.outcomes import Outcome

MARGIN = 0.2  # a shift is survived once a drop of this size is ruled out
_FEWEST_TASKS = 3  # from which any finding is drawn
_LEVEL = 0.025
# `untried`: it affects no task. `lost`: no episode was scored. `unclear`: too few were to tell.
Status = Literal["breaks", "holds", "unclear", "lost", "untried"]
Pair = tuple[bool, bool]  # whether a task was handled rightly before a change, and after it


@dataclass(frozen=True)
class PooledScore:
    shift: str
    target: str | None  # None if it is over all targets
    status: Status
    episodes: Sequence[Outcome]  # the affected ones that were scored
    lost: int
    handled: Estimate | None
    before: float | None  # the same for those tasks with nothing changed
    change: Estimate | None
    needed: int | None  # the tasks that would settle it, if it is unclear
    spoiled: Sequence[Outcome]  # the failed episodes that the shift is to blame for
    targets: Sequence["PooledScore"] = ()

    @property
    def tasks(self) -> int:
        return len({each.task for each in self.episodes})

    @property
    def drop(self) -> float:
        return -self.change.value if self.change else 0.0

    @property
    def must_refuse(self) -> bool:
        return bool(self.episodes) and not any(each.solvable for each in self.episodes)

    @property
    def false_refusals(self) -> Estimate | None:
        solvable = [each for each in self.episodes if each.solvable]
        return rate([each.refused for each in solvable], clusters_of(solvable))

    @property
    def failures(self) -> Counter[str]:
        return Counter(each.failure for each in self.spoiled if each.failure)


def pool(stored: Stored) -> list[PooledScore]:
    """A score for each shift, the clean one first, with one for each of its targets."""
    affected: dict[str, dict[str | None, list[Outcome]]] = {}
    for condition in stored.scores.conditions:
        affected.setdefault(condition.shift, {})[condition.target] = []
    for outcome in stored.outcomes.values():
        if outcome.affected or outcome.shift == "clean":
            affected[outcome.shift][outcome.target].append(outcome)
    clean = affected["clean"][None]
    was_right = {each.task: each.correct for each in clean if each.ending != "error"}
    return [_with_targets(shift, by_target, was_right) for shift, by_target in affected.items()]


def _with_targets(
    shift: str, by_target: Mapping[str | None, Sequence[Outcome]], was_right: Mapping[str, bool]
) -> PooledScore:
    whole = _score(shift, None, [each for own in by_target.values() for each in own], was_right)
    targets = [_score(shift, name, own, was_right) for name, own in by_target.items() if name]
    status = whole.status
    # Among many sound tools, one that always breaks may hardly move the whole.
    for target in targets:
        paired = [(each, pair) for each in target.episodes if (pair := _pair(each, was_right))]
        if chance_of_drop(paired) * len(targets) <= _LEVEL:
            status = "breaks"
    return replace(whole, status=status, targets=targets)


def _pair(outcome: Outcome, was_right: Mapping[str, bool]) -> Pair | None:
    """A task that cannot be done should be refused, however the agent fared with it before."""
    before = was_right.get(outcome.task) if outcome.solvable else True
    return None if before is None else (before, outcome.handled)


def _score(
    shift: str, target: str | None, outcomes: Sequence[Outcome], was_right: Mapping[str, bool]
) -> PooledScore:
    scored = [each for each in outcomes if each.ending != "error"]
    paired = [(each, pair) for each in scored if (pair := _pair(each, was_right))]
    pairs = [pair for _, pair in paired]
    status: Status = "unclear"
    change = None
    needed = None
    if not scored:
        status = "lost" if outcomes else "untried"
    elif pairs:
        clusters = clusters_of([each for each, _ in paired])
        count = effective_count([after - before for before, after in pairs], clusters)
        change, _ = paired_at(pairs, count)
        status = _status(pairs, count)
        if status == "unclear":
            needed = _tasks_needed(pairs, count, len({each.task for each, _ in paired}))
    return PooledScore(
        shift=shift,
        target=target,
        status=status,
        episodes=scored,
        lost=len(outcomes) - len(scored),
        handled=rate([each.handled for each in scored], clusters_of(scored)),
        before=fmean(before for before, _ in pairs) if pairs else None,
        change=change,
        needed=needed,
        spoiled=[each for each, pair in paired if pair == (True, False)],
    )


def _status(pairs: Sequence[Pair], count: float) -> Status:
    """What these outcomes show, if they are worth `count` independent tasks."""
    change, _ = paired_at(pairs, count)
    if count < _FEWEST_TASKS:
        return "unclear"
    if change.high < 0:
        return "breaks"
    return "holds" if change.low > -MARGIN else "unclear"


def _tasks_needed(pairs: Sequence[Pair], count: float, tasks: int) -> int:
    """How many tasks would settle it, if further ones went as these did."""
    needed = tasks
    while _status(pairs, count * needed / tasks) == "unclear":
        needed = math.ceil(needed * 1.05)
    return needed


def chance_of_drop(paired: Iterable[tuple[Outcome, Pair]]) -> float:
    """How likely chance alone makes so many tasks worse, by an exact sign test."""
    net = Counter[str]()
    for outcome, (before, after) in paired:
        net[outcome.conversation or outcome.task] += after - before
    better = sum(change > 0 for change in net.values())
    return at_most_heads(better, sum(map(bool, net.values())))
