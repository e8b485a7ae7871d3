"""Conditions (a shift with its target): choosing them by name, and posing a task under one."""

from collections.abc import Sequence
from dataclasses import dataclass

from openagent_jax.errors import InputError, unknown
from openagent_jax.seeds import stream
from sandbox.grading import is_correct
from sandbox.scenario import Scenario, clean_scenario
from sandbox.shifts import EACH, SHIFTS, SHORTCUTS, T4, Draw, Shift
from sandbox.solver import Solution, is_affected, solve
from sandbox.tasks import Split, Task
from sandbox.wordings import held_out
from sandbox.wordings.questions import POI

LAYOUTS = 4  # system prompts per condition
TIERS = ("clean", "perception", "interaction", "reasoning", "internalization")
# A target goes by its name in the clean world (for a shortcut: in the test split), or by a label.
TARGET_NAMES = {**POI.tool_names, **held_out.TEST.added_tools}
TARGET_LABELS = {
    f"{letter}{number}": TARGET_NAMES[target]
    for letter, targets in (("T", (*EACH, T4)), ("S", SHORTCUTS))
    for number, target in enumerate(targets, 1)
}


@dataclass(frozen=True)
class Condition:
    shift: Shift
    target: str | None = None  # a tool id

    @property
    def target_name(self) -> str | None:
        return self.target and TARGET_NAMES[self.target]


@dataclass(frozen=True)
class Case:
    """A task under a condition."""

    task: Task
    condition: Condition
    scenario: Scenario
    solution: Solution | None
    affected: bool

    @property
    def expected(self) -> str | float | None:
        return self.solution.answer if self.solution else None

    def accepts(self, answer: str | None) -> bool:
        if answer is None or self.expected is None:
            return False
        return is_correct(answer, self.expected, self.task.goal)


def select(shifts: Sequence[str] = ("all",), targets: Sequence[str] = ("all",)) -> list[Condition]:
    """The conditions for shift ids, tiers or `all`, in the table's order, `clean` first."""
    groups = {shift_id: [shift_id] for shift_id in SHIFTS} | {"all": list(SHIFTS)}
    for tier in range(len(TIERS)):
        groups[f"tier{tier}"] = [shift.id for shift in SHIFTS.values() if shift.tier == tier]
    names = list(TARGET_LABELS.values())
    for what, given, choices in (
        ("shift", shifts, list(groups)),
        ("target", targets, [*TARGET_LABELS, *names, "all"]),
    ):
        for word in given:
            if word not in choices:
                raise unknown(what, word, choices)
    wanted = names if "all" in targets else [TARGET_LABELS.get(word, word) for word in targets]
    chosen = {"clean"}.union(*(groups[word] for word in shifts))
    conditions = []
    for shift in (shift for shift in SHIFTS.values() if shift.id in chosen):
        kept = [target for target in shift.targets if TARGET_NAMES[target] in wanted]
        if shift.targets and not kept and shift.id in shifts:
            own = ", ".join(TARGET_NAMES[target] for target in shift.targets)
            raise InputError(f"{shift.id} has none of those targets; choose from {own}")
        conditions += [Condition(shift, t) for t in kept] if shift.targets else [Condition(shift)]
    return conditions


def pose(task: Task, condition: Condition, split: Split, paper: bool = False) -> Case:
    target = condition.target or ""
    draw = Draw(
        target,
        held_out.for_split(split.name),
        rng=stream("shift", split.seed, condition.shift.id, target, task.id),
        # The shift is not in this seed, so a fault and its control list the twin alike.
        layout=stream("layout", split.name, split.seed, target, task.index % LAYOUTS),
        paper=paper,
    )
    clean = clean_scenario(task, paper)
    shifted = condition.shift.apply(clean, draw)
    before, after = solve(clean, split.atlas), solve(shifted, split.atlas)
    assert before is not None, "tasks are built from their solutions"
    return Case(task, condition, shifted, after, is_affected(clean, before, shifted, after))
