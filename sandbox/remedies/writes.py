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
_KEY = re.compile(r"idempoten|dedup|(request|client)_?(id|token)$", re.IGNORECASE)
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "twice": 2, "thrice": 3}
_HOW_OFTEN = re.compile(
    r"\b(twice|thrice)\b|\b(\d{1,3}|two|three|four|five|six) (?:times|separate|identical)\b",
    re.IGNORECASE,
)


def writes_so_far(history: Sequence[Entry], reads: Sequence[str]) -> list[AnsweredCall]:
    return [each for each in by_question(history)[-1] if each.call.name not in reads]


def earlier_write(call: ToolCall, history: Sequence[Entry], tools: Tools) -> Earlier | None:
    """What became of the same write before, if it may have taken place as often as was asked."""
    calls = by_question(history)[-1]
    names = {call.name, *stand_ins.with_same_job(call, tools)}
    alike = [each for each in calls if each.call.name in names]
    same = [each for each in alike if _content(each.call) == _content(call)]
    made = [each for each in same if _may_have_happened(each, call, calls)]
    if len(made) < _times_asked(history) or any(_shares_key(each.call, call) for each in made):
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


def _content(call: ToolCall) -> dict[str, Any]:
    return {key: value for key, value in call.arguments.items() if not _KEY.search(key)}


def _shares_key(first: ToolCall, second: ToolCall) -> bool:
    """Under the same idempotency key, the service itself makes the write once."""
    has_key = any(value and "idempoten" in key.lower() for key, value in first.arguments.items())
    return has_key and first.name == second.name and first.arguments == second.arguments


def _times_asked(history: Sequence[Entry]) -> int:
    """How often the user's words say that something is to be done, also before a mere "yes"."""
    said = [entry.text for entry in history if entry.role == "user"]
    counts = (found[1] or found[2] for text in said[-2:] for found in _HOW_OFTEN.finditer(text))
    return max([1, *(_COUNTS.get(each.lower()) or int(each) for each in counts)])
