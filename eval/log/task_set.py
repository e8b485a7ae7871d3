"""What two evaluations must share to be paired."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sandbox.core.task import Task
from sandbox.core.world import World
from sandbox.worlds.registry import PROGRAM


def tasks_hash(world: World, tasks: Sequence[Task]) -> str:
    content = world.tasks_fingerprint or world.fingerprint
    return _hash([content, *((task.id, task.question) for task in tasks)])


def questions_hash(world: World, tasks: Sequence[Task]) -> str:
    """A hash of the tasks apart from their tools."""
    return _hash([(task.id, world.statement(task)) for task in tasks])


def _hash(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class TaskSet:
    tasks: int
    split: str
    seed: int
    paper: bool
    deciding_turns: bool
    world: str | None  # a hash of the tasks; None for the sandbox's, which follow from the rest
    questions: str = ""  # the same, apart from their tools

    @classmethod
    def of(
        cls, settings: Mapping[str, Any], tasks: int, tasks_hash: str, questions: str
    ) -> "TaskSet":
        name = settings.get("world", "poi")
        deciding_turns = settings.get("deciding_turns", False)
        rest = (settings["split"], settings["seed"], settings["paper"], deciding_turns)
        if name == PROGRAM:  # a task's id is a hash of its words, so those that both have pair
            return cls(0, *rest, PROGRAM)
        return cls(tasks, *rest, None if name == "poi" else tasks_hash, questions)

    def differences(self, other: "TaskSet") -> list[str]:
        names = ["tasks", "split", "seed", "paper"]
        if not (self.questions and self.questions == other.questions):
            names.append("world")
        return [name for name in names if getattr(self, name) != getattr(other, name)]
