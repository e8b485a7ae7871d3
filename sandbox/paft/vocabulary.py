"""Where PAFT's operators get their words: natural ones, or garbled ones for `nano`."""

import functools
import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from sandbox.core.fault import error_reply
from sandbox.core.tool import Spec
from sandbox.paft import leaks
from sandbox.paft.garbled import grammar, rewriting
from sandbox.paft.natural import english, errors, interfaces, names, refusals


@dataclass(frozen=True)
class Vocabulary:
    """Functions that draw texts. Those that take names give one that is not among them."""

    error_reply: Callable[..., str]  # as `errors.error_reply`
    refusal: Callable[[str, Spec, random.Random], str]  # as `refusals.refusal`
    rename_tool: Callable[[Spec, Collection[str], random.Random], str]
    rename_parameter: Callable[[str, Collection[str], random.Random], str]
    reword: Callable[[Spec, random.Random], str]
    describe_twin: Callable[[Spec, random.Random], str]
    new_key: Callable[[random.Random], str]  # a kind of value, for a graph of invented tools


def natural(synonyms: Sequence[str] = ()) -> Vocabulary:
    """`synonyms` are rows of words that stand for each other in the tools' own domain."""
    own = english.thesaurus(synonyms)
    return Vocabulary(
        error_reply=errors.error_reply,
        refusal=refusals.refusal,
        rename_tool=functools.partial(names.rename_tool, own),
        rename_parameter=functools.partial(names.rename_parameter, own),
        reword=functools.partial(names.reword, own),
        describe_twin=functools.partial(names.describe_twin, own),
        new_key=lambda rng: rng.choice(interfaces.KEYS),
    )


def _garbled_error(anomaly: str, rng: random.Random, **values: object) -> str:
    if anomaly == "empty":
        return grammar.expand(anomaly, rng)
    slots = {"tool": "{tool}", "other": "{other}", **values}
    while leaks.resembles(message := rewriting.error_message(anomaly, rng, **slots)):
        pass
    return "{" + error_reply(message) + "}"  # a template doubles its own braces


GARBLED = Vocabulary(
    error_reply=_garbled_error,
    refusal=lambda name, spec, rng: grammar.REFUSAL,
    rename_tool=lambda spec, taken, rng: rewriting.rename_tool(spec["name"], taken, rng),
    rename_parameter=rewriting.rename_parameter,
    reword=lambda spec, rng: rewriting.reword_description(spec["description"], rng),
    describe_twin=lambda spec, rng: rewriting.describe_twin(spec["description"], rng),
    new_key=grammar.coinage,
)
