"""Repeats a read that has failed, once, without asking the model.

The model never learns of it: in later requests, the second reply takes the place of the first.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from openagent_jax.messages import ToolCall
from sandbox.formats.apis.api import Api, Entry
from sandbox.remedies import signs
from sandbox.remedies.calls import AnsweredCall, answered_in, in_turns, signature


class Retries(NamedTuple):
    history: list[Entry]  # without those that were made
    due: list[ToolCall]


def retries_in(api: Api, history: Sequence[Entry], reads: Collection[str]) -> Retries:
    """A retry is known by its place and its calls, since a program may rewrite ids."""
    kept: list[Entry] = []
    due: list[AnsweredCall] = []
    retried: set[tuple[str, str]] = set()  # since the user last spoke
    for turn in in_turns(history):
        answered = list(answered_in(turn, len(kept)))
        again = {signature(each.call): each.reply for each in answered}
        if due and not turn[0].text and again.keys() == {signature(each.call) for each in due}:
            for first in due:
                kept[first.position] = api.answering(again[signature(first.call)], first.call)
            retried.update(again)
            due = []
            continue
        if turn[0].role == "user":
            retried.clear()
        kept += turn
        new = (each for each in answered if signature(each.call) not in retried)
        due = [each for each in new if each.call.name in reads and _is_of_no_use(each)]
    return Retries(kept, [each.call for each in due])


def _is_of_no_use(answered: AnsweredCall) -> bool:
    return answered.failed or signs.is_of_other_record(answered)
