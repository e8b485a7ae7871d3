"""Looks for the conditions under which an agent fails, and spends more where it does.

It tries every shift and target, then pairs of the shifts that the agent has survived, and then
whatever is the likeliest to fail. Only tasks that the agent solves when clean are used.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from eval.log.outcome import Key, Outcome
from eval.plan import Plan, PlannedEpisode
from openagent_jax.seeds import stream
from sandbox.core.task import Task
from sandbox.shifts.conditions import Condition, select
from sandbox.shifts.pairs import pair_ids

Play = Callable[[Sequence[PlannedEpisode]], Mapping[Key, Outcome]]
_FIRST_TRIES = 2  # of each condition, and of each pair
_ENOUGH_FAILURES = 4  # after which more episodes of a condition would change nothing
_SHARE_FOR_SINGLES = 0.5  # of the budget, at most, for those first tries
_SHARE_FOR_PAIRS = 0.8  # and with those of the pairs
_ROUNDS = 12  # in which the rest is spent


@dataclass
class Arm:
    """A condition, and how the agent has fared under it."""

    condition: Condition
    tasks: Iterator[Task]  # that it affects, and has not been tried on
    tries: int = 0
    failures: int = 0
    is_used_up: bool = False

    @property
    def promise(self) -> float:
        """An estimate of how often it fails, which is hopeful while there are few tries."""
        return (self.failures + 0.5) / (self.tries + 1)


class Exploration:
    def __init__(self, plan: Plan, tasks: Sequence[Task], play: Play, budget: int) -> None:
        self.arms: list[Arm] = []
        self.spent = 0
        self.lost: list[Outcome] = []
        self.was_right: dict[str, bool] = {}  # when clean, by task
        self._plan = plan
        self._clean = plan.conditions[0]
        self._tasks = tasks
        self._play = play
        self._budget = budget
        self._rng = stream("search", plan.settings.seed)

    def run(self) -> None:
        singles = self._add_arms(self._plan.conditions[1:])
        for _ in range(_FIRST_TRIES):
            self._try(singles, self._budget * _SHARE_FOR_SINGLES)
        pairs = self._pair_arms(singles)
        for turn in range(_FIRST_TRIES):  # each time with another target
            self._try([arms[turn % len(arms)] for arms in pairs], self._budget * _SHARE_FOR_PAIRS)
        batch = max(8, (self._budget - self.spent) // _ROUNDS)
        while arms := self._most_promising(batch):
            before = self.spent
            self._try(arms, self._budget)
            if self.spent == before and not any(arm.is_used_up for arm in arms):
                return

    def _add_arms(self, conditions: Sequence[Condition]) -> list[Arm]:
        """Their arms, with every shift's first target before any shift's second."""
        by_shift: dict[str, list[Arm]] = {}
        for condition in self._rng.sample(conditions, len(conditions)):
            # All arms draw on the same few tasks first, so that few clean episodes are needed.
            shared = max(8, self._budget // 40)
            first = list(self._tasks[:shared])
            self._rng.shuffle(first)
            is_affected = functools.partial(self._plan.affects, condition)
            tasks = filter(is_affected, [*first, *self._tasks[shared:]])
            by_shift.setdefault(condition.shift.id, []).append(Arm(condition, tasks))
        arms = [arm for rank in itertools.zip_longest(*by_shift.values()) for arm in rank if arm]
        self.arms += arms
        return arms

    def _pair_arms(self, singles: Sequence[Arm]) -> list[list[Arm]]:
        """For each pair of shifts, its arms for the targets that have survived both alone."""
        failed = {(arm.condition.shift.id, arm.condition.target) for arm in singles if arm.failures}
        ids = list(pair_ids(arm.condition.shift.id for arm in singles))
        by_pair: dict[str, list[Condition]] = {}
        pairs = select(self._plan.world, ids, self._plan.settings.targets, needs_targets=False)
        for condition in pairs.conditions[1:]:
            alone = itertools.product(condition.shift.parts, (condition.target, None))
            if not any((part.id, target) in failed for part, target in alone):
                by_pair.setdefault(condition.shift.id, []).append(condition)
        chosen = [self._rng.sample(own, min(len(own), _FIRST_TRIES)) for own in by_pair.values()]
        self._rng.shuffle(chosen)
        return list(map(self._add_arms, chosen))

    def _most_promising(self, count: int) -> list[Arm]:
        """A pair is only followed up once it has failed, since there are so many."""
        open_arms = [
            arm
            for arm in self.arms
            if not arm.is_used_up
            and arm.failures < _ENOUGH_FAILURES
            and (arm.failures or not arm.condition.shift.parts)
        ]
        return sorted(open_arms, key=lambda arm: -arm.promise)[:count]

    def _try(self, arms: Sequence[Arm], limit: float) -> None:
        """Plays one more episode of each arm, as far as that keeps the spending within a limit."""
        chosen: list[tuple[Arm, PlannedEpisode]] = []
        unknown: dict[str, Task] = {}
        for arm in arms:
            if self.spent + len(chosen) + len(unknown) + 2 > limit:
                break
            task = next((each for each in arm.tasks if self.was_right.get(each.id, True)), None)
            arm.is_used_up = task is None
            if task:
                chosen.append((arm, PlannedEpisode(arm.condition, task)))
            if task and task.id not in self.was_right:
                unknown[task.id] = task
        for outcome in self._outcomes([PlannedEpisode(self._clean, t) for t in unknown.values()]):
            self.was_right[outcome.task] = outcome.correct
        chosen = [(arm, planned) for arm, planned in chosen if self.was_right[planned.task.id]]
        outcomes = self._outcomes([planned for _, planned in chosen])
        for (arm, _), outcome in zip(chosen, outcomes, strict=True):
            if outcome.is_lost:  # it would most likely be lost again
                arm.is_used_up = True
            else:
                arm.tries += 1
                arm.failures += not outcome.handled

    def _outcomes(self, episodes: Sequence[PlannedEpisode]) -> list[Outcome]:
        self.spent += len(episodes)
        played = self._play(episodes) if episodes else {}
        outcomes = [played[planned.key] for planned in episodes]
        self.lost += (each for each in outcomes if each.is_lost)
        return outcomes
