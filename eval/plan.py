"""The episodes that an evaluation has to play."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from eval import costs
from eval.journal import Key
from openagent_jax.errors import InputError
from openagent_jax.settings import EvalSettings
from sandbox.core.task import Task
from sandbox.core.world import World
from sandbox.shifts.cases import make_case
from sandbox.shifts.conditions import Condition, select

_ESTIMATED = 300  # episodes, from which the usage of all is scaled up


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
    # What becomes of a task that a shift does not affect: it is played all the same, its clean
    # episode is counted in its place, or it is left out.
    unaffected: Literal["play", "copy", "skip"] = "play"
    chosen: Mapping[Condition, Sequence[Task]] | None = None  # in place of all that are affected

    @functools.cached_property
    def jobs(self) -> dict[Key, PlannedEpisode]:
        """The episodes, in the order in which they are stored."""
        jobs: list[PlannedEpisode] = []
        for condition in self.conditions:
            jobs.extend(PlannedEpisode(condition, task) for task in self.played[condition])
        return {job.key: job for job in jobs}

    @functools.cached_property
    def played(self) -> Mapping[Condition, Sequence[Task]]:
        """The tasks that are played under each condition."""
        if self.chosen is not None:
            return self.chosen
        return {condition: self._played_under(condition) for condition in self.conditions}

    def _played_under(self, condition: Condition) -> Sequence[Task]:
        is_unknown = self.unaffected == "copy" and condition.shift.is_users
        if self.unaffected == "play" or condition.shift.id == "clean" or is_unknown:
            return self.tasks
        tasks = self.tasks
        if condition.target and not self.world.generated:  # whose shifts may open other routes
            tasks = self._tasks_by_tool.get(condition.target, ())
        return [task for task in tasks if make_case(self.world, task, condition).affected]

    @functools.cached_property
    def _tasks_by_tool(self) -> dict[str, list[Task]]:
        """The tasks that need each tool, so that no shift is tried on all tasks for all tools."""
        by_tool: dict[str, list[Task]] = {}
        for task in self.tasks:
            for tool_id in self.world.needed_tools(task):
                by_tool.setdefault(tool_id, []).append(task)
        return by_tool

    def usage(self) -> costs.Usage:
        """An estimate of what a model has to read and write."""
        jobs = list(self.jobs.values())
        sample = jobs[:: math.ceil(len(jobs) / _ESTIMATED)]
        cases = (make_case(self.world, task, condition) for condition, task in sample)
        sampled = costs.total(costs.of_case(case, self.world.recorded) for case in cases)
        return sampled.times(len(jobs) / len(sample))

    @property
    def size(self) -> str:
        """How many episodes it has, in words."""
        conditions = len(self.conditions)
        tasks = len(self.tasks)
        episodes = len(self.jobs)
        if episodes == conditions * tasks:
            return f"{conditions} conditions x {tasks} tasks = {episodes} episodes"
        return f"{conditions} conditions on the affected ones of {tasks} tasks: {episodes} episodes"


def check_judge(settings: EvalSettings) -> None:
    if settings.judge.model and not settings.judge.endpoint:
        raise InputError("a judge needs a server; give --set=judge.endpoint=URL")


def plan_evaluation(world: World, settings: EvalSettings) -> EvaluationPlan:
    """This is cheap, so it also serves as a check of the settings."""
    size = len(world.tasks)
    count = size if settings.tasks == "all" else settings.tasks
    if count > size and world.generated:  # for others, a model's suggestion is only a limit
        raise InputError(f"the {settings.split} split has {size} tasks, not {count}; ask for 'all'")
    check_judge(settings)
    conditions, not_applicable = select(world, settings.shifts, settings.targets)
    tasks = world.tasks[:count]
    if settings.affected_only:
        return EvaluationPlan(world, conditions, not_applicable, tasks, "skip")
    unaffected = settings.unaffected
    if unaffected == "auto":  # the paper's figures are over all tasks, each of them played
        unaffected = "play" if world.generated else "copy"
    return EvaluationPlan(world, conditions, not_applicable, tasks, unaffected)
