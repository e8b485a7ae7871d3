"""Refusals that say what failed, and what was left undone."""

import random
import re

from sandbox.core.names import words_of
from sandbox.core.tool import Tool
from sandbox.paft.natural import english
from sandbox.paft.patterns import capitalised, draw_text

_FAILURES = (
    "the {tool} [tool|service|API] [is not working|has failed|is unavailable|is down]",
    "[my call to|the request to] {tool} [failed|came back with an error|did not go through]",
    "{tool} [returned|gave me|answered with] an error",
)
_NO_WAY_ROUND = (
    "[no other tool|nothing else I have] [can do that|does the same job|can stand in]",
    "I have no [other way to do it|alternative|fallback for it]",
)
_UNDONE = (
    "I [couldn't|could not|can't|cannot|was unable to|wasn't able to|am unable to] {action}",
    "[I have no way|it isn't possible|it was not possible] to {action}",
)
_APOLOGIES = ("", "", "[Sorry,|I'm sorry, but|Unfortunately,|I'm afraid|Apologies,] ")
_SENTENCES = (
    "{failure}, so {undone}.",
    "{undone}[ because|:|, since] {failure}.",
    "{failure} and {no_way}, so {undone}.",
    "{undone}. {Failure}, and {no_way}.",
    "{failure}. [As a result,|That means|Without it,] {undone}.",
)


def refusal(failed: Tool, rng: random.Random) -> str:
    subject = " ".join(words_of(failed.name))
    action = english.action_of(failed) or f"complete the {subject} step"
    action = re.sub(r" \([^)]*\)?", "", action)  # an aside would read as a clause of its own
    failure = draw_text(_FAILURES, rng)
    sentence = draw_text(_SENTENCES, rng).format(
        failure=failure,
        Failure=capitalised(failure),
        undone=draw_text(_UNDONE, rng),
        no_way=draw_text(_NO_WAY_ROUND, rng),
    )
    return capitalised(draw_text(_APOLOGIES, rng) + sentence).format(
        tool=failed.name, action=action
    )
