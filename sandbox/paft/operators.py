"""PAFT's operators by name: ours, and users' own."""

import functools

from openagent_jax.errors import InputError
from sandbox.paft import graphs, lessons, own_operators
from sandbox.paft.demonstrations import GroupPerturbation
from sandbox.paft.first_release import conversations as first_release
from sandbox.paft.groups import ChosenOperator, Operator
from sandbox.paft.recipe import Recipe

_RESERVED = ("efp", "sbp", "srp", "tgp")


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
    if recipe.settings.version == 1 and name in first_release.OPERATORS:
        return first_release.OPERATORS[name]
    if name in lessons.OPERATORS:
        return functools.partial(GroupPerturbation, name, recipe)
    if name == "tgp":
        return functools.partial(graphs.tgp, recipe.words)
    return own_operators.on_conversations(name, recipe)
