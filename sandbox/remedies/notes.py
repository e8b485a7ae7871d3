"""Adds advice to the end of a reply that shows trouble, where a model heeds it most."""

import json
import re
from collections.abc import Collection, Iterator, Sequence

from openagent_jax.messages import ToolCall
from sandbox.formats.apis.api import Api, Entry
from sandbox.remedies import signs, stand_ins
from sandbox.remedies.calls import AnsweredCall, by_question
from sandbox.remedies.file import Remedies, Situation
from sandbox.remedies.stand_ins import Tools

_MOST_NAMED = 5  # tools in a note


def with_notes(remedies: Remedies, api: Api, history: Sequence[Entry], tools: Tools) -> list[Entry]:
    """A note hangs on nothing after its reply, so a conversation only grows at its end."""
    noted = list(history)
    for calls in by_question(history):
        for count, answered in enumerate(calls, 1):
            if note := _note(remedies, calls[:count], tools):
                text = f"{answered.reply.text}\n\n{note}".lstrip()
                noted[answered.position] = api.with_text(answered.reply, text)
    return noted


def _note(remedies: Remedies, calls: Sequence[AnsweredCall], tools: Tools) -> str:
    """For the last of the calls since the user spoke."""
    for situation, names in _situations(calls, tools, remedies.reads):
        if situation in remedies.notes and names != []:
            call = calls[-2 if situation == "renewed" else -1].call
            return _filled(remedies.notes[situation], call, names or [])
    return ""


def _filled(note: str, call: ToolCall, names: Sequence[str]) -> str:
    """`call` is the one that went wrong, and `names` are the tools that could help."""
    slots = {
        "tool": call.name,
        "arguments": json.dumps(call.arguments, ensure_ascii=False),
        "tools": " or ".join(names[:_MOST_NAMED]),
    }
    return re.sub(r"\{(tool|arguments|tools)\}", lambda slot: slots[slot[1]], note)


def _situations(
    calls: Sequence[AnsweredCall], tools: Tools, reads: Collection[str]
) -> Iterator[tuple[Situation, list[str] | None]]:
    """Those that the last reply may be in, the most telling first, with the tools for each."""
    answered = calls[-1]
    call = answered.call
    text = answered.reply.text
    is_read = call.name in reads

    def untried(names: Sequence[str]) -> list[str]:
        same = {each.call.name for each in calls if each.call.arguments == call.arguments}
        return [name for name in names if name not in same]

    if answered.failed and not is_read and signs.got_no_answer(text):
        yield "unconfirmed", None  # no other tool is named, as that would write a second time
    elif answered.failed:
        if signs.has_expired(text):
            called = {each.call.name for each in calls}
            yield "expired", [name for name in stand_ins.renewing(tools) if name not in called]
        yield "stand_in", untried(stand_ins.named_in(text, call, tools))
        alike = stand_ins.with_same_job(call, tools)
        safe = [name for name in alike if is_read or signs.may_send_on(text, name)]
        yield "stand_in", untried(safe)
        if is_read:
            yield "same_arguments", untried(stand_ins.with_same_arguments(call, tools))
        yield "failed", None
    elif calls[1:] and calls[-2].failed and signs.has_expired(calls[-2].reply.text):
        if call.name in stand_ins.renewing(tools):
            yield "renewed", None
    elif signs.is_empty(text):  # which for a write is no failure
        alike = untried(stand_ins.with_same_job(call, tools))
        yield "stand_in", [name for name in alike if is_read or name in reads]
    elif is_read and signs.is_of_other_record(answered):
        yield "other_record", None
    elif is_read and signs.is_partial(text):
        yield "partial", None
