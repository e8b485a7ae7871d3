"""Perturbs a share of some conversations, in groups that share one list of tools."""

import functools
import itertools
import json
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sandbox.core.conversation import Conversation
from sandbox.paft.lessons import in_drawn_order

Group = list[Conversation]
# One draw of an operator: what it does to a conversation, or None where it does not fit.
Change = Callable[[Conversation], Conversation | None]
# Makes that draw for a group, given the group's first conversation.
DrawChange = Callable[[Conversation, random.Random], Change]
_SEARCHED = 1024  # conversations, for the rest of a group


class Branching(NamedTuple):
    """How an operator makes a group of up to so many rows out of fewer conversations."""

    conversations_for: Callable[[int], int]
    branch: Callable[[Group, int, random.Random], Group]


class ChosenOperator(NamedTuple):
    draw: DrawChange
    share: float
    needs_calls: bool
    branching: Branching | None = None  # if it has that, it makes its groups itself


def is_fit(conversation: Conversation) -> bool:
    """Whether it has calls, all to listed tools, and has not been perturbed already."""
    return bool(conversation.calls()) and _can_be_replayed(conversation)


def _can_be_replayed(conversation: Conversation) -> bool:
    called = {call.name for _, call in conversation.calls()}
    listed = {spec["name"] for spec in conversation.tools}
    return called <= listed and not conversation.perturbation


def perturb(
    conversation: Conversation, operators: Mapping[str, ChosenOperator], rng: random.Random
) -> tuple[Change, Conversation] | None:
    """Applies the first operator, in a random order, that fits. Also gives its draw."""
    if conversation.perturbation:
        return None
    fits = is_fit(conversation)
    shares = {name: each.share for name, each in operators.items() if fits or not each.needs_calls}
    for name in in_drawn_order(shares, rng):
        drawn = operators[name].draw(conversation, rng)
        if changed := drawn(conversation):
            return drawn, replace(changed, perturbation=name)
    return None


def augment(
    conversations: Sequence[Conversation],
    alpha: float,
    operators: Mapping[str, ChosenOperator],
    group_size: int,
    rng: random.Random,
) -> list[Group]:
    """Shuffles conversations into groups, and perturbs a share `alpha`.

    Every conversation comes out once, or once for each branch of a contrast set. A group had the
    same tools, and so may not be full.
    """
    pools = _by_tools(rng.sample(conversations, len(conversations)))
    turns = [pool for pool in pools for _ in pool]  # a pool's turn comes as often as it is large
    rng.shuffle(turns)
    quota = round(alpha * len(conversations))
    groups: list[Group] = []
    for pool in turns:
        if not (quota and pool):
            continue
        first = pool.pop()
        found = perturb(first, operators, rng)
        if found is None:
            pool.insert(0, first)  # a contrast set may yet take it along
            continue
        drawn, changed = found
        if branching := operators[str(changed.perturbation)].branching:
            count = min(branching.conversations_for(group_size), quota)
            others = _take(pool, count - 1, functools.partial(_beside, first))
            group = branching.branch([first, *others], group_size, rng) or [changed]
        else:
            count = min(group_size, quota)
            others = _take(pool, count - 1, functools.partial(_changed_by, drawn))
            labelled = (
                replace(row, perturbation=row.perturbation or changed.perturbation)
                for row in others
            )
            group = [changed, *labelled]
        groups.append(group)
        quota -= 1 + len(others)
    # The search above leaves the conversations that fit least at the end.
    left = [*itertools.chain(*pools)]
    for pool in _by_tools(rng.sample(left, len(left))):
        groups += [pool[at : at + group_size] for at in range(0, len(pool), group_size)]
    rng.shuffle(groups)
    return groups


def _by_tools(conversations: Sequence[Conversation]) -> list[Group]:
    texts: dict[int, str] = {}  # most conversations share their very list with others
    pools: dict[str, Group] = {}
    for row in conversations:
        if id(row.tools) not in texts:
            texts[id(row.tools)] = json.dumps(row.tools)
        pools.setdefault(texts[id(row.tools)], []).append(row)
    return list(pools.values())


def _beside(first: Conversation, row: Conversation) -> Conversation | None:
    return row if _can_be_replayed(row) and row.tagged == first.tagged else None


def _changed_by(drawn: Change, row: Conversation) -> Conversation | None:
    return drawn(row) if is_fit(row) else None


def _take(pool: Group, count: int, change: Change) -> Group:
    """Takes out of the pool up to `count` conversations that the change fits, and changes them."""
    taken: Group = []
    for at in reversed(range(max(0, len(pool) - _SEARCHED), len(pool))):
        if len(taken) == count:
            break
        if changed := change(pool[at]):
            taken.append(changed)
            del pool[at]
    return taken
