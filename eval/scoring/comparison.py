"""Evaluations of the same tasks, paired task by task."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from eval import journal
from eval.scoring.intervals import Estimate, paired, rate
from eval.scoring.outcomes import Outcome
from eval.scoring.scores import RESULTS, Scores, TaskSet, read_scores
from openagent_jax.errors import InputError, missing_path
from openagent_jax.folders import Folder

# Each is a field of an outcome, over the solvable tasks or over the others.
_METRICS = {
    "accuracy": ("correct", True),
    "refusal_rate": ("refused", False),
    "false_refusal_rate": ("refused", True),
}


def finished_folder(name: str) -> Folder:
    """An evaluation's folder, or the one inside a run's."""
    for place in (name, f"{name.rstrip('/')}/eval"):
        folder = Folder.at(place)
        if (folder.path / RESULTS).is_file():
            return folder
        if place == name and not folder.path.exists():
            raise missing_path("the evaluation", folder.path)
    raise InputError(f"{name} holds no finished evaluation; it has no results.json")


@dataclass(frozen=True)
class Stored:
    """A finished evaluation, with the outcome of each episode."""

    name: str
    scores: Scores
    outcomes: Mapping[journal.Key, Outcome]

    @classmethod
    def at(cls, name: str) -> Self:
        folder = finished_folder(name)
        return cls(name, read_scores(folder.path), journal.outcomes(folder.path))

    def check_tasks(self, other: str, tasks: TaskSet) -> None:
        if differing := self.scores.task_set.differences(tasks):
            raise InputError(
                f"{self.name} and {other} have different tasks: see {', '.join(differing)}"
            )


class Figure(NamedTuple):
    """One metric under one condition, in each of the evaluations."""

    condition: str
    metric: str
    values: list[Estimate | None]  # of each evaluation
    changes: list[Estimate | None]  # from the first to each other one
    pairs: list[tuple[Outcome, Outcome]]  # of the first and the last

    @property
    def more_is_better(self) -> bool:
        return self.metric != "false_refusal_rate"


def compare(stored: Sequence[Stored], pooled: bool = False) -> Iterator[Figure]:
    """Pairs the conditions that all have, over the episodes that none has lost.

    `pooled` gives one row a shift in place of one a target, over the affected tasks alone.
    """
    first = stored[0]
    for other in stored[1:]:
        first.check_tasks(other.name, other.scores.task_set)
    found: dict[tuple[str, str | None], list[list[Outcome]]] = {}
    for (shift, target, task), outcome in first.outcomes.items():
        same = [each.outcomes.get((shift, target, task)) for each in stored]
        scored = [each for each in same if each and each.ending != "error"]
        is_wanted = not pooled or outcome.affected or shift == "clean"
        if is_wanted and len(scored) == len(stored):
            found.setdefault((shift, None if pooled else target), []).append(scored)
    for (shift, target), tasks in found.items():
        for metric, (field, solvable) in _METRICS.items():
            kept = [same for same in tasks if all(o.solvable == solvable for o in same)]
            sides = [[getattr(o, field) for o in side] for side in zip(*kept, strict=True)]
            if kept and (metric != "false_refusal_rate" or any(map(any, sides))):
                clusters = _clusters([same[0] for same in kept])
                changes = [list(zip(sides[0], side, strict=True)) for side in sides[1:]]
                yield Figure(
                    first.scores.label(shift, target),
                    first.scores.measure if metric == "accuracy" else metric,
                    [rate(side, clusters) for side in sides],
                    [paired(pairs, clusters)[0] for pairs in changes],
                    [(same[0], same[-1]) for same in kept],
                )


def _clusters(outcomes: Sequence[Outcome]) -> list[str | None]:
    """Episodes go together if they are of one conversation, or of one task under two targets."""
    repeats = len({outcome.task for outcome in outcomes}) < len(outcomes)
    return [outcome.conversation or (outcome.task if repeats else None) for outcome in outcomes]
