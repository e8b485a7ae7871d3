"""Evaluations of the same tasks, paired task by task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.log.task_set import TaskSet
from eval.stats.intervals import Clusters, Estimate, paired, rate
from eval.stats.significance import differing, sign_test
from openagent_jax.errors import InputError

# Each is a field of an outcome, over the solvable tasks or over the others.
_METRICS = {
    "accuracy": ("correct", True),
    "refusal_rate": ("handled", False),
    "false_refusal_rate": ("refused", True),
}


def check_same_tasks(log: EvalLog, other: str, tasks: TaskSet) -> None:
    if log.deciding_turns != tasks.deciding_turns:
        turns, whole = (log.name, other) if log.deciding_turns else (other, log.name)
        raise InputError(
            f"{turns} has deciding turns, and {whole} whole episodes; "
            "evaluate both with the same deciding_turns"
        )
    if settings := log.task_set.differences(tasks):
        raise InputError(f"{log.name} and {other} have different tasks: see {', '.join(settings)}")


@dataclass(frozen=True)
class Figure:
    """One metric under one condition, in each of the evaluations."""

    condition: str
    metric: str
    values: list[Estimate | None]  # of each evaluation
    changes: list[Estimate | None]  # from the first to each other one
    are_sure: list[bool]  # whether an exact test of each change alone bears it out
    pairs: list[tuple[Outcome, Outcome]] = field(repr=False)  # of the first and the last

    @property
    def more_is_better(self) -> bool:
        return self.metric != "false_refusal_rate"


def same_episodes(logs: Sequence[EvalLog], with_copies: bool = True) -> Iterator[list[Outcome]]:
    """Each episode that all have scored, with its outcome in each of them."""
    first = logs[0]
    for other in logs[1:]:
        check_same_tasks(first, other.name, other.task_set)
        ours, theirs = ({task for _, _, task in each.played} for each in (first, other))
        if ours and theirs and ours.isdisjoint(theirs):
            raise InputError(f"{first.name} and {other.name} have no task in common")
    new_names = [_renamed_targets(first, each) for each in logs]
    outcomes = [each.outcomes if with_copies else each.played for each in logs]
    for shift, target, task in outcomes[0]:
        keys = ((shift, names.get(target, target), task) for names in new_names)
        same = [each.get(key) for each, key in zip(outcomes, keys, strict=True)]
        scored = [each for each in same if each and each.is_scored]
        if len(scored) == len(logs):
            yield scored


def unpaired(first: EvalLog, other: EvalLog) -> int:
    """How many affected episodes, under shifts that both have, are scored in only one of them."""
    shifts = {key[0] for key in first.played} & {key[0] for key in other.played}
    both = same_episodes([first, other], with_copies=False)
    paired_count = sum(each.affected for same in both for each in same)
    outcomes = (each for log in (first, other) for each in log.played.values())
    scored = (each for each in outcomes if not each.is_lost and each.shift in shifts)
    return sum(each.affected for each in scored) - paired_count


def compare(logs: Sequence[EvalLog], pooled: bool = False) -> Iterator[Figure]:
    """Accuracy and both refusal rates, under each condition that all have.

    `pooled` gives one row a shift in place of one a target, over the affected tasks alone.
    """
    first = logs[0]
    found: dict[tuple[str, str | None], list[list[Outcome]]] = {}
    for same in same_episodes(logs):
        outcome = same[0]
        if not pooled or outcome.affected or outcome.shift == "clean":
            found.setdefault((outcome.shift, None if pooled else outcome.target), []).append(same)
    for (shift, target), tasks in found.items():
        for metric, (name, solvable) in _METRICS.items():
            kept = [same for same in tasks if all(o.solvable == solvable for o in same)]
            sides = [[getattr(o, name) for o in side] for side in zip(*kept, strict=True)]
            if kept and (metric != "false_refusal_rate" or any(map(any, sides))):
                clusters = clusters_of([same[0] for same in kept])
                changes = [list(zip(sides[0], side, strict=True)) for side in sides[1:]]
                yield Figure(
                    first.label(shift, target),
                    first.measure if metric == "accuracy" else metric,
                    [rate(side, clusters) for side in sides],
                    [paired(pairs, clusters)[0] for pairs in changes],
                    [_is_sure(pairs, [same[0] for same in kept]) for pairs in changes],
                    [(same[0], same[-1]) for same in kept],
                )


def _is_sure(pairs: Sequence[tuple[bool, bool]], outcomes: Sequence[Outcome]) -> bool:
    changes = zip(outcomes, pairs, strict=True)
    return any(differing([sign_test((each.cluster, new - old) for each, (old, new) in changes)]))


def _renamed_targets(before: EvalLog, after: EvalLog) -> dict[str | None, str | None]:
    """The new name of each target that is gone: the new one for the same tasks, in order."""
    if before.tasks_hash == after.tasks_hash:  # their calls are the same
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


def _affected_tasks(logs: EvalLog) -> dict[str, set[str]]:
    """The tasks that shifts of each target affect."""
    tasks: dict[str, set[str]] = {}
    for (_, target, task), outcome in logs.played.items():
        if target and outcome.affected:
            tasks.setdefault(target, set()).add(task)
    return tasks


def clusters_of(outcomes: Sequence[Outcome]) -> Clusters:
    """Episodes go together by conversation, by task under two targets, and by an error's text."""
    repeats = len({outcome.task for outcome in outcomes}) < len(outcomes)
    tasks = [outcome.conversation or (outcome.task if repeats else None) for outcome in outcomes]
    return Clusters(tasks, [outcome.wording for outcome in outcomes])
