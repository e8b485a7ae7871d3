"""An evaluation's scores, and `results.json`, in which they are stored.

Fields have the file's keys, in its order. Those with a default are lacking in older files.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from eval.scoring.intervals import Estimate
from openagent_jax.console import printable
from openagent_jax.errors import InputError
from openagent_jax.folders import FORMAT, read_versioned
from sandbox.worlds.registry import PROGRAM, target_labels

RESULTS = "results.json"
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True, repr=False)
class ConditionResult:
    """The scores under one shift and target. Rates are fractions, and None where undefined."""

    shift: str
    target: str | None
    tier: int
    seen_in_training: bool | None
    tasks: int
    affected: int
    unsolvable: int
    met_fault: int
    errors: int
    copied: int = 0  # unaffected tasks, for which the clean episode is counted
    not_reached: int = 0  # tasks that an agent program did not get to
    exit_status: int | None = None  # of an agent program
    endings: Mapping[str, int]
    failures: Mapping[str, int] = field(default_factory=dict)
    failures_caused: Mapping[str, int] = field(default_factory=dict)
    clean_accuracy_affected: float | None = None
    free_text: int = 0
    unsure: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    accuracy: float | None
    accuracy_affected: float | None
    accuracy_without_arithmetic: float | None
    delta_points: float | None
    delta_relative: float | None
    tool_error_rate: float | None
    exploration_score: float | None
    chain_length: float | None
    refusal_rate: float | None
    false_refusal_rate: float | None
    false_refusal_rate_affected: float | None
    old_tool_share: float | None
    new_tool_share: float | None
    intervals: Mapping[str, Sequence[float] | None]

    @property
    def played(self) -> int:
        """The episodes that have a line in `episodes.jsonl`."""
        return self.tasks - self.copied

    def estimate(self, metric: str) -> Estimate | None:
        """A metric's value, with the ends of its interval."""
        interval = self.intervals[metric]
        return Estimate(getattr(self, metric), *interval) if interval else None

    def __repr__(self) -> str:
        names = ("shift", "target", "tasks", "affected", "accuracy", "refusal_rate")
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"ConditionResult({shown}, ...)"


@dataclass(frozen=True)
class TaskSet:
    """What two evaluations must share to be paired."""

    tasks: int
    split: str
    seed: int
    paper: bool
    world: str | None  # a hash of the tasks; None for the sandbox's, which follow from the rest
    questions: str = ""  # the same, apart from their tools

    @classmethod
    def of(
        cls, settings: Mapping[str, Any], tasks: int, tasks_hash: str, questions: str
    ) -> "TaskSet":
        name = settings.get("world", "poi")
        rest = (settings["split"], settings["seed"], settings["paper"])
        if name == PROGRAM:  # a task's id is a hash of its words, so those that both have pair
            return cls(0, *rest, PROGRAM)
        return cls(tasks, *rest, None if name == "poi" else tasks_hash, questions)

    def differences(self, other: "TaskSet") -> list[str]:
        names = ["tasks", "split", "seed", "paper"]
        if not (self.questions and self.questions == other.questions):
            names.append("world")
        return [name for name in names if getattr(self, name) != getattr(other, name)]


@dataclass(frozen=True, kw_only=True)
class Scores:
    format: int = FORMAT
    version: str
    agent: Mapping[str, Any]
    settings: Mapping[str, Any]
    measure: str = "accuracy"  # or, for a log, agreement
    free_text_counts_as: str = ""
    notes: Sequence[str] = ()
    not_applicable: Mapping[str, str] = field(default_factory=dict)
    tasks: int
    tasks_hash: str = ""
    questions_hash: str = ""  # of the tasks apart from their tools
    tasks_in_split: int
    left_out: Sequence[str] = ()  # the ids of a program's conversations that are no tasks
    scope: str = ""  # what a reader must know of how these episodes were chosen
    command: str = ""  # that repeats the evaluation
    checks: Mapping[str, str] = field(default_factory=dict)  # their names, by task
    conditions: Sequence[ConditionResult]  # the clean one first

    @property
    def world(self) -> str:
        return self.settings.get("world", "poi")

    @property
    def lost(self) -> int:
        """The episodes that were lost to errors."""
        return sum(condition.errors for condition in self.conditions)

    @property
    def task_set(self) -> TaskSet:
        return TaskSet.of(self.settings, self.tasks, self.tasks_hash, self.questions_hash)

    @property
    def labels(self) -> dict[str, str]:
        """The short labels of the world's targets, by their names."""
        return {name: label for label, name in target_labels(self.world).items()}

    def label(self, shift: str, target: str | None) -> str:
        """A condition's name in tables and messages."""
        if target is None:
            return printable(shift)
        return printable(f"{shift} {self.labels.get(target, target)}")


def from_json(kind: type[T], stored: Mapping[str, Any]) -> T:
    """A dataclass from those keys that it has fields for."""
    names = {each.name for each in dataclasses.fields(kind)}  # type: ignore[arg-type]
    return kind(**{key: value for key, value in stored.items() if key in names})


def read_scores(folder: Path) -> Scores:
    stored = read_versioned(folder / RESULTS)
    try:
        conditions = [from_json(ConditionResult, each) for each in stored["conditions"]]
        return from_json(Scores, {**stored, "conditions": conditions})
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder / RESULTS} is damaged: {error}") from error
