"""Tells a write that would be made a second time by mistake.

Only writes since the user's last message count, so a user who asks again is never refused.
"""

import re
from collections.abc import Sequence
from typing import Any, Literal

from openagent_jax.messages import ToolCall
from sandbox.formats.apis.api import Entry
from sandbox.remedies import signs, stand_ins
from sandbox.remedies.calls import AnsweredCall, by_question
from sandbox.remedies.stand_ins import Tools

Earlier = Literal["done", "unconfirmed"]  # what became of the write that a call repeats
_KEY = re.compile(r"idempoten|dedup", re.IGNORECASE)
_OF_KEY = re.compile(r"idempoten|de-?dup|(?:never|not).{0,20} twice|only once", re.IGNORECASE)
_LABEL = re.compile(r"nonce|client_?token|correlation", re.IGNORECASE)  # new in each attempt
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "twice": 2, "thrice": 3}
_HOW_OFTEN = re.compile(
    r"\b(twice|thrice)\b|\b(\d{1,3}|two|three|four|five|six) (?:times|separate|identical)\b",
    re.IGNORECASE,
)
# "I was charged twice" tells of the past, up to the end of its clause.
_OF_THE_PAST = re.compile(
    r"\b(?:was|were|been|got|paid|sent|told|took|\w\w+[^\We]ed)\b[^.,;!?\n]*", re.IGNORECASE
)


def writes_so_far(history: Sequence[Entry], reads: Sequence[str]) -> list[AnsweredCall]:
    return [each for each in by_question(history)[-1] if each.call.name not in reads]


def earlier_write(call: ToolCall, history: Sequence[Entry], tools: Tools) -> Earlier | None:
    """What became of the same write before, if it may have taken place as often as was asked."""
    calls = by_question(history)[-1]
    names = {call.name, *stand_ins.with_same_job(call, tools)}
    alike = [each for each in calls if each.call.name in names]
    same = [each for each in alike if _content(each.call, tools) == _content(call, tools)]
    made = [each for each in same if _may_have_happened(each, call, calls)]
    is_safe = any(_shares_key(each.call, call, tools) for each in made)
    if is_safe or len(made) < _times_asked(history):
        return None
    return "unconfirmed" if any(each.failed for each in made) else "done"


def _may_have_happened(
    write: AnsweredCall, repeat: ToolCall, calls: Sequence[AnsweredCall]
) -> bool:
    """After an error that tells nothing, only a blind repeat is suspect."""
    error = write.reply.text
    if not write.failed or signs.got_no_answer(error):
        return True
    has_gone_on = any(not each.failed for each in calls if each.position > write.position)
    is_blind = repeat.name == write.call.name and not has_gone_on
    return is_blind and not signs.was_turned_away(error)


def _keys(call: ToolCall, tools: Tools) -> set[str]:
    """Its arguments that are idempotency keys, by their names or by what the tool says of them."""
    spec = tools.get(call.name, {})
    sentences = spec.get("description", "").split(". ")
    properties = spec.get("parameters", {}).get("properties", {})
    found = set()
    for key in call.arguments:
        is_optional = key not in spec.get("parameters", {}).get("required", ())
        said = [str(properties.get(key)), *(each for each in sentences if key in each)]
        if _KEY.search(key) or (is_optional and any(map(_OF_KEY.search, said))):
            found.add(key)
    return found


def _content(call: ToolCall, tools: Tools) -> dict[str, Any]:
    keys = _keys(call, tools)
    return {k: v for k, v in call.arguments.items() if k not in keys and not _LABEL.search(k)}


def _shares_key(first: ToolCall, second: ToolCall, tools: Tools) -> bool:
    """Under the same idempotency key, the service itself makes the write once."""
    has_key = any(first.arguments[key] for key in _keys(first, tools))
    return has_key and first.name == second.name and first.arguments == second.arguments


def _times_asked(history: Sequence[Entry]) -> int:
    """How often the user's words say that something is to be done, also before a mere "yes"."""
    said = [_OF_THE_PAST.sub("", entry.text) for entry in history if entry.role == "user"]
    counts = (found[1] or found[2] for text in said[-2:] for found in _HOW_OFTEN.finditer(text))
    return max([1, *(_COUNTS.get(each.lower()) or int(each) for each in counts)])
