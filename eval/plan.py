"""The episodes that an evaluation has to play."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from eval import costs, deciding
from eval.log.outcome import Key
from openagent_jax.errors import InputError
from openagent_jax.settings import JudgeSettings, TiersSettings
from sandbox.core.conversation import Conversation
from sandbox.core.episode import Episode
from sandbox.core.task import Task
from sandbox.core.world import World
from sandbox.shifts.cases import Case, make_case
from sandbox.shifts.conditions import Condition, select

_ESTIMATED = 300  # episodes, from which the usage of all is scaled up
_CASES_KEPT = 10_000  # a larger plan makes its later cases again, in place of holding them all


class PlannedEpisode(NamedTuple):
    condition: Condition
    task: Task

    @property
    def key(self) -> Key:
        return self.condition.shift.id, self.condition.target_name, self.task.id


def repeated(task: Task, number: int) -> Task:
    """The same task under another id, which gets other wordings and counts for itself."""
    return replace(task, id=f"{task.id}/{number}", index=task.index + number)


def first_and_repeat(task_id: str) -> tuple[str, int]:
    """A program's task's own id, and which repeat of it this is, or 0."""
    first, _, number = task_id.partition("/")
    return first, int(number or 0)


@dataclass(frozen=True)
class Plan:
    world: World
    settings: TiersSettings
    conditions: Sequence[Condition]  # the clean one first
    tasks: Sequence[Task]
    not_applicable: Mapping[str, str] = field(default_factory=dict)  # the reasons, by shift
    # What becomes of a task that a shift does not affect: it is played all the same, its clean
    # episode is counted in its place, or it is left out.
    unaffected: Literal["play", "copy", "skip"] = "play"
    chosen: Mapping[Condition, Sequence[Task]] | None = None  # in place of all that are affected
    repeats: Sequence[PlannedEpisode] = ()  # beside those
    wordings: str = ""  # the split that they are from, if not the world's own
    _cases: dict[Key, Case] = field(default_factory=dict, init=False)

    def case(self, condition: Condition, task: Task) -> Case:
        """The task as the condition changes it."""
        key = PlannedEpisode(condition, task).key
        case = self._cases.get(key) or make_case(self.world, task, condition, split=self.wordings)
        if len(self._cases) < _CASES_KEPT:
            self._cases[key] = case
        return case

    def affects(self, condition: Condition, task: Task) -> bool:
        """A generated world's shifts may open other routes. Elsewhere, the target must be used."""
        if condition.target and not self.world.generated:
            if task.id not in self._tasks_by_tool.get(condition.target, ()):
                return False
        case = self.case(condition, task)
        if self.settings.deciding_turns:
            return case.affected and deciding.has_deciding_turn(case)
        return case.affected

    def begin(self, case: Case) -> Episode:
        """Its episode, as far as the agent's first turn."""
        if self.settings.deciding_turns:
            return deciding.begin(self.world, case, self._demonstrations[case.task.index])
        return self.world.begin(case.task, case.scenario, self.settings.max_turns)

    @functools.cached_property
    def _demonstrations(self) -> Sequence[Conversation]:
        return self.world.demonstrations()

    @functools.cached_property
    def episodes(self) -> dict[Key, PlannedEpisode]:
        """In the order in which they are stored."""
        planned: list[PlannedEpisode] = []
        for condition in self.conditions:
            planned.extend(PlannedEpisode(condition, task) for task in self.played[condition])
            planned.extend(each for each in self.repeats if each.condition == condition)
        return {each.key: each for each in planned}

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
        if condition.target and not self.world.generated:
            tasks = list(self._tasks_by_tool.get(condition.target, {}).values())
        return [task for task in tasks if self.affects(condition, task)]

    @functools.cached_property
    def _tasks_by_tool(self) -> dict[str, dict[str, Task]]:
        """The tasks that need each tool, so that no shift is tried on all tasks for all tools."""
        by_tool: dict[str, dict[str, Task]] = {}
        for task in self.tasks:
            for tool_id in self.world.needed_tools(task):
                by_tool.setdefault(tool_id, {})[task.id] = task
        return by_tool

    def usage(self) -> costs.Usage:
        """An estimate of what a model has to read and write."""
        planned = list(self.episodes.values())
        sample = planned[:: math.ceil(len(planned) / _ESTIMATED)]
        cases = [self.case(*each) for each in sample]
        if self.settings.deciding_turns:
            usages = list(map(costs.of_deciding_turn, cases))
        else:
            usages = [costs.of_case(case, self.world.recorded) for case in cases]
        return costs.total(usages).times(len(planned) / len(sample))

    @property
    def size(self) -> str:
        """How many episodes it has, in words."""
        conditions = len(self.conditions)
        tasks = len(self.tasks)
        episodes = len(self.episodes)
        count = f"{episodes} {'deciding turns' if self.settings.deciding_turns else 'episodes'}"
        if episodes == conditions * tasks:
            return f"{conditions} conditions x {tasks} tasks = {count}"
        return f"{conditions} conditions on the affected ones of {tasks} tasks: {count}"


def check_judge(settings: JudgeSettings) -> None:
    if settings.is_named and not settings.endpoint:
        raise InputError("a judge needs a server; give --set=judge.endpoint=URL")


def plan_evaluation(world: World, settings: TiersSettings) -> Plan:
    """This is cheap, so it also serves as a check of the settings."""
    size = len(world.tasks)
    count = size if settings.tasks == "all" else settings.tasks
    if count > size and world.generated:  # for others, a model's suggestion is only a limit
        raise InputError(f"the {settings.split} split has {size} tasks, not {count}; ask for 'all'")
    check_judge(settings.judge)
    conditions, not_applicable = select(world, settings.shifts, settings.targets)
    tasks = world.tasks[:count]
    if settings.deciding_turns:
        return _of_deciding_turns(Plan(world, settings, conditions, tasks, not_applicable, "skip"))
    if settings.affected_only:
        return Plan(world, settings, conditions, tasks, not_applicable, "skip")
    unaffected = settings.unaffected
    if unaffected == "auto":  # the paper's figures are over all tasks, each of them played
        unaffected = "play" if world.generated else "copy"
    return Plan(world, settings, conditions, tasks, not_applicable, unaffected)


def _of_deciding_turns(plan: Plan) -> Plan:
    """Leaves out the conditions under which there is nothing to decide."""
    if reason := deciding.obstacle(plan.world):
        raise InputError(
            f"{plan.world.name} has no deciding turns, as {reason}; leave deciding_turns out"
        )
    chosen = {condition: tasks for condition, tasks in plan.played.items() if tasks}
    kept = {condition.shift for condition in chosen}
    empty = (each.shift.id for each in plan.conditions if each.shift not in kept)
    reasons = {**plan.not_applicable, **dict.fromkeys(empty, "no task meets a fault")}
    return replace(plan, conditions=list(chosen), not_applicable=reasons, chosen=chosen)
