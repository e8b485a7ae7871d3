"""Adds advice to the end of a reply that shows trouble, where a model heeds it most."""

from collections.abc import Collection, Iterator, Sequence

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
        failed: set[str] = set()
        for answered in calls:
            if answered.failed or signs.is_empty(answered.reply.text):
                failed.add(answered.call.name)
            if note := _note(remedies, answered, tools, failed):
                text = f"{answered.reply.text}\n\n{note}".lstrip()
                noted[answered.position] = api.with_text(answered.reply, text)
    return noted


def _note(remedies: Remedies, answered: AnsweredCall, tools: Tools, failed: set[str]) -> str:
    for situation, names in _situations(answered, tools, remedies.reads):
        working = [name for name in names or () if name not in failed]
        if situation in remedies.notes and (working or names is None):
            note = remedies.notes[situation].replace("{tool}", answered.call.name)
            return note.replace("{tools}", " or ".join(working[:_MOST_NAMED]))
    return ""


def _situations(
    answered: AnsweredCall, tools: Tools, reads: Collection[str]
) -> Iterator[tuple[Situation, list[str] | None]]:
    """Those that a reply may be in, the most telling first, each with any tools that it needs."""
    call = answered.call
    text = answered.reply.text
    is_read = call.name in reads
    if answered.failed and not is_read and signs.got_no_answer(text):
        yield "unconfirmed", None  # no other tool is named, as that would write a second time
    elif answered.failed:
        if signs.has_expired(text):
            yield "expired", stand_ins.renewing(call, tools)
        yield "stand_in", stand_ins.named_in(text, call, tools)
        yield "stand_in", stand_ins.with_same_job(call, tools)
        if is_read:
            yield "same_arguments", stand_ins.with_same_arguments(call, tools)
        yield "failed", None
    elif signs.is_empty(text):  # which for a write is no failure
        alike = stand_ins.with_same_job(call, tools)
        yield "stand_in", [name for name in alike if is_read or name in reads]
    elif is_read and signs.is_of_other_record(answered):
        yield "other_record", None
    elif is_read and signs.is_partial(text):
        yield "partial", None
