"""Conditions (a shift with its target): choosing them by name, and posing a task under one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from openagent_jax.errors import InputError, unknown
from openagent_jax.seeds import stream
from sandbox.core.scenario import Scenario
from sandbox.core.solver import Solution, is_affected
from sandbox.core.tool import Tool
from sandbox.core.world import World
from sandbox.shifts.catalogue import SHIFTS, Draw, Shift
from sandbox.shifts.own_shifts import own_shift
from sandbox.worlds.poi.tasks import Task

LAYOUTS = 4  # system prompts per condition
TIERS = ("clean", "perception", "interaction", "reasoning", "internalization", "your own")


@dataclass(frozen=True)
class Condition:
    shift: Shift
    target: str | None = None  # a tool id. In logs, None stands for each task's own tool
    target_name: str | None = None


@dataclass(frozen=True)
class Case:
    """A task under a condition."""

    task: Task
    condition: Condition
    scenario: Scenario
    solution: Solution | None
    affected: bool
    target: str | None = None  # the tool that was shifted
    clean_tools: tuple[Tool, ...] = ()
    clean_plan: tuple[Tool, ...] = ()

    @property
    def expected(self) -> Any:
        return self.solution.answer if self.solution else None


class Selection(NamedTuple):
    conditions: list[Condition]
    not_applicable: dict[str, str]  # the reasons, by shift


def _shifts(words: Sequence[str], paper: bool) -> list[Shift]:
    usual = [shift for shift in SHIFTS.values() if not (paper and shift.ours)]
    groups = {name: [shift] for name, shift in SHIFTS.items()} | {"all": usual}
    groups |= {f"tier{n}": [shift for shift in usual if shift.tier == n] for n in range(5)}
    chosen, own = {"clean"}, dict[str, Shift]()
    for word in dict.fromkeys(words):
        if ".py:" in word:
            shift = own_shift(word)
            if shift.id in SHIFTS or own.setdefault(shift.id, shift) is not shift:
                raise InputError(f"there is a shift called {shift.id} already; rename yours")
        elif word in groups:
            chosen.update(shift.id for shift in groups[word])
        else:
            raise unknown("shift", word, groups)
    return [*(shift for shift in SHIFTS.values() if shift.id in chosen), *own.values()]


def select(
    world: World, shifts: Sequence[str] = ("all",), targets: Sequence[str] = ("all",)
) -> Selection:
    """The conditions for shift ids, tiers, `all` or functions, in the table's order."""
    chosen = _shifts(shifts, world.setup.paper)
    names = [world.target_name(t) for s in SHIFTS.values() if s.targets for t in world.targets(s)]
    for word in targets:
        if word not in (choices := [*world.labels, *names, "all"]):
            raise unknown("target", word, choices)
    wanted = names if "all" in targets else [world.labels.get(word, word) for word in targets]
    found = Selection([], {})
    for shift in chosen:
        if reason := world.obstacle(shift):
            found.not_applicable[shift.id] = reason
        elif not shift.targets or (world.recorded and "all" in targets):
            found.conditions.append(Condition(shift))
        else:
            own = [Condition(shift, t, world.target_name(t)) for t in world.targets(shift)]
            kept = [condition for condition in own if condition.target_name in wanted]
            if not kept and shift.id in shifts:
                listed = ", ".join(str(condition.target_name) for condition in own)
                raise InputError(f"{shift.id} has none of those targets; choose from {listed}")
            found.conditions.extend(kept)
    return found


def pose(world: World, task: Task, condition: Condition, layout: int | None = None) -> Case:
    shift, setup, clean = condition.shift, world.setup, world.clean(task)
    before = world.solve(task, clean)
    assert before is not None, "tasks are built from their solutions"

    def targets(other: Shift) -> Sequence[str]:
        """Those that the task needs, if it needs any."""
        if world.obstacle(other) or not other.targets:
            return [] if world.obstacle(other) else [""]
        needed = [t for t in world.targets(other) if any(tool.id == t for tool in before.plan)]
        return needed if needed or world.recorded else world.targets(other)

    target = condition.target or (next(iter(targets(shift)), "") if shift.targets else "")
    layout = task.index % LAYOUTS if layout is None else layout
    draw = Draw(
        target,
        world.words,
        rng=stream("shift", setup.seed, shift.id, target, task.id),
        # The shift is not in this seed, so a fault and its control list the twin alike.
        layout=stream("layout", setup.split, setup.seed, target, layout),
        paper=setup.paper,
        targets=targets,
    )
    if task.goal is None and shift.needs:
        shifted = replace(clean, question=task.wordings.get(shift.id, task.question))
    elif world.recorded and shift.targets and all(tool.id != target for tool in clean.tools):
        shifted = clean  # each logged conversation has tools of its own
    else:
        shifted = shift.apply(clean, draw)
    if world.recorded and not clean.has_replies and shift.id == "format_shift":
        shifted = clean
    after = world.solve(task, shifted)
    affected = is_affected(clean, before, shifted, after)
    return Case(task, condition, shifted, after, affected, target or None, clean.tools, before.plan)
