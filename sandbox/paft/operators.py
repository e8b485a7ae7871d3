"""PAFT's operators by name: ours, and users' own."""

import functools

from openagent_jax.errors import InputError
from sandbox.paft import lessons, own_operators
from sandbox.paft.demonstrations import GroupPerturbation
from sandbox.paft.groups import ChosenOperator, Operator
from sandbox.paft.recipe import Recipe

_RESERVED = ("efp", "sbp", "srp")


def label(name: str) -> str:
    """What a perturbed row, and a run's record, call an operator."""
    return name.rpartition(":")[2]


def load_operators(recipe: Recipe) -> dict[str, ChosenOperator]:
    """The operators that the settings name, by their labels."""
    names = recipe.settings.operators
    for name in names:
        if name != label(name) and label(name) in (*_RESERVED, *names):
            raise InputError(f"there is an operator called {label(name)} already; rename yours")
    return {
        label(name): ChosenOperator(
            _operator(name, recipe), recipe.share(name), needs_calls=name in lessons.OPERATORS
        )
        for name in names
    }


def _operator(name: str, recipe: Recipe) -> Operator:
    if name in lessons.OPERATORS:
        return functools.partial(GroupPerturbation, name, recipe)
    return own_operators.on_conversations(name)
