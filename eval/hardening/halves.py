"""Parts a plan into the episodes that choose remedies, and those that confirm them."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from eval.plan import Plan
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
    choosing, held_out = _parted(whole)
    if not held_out:
        raise InputError("it takes two tasks or conversations at least, as half are held out")
    return Halves(
        _within(whole, choosing, "dev", budget, _CHOOSING_SHARE),
        _within(whole, held_out, "test", budget, _HELD_OUT_SHARE),
    )


def _parted(whole: Plan) -> tuple[list[Task], list[Task]]:
    """Each half gets its share of the tasks that need the same tools. A conversation stays whole.

    It gets them in a row, since tasks take a shift's variants in turn.
    """
    conversations: dict[str, list[Task]] = {}
    for task in whole.tasks:
        conversations.setdefault(task.cluster or task.id, []).append(task)
    groups: dict[tuple[str, ...], list[list[Task]]] = {}
    for tasks in conversations.values():
        groups.setdefault(tuple(sorted(whole.world.needed_tools(tasks[0]))), []).append(tasks)
    first: list[list[Task]] = []
    second: list[list[Task]] = []
    for _, group in sorted(groups.items(), key=lambda each: each[0]):
        takes_odd_one = len(first) <= len(second)
        middle = (len(group) + takes_odd_one) // 2
        first += group[:middle]
        second += group[middle:]
    return list(itertools.chain(*first)), list(itertools.chain(*second))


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
