"""Reads a history in which a program tells of calls and replies in plain text, as smolagents does.

No framework's wording is parsed. We know which calls we handed over after which history, so what a
later request has in that place is those calls and their replies.
"""

import re
from collections.abc import Iterator, Sequence

from openagent_jax.messages import Message, ToolCall, calls_of
from sandbox.formats.apis.api import Api, Entry

_LABEL = re.compile(r"(?i)\W*(observation|(tool|function)\b|result|output|error|call id)|[{\[]")
_BEFORE_THE_REPLY = re.compile(r"(Call id: .*\n)?(Observation:\s*|[^\n{\[]{0,80}:\s*(?=[{\[]))?")
# smolagents joins messages that follow each other, as a question and a tool's exception do.
_JOINED = re.compile(r"\n(?=(?:Error|New task):\n)")


class Retellings:
    def __init__(self) -> None:
        self._turns: dict[int, list[Entry]] = {}  # with calls, by a hash of the history before them

    def remember(self, history: Sequence[Entry], turn: Entry) -> None:
        """`history` is what `read` gave, and `turn` is as the program got it."""
        if calls_of(turn.message) and not _has_proper_replies(history):
            *_, key = 0, *_keys(history)
            self._turns.setdefault(key, []).append(turn)

    def read(self, api: Api, history: list[Entry]) -> list[Entry]:
        """The history, with each turn and reply that it retells as one that it holds."""
        if not self._turns or _has_proper_replies(history):
            return history
        left = [part for entry in history for part in _taken_apart(api, entry)][::-1]
        found: list[Entry] = []
        key = 0
        while left:
            entries = _take_retold(self._turns.get(key, ()), left) or [left.pop()]
            *_, key = key, *_keys(entries, key)
            found += entries
        return found if any(entry.is_retold for entry in found) else history


def _has_proper_replies(history: Sequence[Entry]) -> bool:
    return any(entry.role == "tool" and not entry.is_retold for entry in history)


def _keys(entries: Sequence[Entry], key: int = 0) -> Iterator[int]:
    for entry in entries:
        if not entry.is_prompt:  # which a program may write anew each time
            key = hash((key, entry.role, entry.text))
            yield key


def _taken_apart(api: Api, entry: Entry) -> list[Entry]:
    is_smolagents = entry.role == "user" and entry.text.startswith(
        ("New task:\n", "Observation:\n")
    )
    texts = _JOINED.split(entry.text) if is_smolagents else ()
    return [api.with_text(entry, text) for text in texts] if len(texts) > 1 else [entry]


def _take_retold(turns: Sequence[Entry], left: list[Entry]) -> list[Entry]:
    """Takes the entries that retell one of these turns and its replies from the end of `left`."""
    at = len(left) - 1
    while turns and at and left[at].role == "assistant":
        at -= 1
    if not turns or left[at].role != "user":
        return []
    told, answered = left[:at:-1], left[at]
    words = "\n".join(entry.text for entry in (*told, answered))
    named = (turn for turn in turns if any(c.id and c.id in words for c in calls_of(turn.message)))
    turn = [turns[-1], *named][-1]
    calls = calls_of(turn.message)
    has_calls = any(calls_of(entry.message) for entry in told)
    if not (has_calls or _LABEL.match(answered.text) or any(c.name in words for c in calls)):
        return []  # the user has gone on, after an answer that was given as a call
    del left[at:]
    items = [item for entry in told for item in entry.items]
    calls.sort(key=lambda call: (words.find(call.id), words.find(call.name)))
    return [Entry(turn.message, items, is_retold=True), *_replies(calls, answered)]


def _replies(calls: Sequence[ToolCall], answered: Entry) -> Iterator[Entry]:
    """Replies in one message are told apart if each has a line. Otherwise each is all of it."""
    text = _BEFORE_THE_REPLY.sub("", answered.text, count=1)
    lines = [_BEFORE_THE_REPLY.sub("", line, count=1) for line in text.splitlines()]
    texts = lines if len(lines) == len(calls) > 1 else [text] * len(calls)
    for at, (call, reply) in enumerate(zip(calls, texts, strict=True)):
        message = Message(role="tool", tool_call_id=call.id, content=reply)
        yield Entry(message, () if at else answered.items, is_retold=True)
