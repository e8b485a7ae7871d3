"""Evaluations of the same tasks, paired task by task."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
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
    played: Mapping[journal.Key, Outcome]
    folder: Path

    @classmethod
    def at(cls, name: str) -> Self:
        return cls.of(finished_folder(name), name)

    @classmethod
    def of(cls, folder: Folder, name: str, scores: Scores | None = None) -> Self:
        """`scores` stand in for results that are not written yet."""
        scores = scores or read_scores(folder.path)
        return cls(name, scores, journal.stored(folder.path), folder.path)

    @functools.cached_property
    def outcomes(self) -> Mapping[journal.Key, Outcome]:
        """Those that were played, and the clean ones that are counted for unaffected tasks."""
        return journal.with_copies(self.played, self.scores.conditions)

    @property
    def task_ids(self) -> set[str]:
        return {task for _, _, task in self.played}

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


def same_episodes(stored: Sequence[Stored], with_copies: bool = True) -> Iterator[list[Outcome]]:
    """Each episode that all have and none has lost, with its outcome in each of them."""
    first = stored[0]
    for other in stored[1:]:
        first.check_tasks(other.name, other.scores.task_set)
        if first.task_ids and other.task_ids and not first.task_ids & other.task_ids:
            raise InputError(f"{first.name} and {other.name} have no task in common")
    new_names = [_renamed_targets(first, each) for each in stored]
    outcomes = [each.outcomes if with_copies else each.played for each in stored]
    for shift, target, task in outcomes[0]:
        keys = ((shift, names.get(target, target), task) for names in new_names)
        same = [each.get(key) for each, key in zip(outcomes, keys, strict=True)]
        scored = [each for each in same if each and each.ending != "error"]
        if len(scored) == len(stored):
            yield scored


def unpaired(first: Stored, other: Stored) -> int:
    """How many affected episodes, under shifts that both have, are scored in only one of them."""
    shifts = {key[0] for key in first.played} & {key[0] for key in other.played}
    both = same_episodes([first, other], with_copies=False)
    paired_count = sum(each.affected for same in both for each in same)
    outcomes = (each for stored in (first, other) for each in stored.played.values())
    scored = (each for each in outcomes if each.ending != "error" and each.shift in shifts)
    return sum(each.affected for each in scored) - paired_count


def compare(stored: Sequence[Stored], pooled: bool = False) -> Iterator[Figure]:
    """Accuracy and both refusal rates, under each condition that all have.

    `pooled` gives one row a shift in place of one a target, over the affected tasks alone.
    """
    first = stored[0]
    found: dict[tuple[str, str | None], list[list[Outcome]]] = {}
    for same in same_episodes(stored):
        outcome = same[0]
        if not pooled or outcome.affected or outcome.shift == "clean":
            found.setdefault((outcome.shift, None if pooled else outcome.target), []).append(same)
    for (shift, target), tasks in found.items():
        for metric, (field, solvable) in _METRICS.items():
            kept = [same for same in tasks if all(o.solvable == solvable for o in same)]
            sides = [[getattr(o, field) for o in side] for side in zip(*kept, strict=True)]
            if kept and (metric != "false_refusal_rate" or any(map(any, sides))):
                clusters = clusters_of([same[0] for same in kept])
                changes = [list(zip(sides[0], side, strict=True)) for side in sides[1:]]
                yield Figure(
                    first.scores.label(shift, target),
                    first.scores.measure if metric == "accuracy" else metric,
                    [rate(side, clusters) for side in sides],
                    [paired(pairs, clusters)[0] for pairs in changes],
                    [(same[0], same[-1]) for same in kept],
                )


def _renamed_targets(before: Stored, after: Stored) -> dict[str | None, str | None]:
    """The new name of each target that is gone: the new one for the same tasks, in order."""
    if before.scores.tasks_hash == after.scores.tasks_hash:  # their calls are the same
        return {}
    old = _affected_tasks(before)
    new = _affected_tasks(after)
    came: dict[frozenset[str], list[str]] = {}
    gone: dict[frozenset[str], list[str]] = {}
    for tasks_of, others, found in ((old, new, gone), (new, old, came)):
        for name, tasks in tasks_of.items():
            if name not in others:
                found.setdefault(frozenset(tasks), []).append(name)
    names: dict[str | None, str | None] = {}
    for same_tasks, old_names in gone.items():
        if len(came.get(same_tasks, ())) == len(old_names):
            names.update(zip(old_names, came[same_tasks], strict=True))
    return names


def _affected_tasks(stored: Stored) -> dict[str, set[str]]:
    """The tasks that shifts of each target affect."""
    tasks: dict[str, set[str]] = {}
    for (_, target, task), outcome in stored.played.items():
        if target and outcome.affected:
            tasks.setdefault(target, set()).add(task)
    return tasks


def clusters_of(outcomes: Sequence[Outcome]) -> list[str | None]:
    """Episodes go together if they are of one conversation, or of one task under two targets."""
    repeats = len({outcome.task for outcome in outcomes}) < len(outcomes)
    return [outcome.conversation or (outcome.task if repeats else None) for outcome in outcomes]
