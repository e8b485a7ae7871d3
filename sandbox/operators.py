"""PAFT's operators by name: ours, and users' functions on rows of OpenAI's chat format."""

import copy
import random
from collections.abc import Sequence
from dataclasses import replace

from openagent_jax import plugins
from openagent_jax.errors import InputError
from sandbox import graphs, paft
from sandbox.conversation import Conversation
from sandbox.logs.formats import read_conversation

_OURS = {**paft.OPERATORS, "tgp": graphs.tgp}


def label(name: str) -> str:
    """What a perturbed row, and a run's record, call an operator."""
    return name.rpartition(":")[2]


def _own(reference: str) -> paft.Operator:
    function = plugins.load_function(reference, "operator")

    def operator(first: Conversation, rng: random.Random) -> paft.Perturbation:
        def apply(old: Conversation) -> Conversation | None:
            try:
                row = function(copy.deepcopy(old.to_json(tags=False)), rng)
                new = None if row is None else read_conversation(row)
            except (Exception, SystemExit) as error:
                raise InputError(
                    f"the operator {reference} failed: {plugins.cause(error)}"
                ) from error
            return new and replace(new, system=None if old.system is None else new.system)

        return apply

    return operator


def load_operators(names: Sequence[str]) -> dict[str, paft.Operator]:
    if clash := [n for n in names if n not in _OURS and label(n) in _OURS]:
        raise InputError(f"there is an operator called {label(clash[0])} already; rename yours")
    return {label(name): _OURS.get(name) or _own(name) for name in names}
