"""PAFT's operators by name: ours, and users' functions on rows of OpenAI's chat format."""

import copy
import functools
import random
from dataclasses import replace

from openagent_jax import plugins
from openagent_jax.errors import InputError
from sandbox.core.conversation import Conversation
from sandbox.formats.chat_rows import read_conversation
from sandbox.paft import graphs, lessons
from sandbox.paft.demonstrations import GroupPerturbation
from sandbox.paft.first_release import conversations as first_release
from sandbox.paft.groups import ChosenOperator, Operator, Perturbation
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
    return _own(name, recipe)


def _own(reference: str, recipe: Recipe) -> Operator:
    function = plugins.load_callback(reference, "operator", "row", "rng")

    def operator(first: Conversation, rng: random.Random) -> Perturbation:
        def apply(old: Conversation) -> Conversation | None:
            given = old.to_json(tags=False)
            try:
                row = function(copy.deepcopy(given), rng)
                new = None if row is None else read_conversation(row)
            except (Exception, SystemExit) as error:
                raise InputError(
                    f"the operator {reference} failed: {plugins.cause(error)}"
                ) from error
            if new is None:
                return None
            # The sandbox's own prompt is written anew for each protocol, unless it was changed.
            is_changed = new.system != given["messages"][0]["content"]
            keeps_prompt = old.system is not None or old.tagged
            keeps_prompt |= is_changed and recipe.settings.version > 1
            return replace(new, system=new.system if keeps_prompt else None, perturbation=None)

        return apply

    return operator
