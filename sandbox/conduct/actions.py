"""The English words for what a writing tool does, taken from its name."""

import functools
import re
from typing import NamedTuple

from sandbox.core.names import words_of
from sandbox.core.verbs import first_verb

_ALIKE = (
    "change update modify set edit correct amend",
    "create add open file log submit raise make register",
    "place make book reserve schedule",
    "delete remove erase",
    "refund reimburse credit",
    "issue grant give apply add",
    "send email post",
    "pay transfer send",
    "close resolve",
)
_IRREGULAR = {
    "send": "sent",
    "pay": "paid",
    "make": "made",
    "set": "set",
    "reset": "reset",
    "put": "put",
    "write": "written|wrote",
    "buy": "bought",
    "sell": "sold",
    "give": "given|gave",
}


class Action(NamedTuple):
    """Patterns, for text in lower case."""

    done: re.Pattern[str]  # its verb in the past
    done_alike: re.Pattern[str]  # a verb like it in the past, which counts beside its `thing`
    named: re.Pattern[str]  # its verb in any form, or as a noun
    wanted: re.Pattern[str]  # its verb, or one like it, as a user would ask for it
    thing: re.Pattern[str]  # the other words of its name


def _past(verb: str) -> str:
    return _IRREGULAR.get(verb) or rf"{re.escape(verb[:-1])}(?:{re.escape(verb[-1])}{{0,2}}|i)ed"


def _any_word(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns) or '(?!)'})\b")


@functools.lru_cache(maxsize=1024)
def action_of(tool: str) -> Action:
    words = words_of(tool)
    verb = first_verb(tool) or words[0]
    alike = [each for group in map(str.split, _ALIKE) if verb in group for each in group]
    things = (re.escape(word.removesuffix("s")) + r"\w{0,2}" for word in words if word != verb)
    any_form = rf"{re.escape(verb.removesuffix('e'))}\w{{0,6}}"
    return Action(
        done=_any_word(_past(verb)),
        done_alike=_any_word(*map(_past, alike)),
        named=_any_word(any_form, _past(verb)),
        wanted=_any_word(re.escape(verb), *alike),
        thing=_any_word(*things),
    )
