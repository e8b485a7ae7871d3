"""Perturbs a share of some conversations, in groups that share one list of tools."""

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


class ChosenOperator(NamedTuple):
    draw: DrawChange
    share: float
    needs_calls: bool


def is_fit(conversation: Conversation) -> bool:
    """Whether it has calls, all to listed tools, and has not been perturbed already."""
    called = {call.name for _, call in conversation.calls()}
    listed = {spec["name"] for spec in conversation.tools}
    return bool(called) and called <= listed and not conversation.perturbation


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

    Every conversation comes out once. A perturbed group had the same tools, and so may not be full.
    """
    pool = rng.sample(conversations, len(conversations))
    quota = round(alpha * len(pool))
    groups: list[Group] = []
    unfit: Group = []
    while quota and pool:
        first = pool.pop()
        found = perturb(first, operators, rng)
        if found is None:
            unfit.append(first)
            continue
        drawn, changed = found
        others = _take_fitting(pool, first, drawn, min(group_size, quota) - 1)
        group = [changed]
        for other in others:
            group.append(replace(other, perturbation=other.perturbation or changed.perturbation))
        groups.append(group)
        quota -= len(group)
    # The search above leaves the conversations that fit least at the end.
    pool = rng.sample(pool + unfit, len(pool) + len(unfit))
    groups += [pool[at : at + group_size] for at in range(0, len(pool), group_size)]
    rng.shuffle(groups)
    return groups


def _take_fitting(pool: Group, first: Conversation, drawn: Change, count: int) -> Group:
    """Takes out of the pool up to `count` conversations that the draw fits, and perturbs them."""
    taken: Group = []
    for at in reversed(range(max(0, len(pool) - _SEARCHED), len(pool))):
        if len(taken) == count:
            break
        same_tools = pool[at].tools == first.tools and is_fit(pool[at])
        if same_tools and (changed := drawn(pool[at])):
            taken.append(changed)
            del pool[at]
    return taken
