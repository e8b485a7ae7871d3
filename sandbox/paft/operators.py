"""PAFT's operators by name: ours, and users' own."""

import functools
import random

from openagent_jax.errors import InputError, nearest
from openagent_jax.settings import PAPER_OPERATORS
from sandbox.core.conversation import Conversation
from sandbox.paft import own_operators
from sandbox.paft.contrasts import CONTRASTS, contrast_set, questions_in
from sandbox.paft.demonstrations import GroupPerturbation
from sandbox.paft.groups import Branching, Change, ChosenOperator, Group
from sandbox.paft.lessons import OPERATORS
from sandbox.paft.recipe import Recipe


def label(name: str) -> str:
    """What a perturbed row, and a run's record, call an operator."""
    return name.rpartition(":")[2]


def load_operators(recipe: Recipe) -> dict[str, ChosenOperator]:
    """The operators that the settings name, by their labels."""
    return {label(name): _chosen(name, recipe) for name in recipe.settings.operators}


def _chosen(name: str, recipe: Recipe) -> ChosenOperator:
    if name in OPERATORS:
        draw = functools.partial(GroupPerturbation, name, recipe)
        return ChosenOperator(draw, recipe.share(name), needs_calls=True)
    if name == CONTRASTS:
        return _contrasts(recipe)
    if ".py:" not in name:
        meant = nearest(name, [*OPERATORS, CONTRASTS])
        cure = f"did you mean {meant!r}, or path/to/file.py:function?"
        raise InputError(f"paft.operators cannot have {name!r}; {cure}")
    if label(name) in (*PAPER_OPERATORS, *recipe.settings.operators):
        raise InputError(f"there is an operator called {label(name)} already; rename yours")
    return ChosenOperator(
        own_operators.on_conversations(name), recipe.share(name), needs_calls=False
    )


def _contrasts(recipe: Recipe) -> ChosenOperator:
    """Where rows are perturbed one at a time, each gives one branch of a small set."""

    def branch(conversations: Group, size: int, rng: random.Random) -> Group:
        return contrast_set(conversations, size, recipe, rng)

    def draw(first: Conversation, rng: random.Random) -> Change:
        def change(conversation: Conversation) -> Conversation | None:
            branches = contrast_set([conversation], 2, recipe, rng, trains_all=True)
            return rng.choice(branches) if branches else None

        return change

    branching = Branching(questions_in, branch)
    return ChosenOperator(draw, recipe.share(CONTRASTS), needs_calls=True, branching=branching)
