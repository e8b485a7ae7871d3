"""Conditions, each a shift with its target, and choosing them by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from openagent_jax.errors import InputError, unknown
from sandbox.core.shift import A_VALUE, CALL_KEY, OWN_TIER, STATE, Shift
from sandbox.core.world import World
from sandbox.shifts import own_shifts, pairs
from sandbox.shifts.catalogue import SHIFTS
from sandbox.shifts.omissions import needed_value


@dataclass(frozen=True)
class Condition:
    shift: Shift
    target: str | None = None  # a tool id. Where tools vary, None stands for each task's own
    target_name: str | None = None


class Selection(NamedTuple):
    conditions: list[Condition]
    not_applicable: dict[str, str]  # the reasons, by shift


def find_shift(shift_id: str) -> Shift:
    """The shift that stored results name, for its title, its sentence and its advice."""
    if "+" in shift_id:
        return pairs.pair(shift_id)
    return SHIFTS.get(shift_id) or own_shifts.users_shift(shift_id)


def obstacle(world: World, shift: Shift) -> str | None:
    """Why a shift does not apply in a world, if it does not."""
    protocol = world.setup.protocol
    for part in shift.parts:
        if reason := obstacle(world, part):
            return reason
    if shift.needs == CALL_KEY and not protocol.has_call_key:
        return f"the {protocol.name} protocol has a fixed form of call"
    if shift.needs == STATE and not world.goes_on:
        return f"it needs {STATE}"
    if shift.targets and not world.targets(shift):
        return f"no tool that the tasks use {shift.targets.described}"
    if shift.needs == A_VALUE and shift.id not in world.own_shifts:
        if not any(needed_value(world.clean(task), world.example(task)) for task in world.tasks):
            return f"it needs {A_VALUE}"
    if shift.is_worlds and shift.id not in world.own_shifts:
        return f"it needs to know {shift.needs}"
    return None


def select(
    world: World,
    shifts: Sequence[str] = ("all",),
    targets: Sequence[str] = ("all",),
    needs_targets: bool = True,
) -> Selection:
    """The conditions for shift ids, tiers, `all`, pairs or functions, in the table's order.

    With `needs_targets`, a shift that is named by its id must have one of the targets.
    """
    chosen = named_shifts(shifts, world.setup.our_shifts)
    wanted = _named_targets(world, targets)
    selection = Selection([], {})
    for shift in chosen:
        if reason := obstacle(world, shift):
            if shift.needs != STATE or shift.id in shifts:  # few worlds have a use for all five
                selection.not_applicable[shift.id] = reason
        elif not shift.targeted or (world.tools_vary and "all" in targets):
            selection.conditions.append(Condition(shift))
        else:
            names = world.targets(shift)
            kept = [Condition(shift, *pair) for pair in names.items() if pair[1] in wanted]
            if not kept and shift.id in shifts and needs_targets:
                listed = ", ".join(names.values())
                raise InputError(f"{shift.id} has none of those targets; choose from {listed}")
            selection.conditions.extend(kept)
    return selection


def named_shifts(words: Sequence[str], with_ours: bool = True) -> list[Shift]:
    """The shifts that the words stand for, the clean one first."""
    usual = [shift for shift in SHIFTS.values() if with_ours or not shift.ours]
    groups = {name: [shift] for name, shift in SHIFTS.items()}
    groups["all"] = usual
    for tier in range(OWN_TIER):
        groups[f"tier{tier}"] = [shift for shift in usual if shift.tier == tier]
    chosen = {"clean"}
    users: dict[str, Shift] = {}
    for word in dict.fromkeys(words):
        if ".py:" in word:
            shift = own_shifts.own_shift(word)
            # Users write faults with state for their own services, which then stand in for ours.
            is_taken = shift.id in SHIFTS and SHIFTS[shift.id].needs != STATE
            if is_taken or shift.id in users:
                raise InputError(f"there is a shift called {shift.id} already; rename yours")
            users[shift.id] = shift
        elif "+" in word:
            shift = pairs.pair(word)
            users[shift.id] = shift
        elif word in groups:
            chosen.update(shift.id for shift in groups[word])
        else:
            raise unknown("shift", word, groups)
    chosen -= users.keys()
    return [*(shift for shift in SHIFTS.values() if shift.id in chosen), *users.values()]


def _named_targets(world: World, words: Sequence[str]) -> set[str]:
    """The names of the targets that the words stand for, which may be labels or `all`."""
    targeted = [shift for shift in SHIFTS.values() if shift.targeted]
    names = [name for shift in targeted for name in world.targets(shift).values()]
    choices = [*world.labels, *names, "all"]
    for word in words:
        if word in choices:
            continue
        if any(word in world.clean(task).names for task in world.tasks):
            raise InputError(
                f"{word} is listed, but no task uses it, so a change to it would show nothing; "
                f"choose from {', '.join(dict.fromkeys(names))}"
            )
        raise unknown("target", word, choices)
    if "all" in words:
        return set(names)
    return {world.labels.get(word, word) for word in words}
