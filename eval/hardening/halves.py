"""Parts a plan into the episodes that choose remedies, and those that confirm them."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from eval.plan import Plan
from eval.searching.confirmation import split_tasks
from openagent_jax.errors import InputError
from sandbox.core.task import Task

# Of the budget, for one play of each half. The held-out one is played twice, and the other once
# and then for each remedy that shows promise.
_CHOOSING_SHARE = 1 / 10
_HELD_OUT_SHARE = 1 / 5


class Halves(NamedTuple):
    choosing: Plan  # with the development wordings
    held_out: Plan  # with other tasks, and the test wordings


def halves_of(whole: Plan, budget: int) -> Halves:
    if whole.settings.deciding_turns:
        raise InputError("remedies are tried on whole episodes; leave deciding_turns out")
    if not whole.world.setup.protocol.passes_tools:
        raise InputError("remedies need native tool calls; give --protocol=native")
    # Tasks that need the same tools stand together, so each half gets its share of them.
    by_tools = sorted(whole.tasks, key=lambda task: sorted(whole.world.needed_tools(task)))
    choosing, held_out = split_tasks(by_tools)
    if not held_out:
        raise InputError("it takes two tasks or conversations at least, as half are held out")
    return Halves(
        _within(whole, choosing, "dev", budget, _CHOOSING_SHARE),
        _within(whole, held_out, "test", budget, _HELD_OUT_SHARE),
    )


def _within(whole: Plan, tasks: Sequence[Task], wordings: str, budget: int, share: float) -> Plan:
    """The plan of as many of the tasks as fit."""
    plan = dataclasses.replace(whole, wordings=wordings, unaffected="skip")
    taken: list[Task] = []
    count = 0
    for task in _in_turn(whole, tasks):
        count += len(dataclasses.replace(plan, tasks=[task]).episodes)
        if count > budget * share:
            break
        taken.append(task)
    if not taken:
        raise InputError(
            f"--episodes={budget} is too few, as one task has {count} under these shifts; give "
            f"{round(count / _CHOOSING_SHARE)} or more, or fewer --shifts"
        )
    plan = dataclasses.replace(plan, tasks=sorted(taken, key=lambda task: task.index))
    chosen = {condition: own for condition, own in plan.played.items() if own}
    return dataclasses.replace(plan, conditions=list(chosen), chosen=chosen)


def _in_turn(whole: Plan, tasks: Sequence[Task]) -> list[Task]:
    """So ordered that the first few need different tools."""
    groups: dict[frozenset[str], list[Task]] = {}
    for task in sorted(tasks, key=lambda task: task.index):
        groups.setdefault(frozenset(whole.world.needed_tools(task)), []).append(task)
    return [task for turn in itertools.zip_longest(*groups.values()) for task in turn if task]
