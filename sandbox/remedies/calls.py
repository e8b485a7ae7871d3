"""The calls in a request's history, each with its reply."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from openagent_jax.messages import ToolCall, calls_of
from sandbox.core.arguments import read_arguments
from sandbox.core.conversation import Exchange
from sandbox.formats.apis.api import Entry
from sandbox.formats.failures import has_failed


class AnsweredCall(NamedTuple):
    call: ToolCall  # with its arguments as an object
    reply: Entry
    position: int  # of the reply, in the history
    failed: bool


def with_object(call: ToolCall) -> ToolCall:
    return call._replace(arguments=read_arguments(call.arguments) or {})


def signature(call: ToolCall) -> tuple[str, str]:
    """What is the same in a call and its repeat."""
    return call.name, json.dumps(call.arguments, sort_keys=True)


def in_turns(history: Sequence[Entry]) -> list[list[Entry]]:
    """Each entry that is no reply, with the replies that follow it."""
    turns: list[list[Entry]] = []
    for entry in history:
        if entry.role != "tool" or not turns:
            turns.append([])
        turns[-1].append(entry)
    return turns


def answered_in(turn: Sequence[Entry], start: int) -> Iterator[AnsweredCall]:
    """`start` is the turn's position. Replies pair with calls by id, or else by their order."""
    awaited = list(map(with_object, calls_of(turn[0].message)))
    for position, reply in enumerate(turn[1:], start + 1):
        reply_id = reply.message.get("tool_call_id")
        with_id = [call for call in awaited if call.id == reply_id]
        without_id = [call for call in awaited if not (call.id and reply_id)]
        if call := next(iter(with_id or without_id), None):
            awaited.remove(call)
            yield AnsweredCall(call, reply, position, _has_failed(call, reply))


def by_question(history: Sequence[Entry]) -> list[list[AnsweredCall]]:
    """The answered calls after each message of the user's, and first those before any."""
    groups: list[list[AnsweredCall]] = [[]]
    position = 0
    for turn in in_turns(history):
        if turn[0].role == "user":
            groups.append([])
        groups[-1] += answered_in(turn, position)
        position += len(turn)
    return groups


def _has_failed(call: ToolCall, reply: Entry) -> bool:
    marks: dict[str, Any] = {"is_error": reply.message.get("is_error")}
    return has_failed(Exchange(call.name, call.arguments, reply.text, reply_extra=marks))
