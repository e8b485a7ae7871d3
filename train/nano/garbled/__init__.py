"""Wordings with made-up words among them, for a model such as `nano` that knows no English."""

import random

from sandbox.core.fault import error_reply
from sandbox.paft import leaks
from sandbox.paft.vocabulary import Vocabulary
from train.nano.garbled import grammar, rewriting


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
)
