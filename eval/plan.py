"""The episodes that an evaluation has to play."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eval.journal import Key
from openagent_jax.errors import InputError
from openagent_jax.settings import EvalSettings
from sandbox.core.task import Task
from sandbox.core.world import World
from sandbox.shifts.cases import pose
from sandbox.shifts.conditions import Condition, select


class PlannedEpisode(NamedTuple):
    condition: Condition
    task: Task

    @property
    def key(self) -> Key:
        return self.condition.shift.id, self.condition.target_name, self.task.id


@dataclass(frozen=True)
class EvaluationPlan:
    world: World
    conditions: Sequence[Condition]  # the clean one first
    not_applicable: dict[str, str]  # the reasons, by shift
    tasks: Sequence[Task]
    affected_only: bool = False

    @functools.cached_property
    def jobs(self) -> dict[Key, PlannedEpisode]:
        """The episodes, in the order in which they are stored."""
        jobs = []
        for condition in self.conditions:
            only_affected = self.affected_only and condition.shift.id != "clean"
            for task in self.tasks:
                if not only_affected or pose(self.world, task, condition).affected:
                    jobs.append(PlannedEpisode(condition, task))
        return {job.key: job for job in jobs}

    @property
    def size(self) -> str:
        """How many episodes it has, in words."""
        conditions = len(self.conditions)
        tasks = len(self.tasks)
        episodes = len(self.jobs)
        if episodes == conditions * tasks:
            return f"{conditions} conditions x {tasks} tasks = {episodes} episodes"
        return f"{conditions} conditions on the affected ones of {tasks} tasks: {episodes} episodes"


def plan_evaluation(world: World, settings: EvalSettings) -> EvaluationPlan:
    """This is cheap, so it also serves as a check of the settings."""
    size = len(world.tasks)
    count = size if settings.tasks == "all" else settings.tasks
    if count > size and world.generated:  # for others, a model's suggestion is only a limit
        raise InputError(f"the {settings.split} split has {size} tasks, not {count}; ask for 'all'")
    if settings.judge.model and not settings.judge.endpoint:
        raise InputError("a judge needs a server; give --set=judge.endpoint=URL")
    conditions, not_applicable = select(world, settings.shifts, settings.targets)
    return EvaluationPlan(
        world, conditions, not_applicable, world.tasks[:count], settings.affected_only
    )
