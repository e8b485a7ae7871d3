"""Makes a failed call again without asking the model: a read once more, or any on a stand-in.

The model never learns of it: in later requests, the last reply takes the place of the first.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from openagent_jax.messages import ToolCall
from sandbox.formats.apis.api import Api, Entry
from sandbox.remedies import signs, stand_ins
from sandbox.remedies.calls import AnsweredCall, answered_in, in_turns, signature
from sandbox.remedies.file import Remedies
from sandbox.remedies.stand_ins import Tools


class Retries(NamedTuple):
    history: list[Entry]  # without those that were made
    due: list[ToolCall]


def retries_in(remedies: Remedies, api: Api, history: Sequence[Entry], tools: Tools) -> Retries:
    """A retry is known by its place and its calls, since a program may rewrite ids."""
    kept: list[Entry] = []
    due: list[tuple[AnsweredCall, ToolCall]] = []  # the model's call, and ours
    spent: set[tuple[str, str]] = set()  # what we may not call again until the user speaks
    for turn in in_turns(history):
        answered = list(answered_in(turn, len(kept)))
        by_signature = {signature(each.call): each for each in answered}
        expected = {signature(retry) for _, retry in due}
        spent |= expected
        if due and not turn[0].text and by_signature.keys() == expected:
            answered = [_folded(api, own, by_signature[signature(retry)]) for own, retry in due]
            for each in answered:
                kept[each.position] = each.reply
        else:
            kept += turn
        if turn[0].role == "user":
            spent.clear()
        spent |= {key for key in by_signature if key[0] not in remedies.reads}
        due = []
        for each in answered:
            possible = _possible_retries(remedies, each, tools)
            if retry := next((call for call in possible if signature(call) not in spent), None):
                due.append((each, retry))
    return Retries(kept, [retry for _, retry in due])


def _folded(api: Api, own: AnsweredCall, retry: AnsweredCall) -> AnsweredCall:
    return own._replace(reply=api.answering(retry.reply, own.call), failed=retry.failed)


def _possible_retries(
    remedies: Remedies, answered: AnsweredCall, tools: Tools
) -> Iterator[ToolCall]:
    call = answered.call
    text = answered.reply.text
    is_read = call.name in remedies.reads
    if remedies.retry_reads and is_read and (answered.failed or signs.is_of_other_record(answered)):
        yield call
    if remedies.call_stand_ins and (answered.failed or signs.is_empty(text)):
        for name in stand_ins.with_same_job(call, tools):
            did_nothing = answered.failed and signs.may_send_on(text, name)
            if is_read or name in remedies.reads or did_nothing:
                yield call._replace(name=name)
