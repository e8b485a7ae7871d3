"""PAFT's operators by name: ours, and users' own."""

import functools

from openagent_jax.errors import InputError, nearest
from openagent_jax.settings import PAPER_OPERATORS
from sandbox.paft import own_operators
from sandbox.paft.demonstrations import GroupPerturbation
from sandbox.paft.groups import ChosenOperator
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
    if ".py:" not in name:
        cure = f"did you mean {nearest(name, OPERATORS)!r}, or path/to/file.py:function?"
        raise InputError(f"paft.operators cannot have {name!r}; {cure}")
    if label(name) in (*PAPER_OPERATORS, *recipe.settings.operators):
        raise InputError(f"there is an operator called {label(name)} already; rename yours")
    return ChosenOperator(
        own_operators.on_conversations(name), recipe.share(name), needs_calls=False
    )
