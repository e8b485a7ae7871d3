"""Finds the rows of a log that only begin a longer one, as where each request was logged."""

import functools
import hashlib
import json
from collections.abc import Iterator

from sandbox.core.conversation import Conversation, Exchange, Said


def _stages(conversation: Conversation) -> Iterator[bytes]:
    """A hash of the conversation as it stood after each message."""
    so_far = hashlib.blake2b(digest_size=12)
    for part in ([conversation.system, conversation.perturbation], *_messages(conversation)):
        so_far.update(json.dumps(part, sort_keys=True).encode())
        yield so_far.digest()


def _messages(conversation: Conversation) -> Iterator[object]:
    """What is said, in the order in which it was: a turn's calls, and then their replies."""
    replies: list[str] = []
    for turn in conversation.turns:
        if not (isinstance(turn, Exchange) and turn.joins):
            yield from replies
            replies = []
        weight = turn.extra.get("weight")  # rows that differ in it teach different turns
        if isinstance(turn, Exchange):
            yield [turn.name, turn.arguments, turn.id, weight]
            replies += [] if turn.reply is None else [turn.reply]
        else:
            yield [turn.role, turn.text, weight]
    yield from replies


class Prefixes:
    """The rows that are earlier stages of a longer row. It holds a short hash for each message.

    Two users may well have had the same first exchange. So a row that ends on an answer counts as
    a stage only where the longer conversation has other stages in the log too.
    """

    def __init__(self) -> None:
        self._is_finished: dict[bytes, bool] = {}  # by the hash of each whole row
        self._histories: list[list[bytes]] = []

    def observe(self, conversation: Conversation) -> None:
        *earlier, whole = _stages(conversation)
        last = conversation.turns[-1] if conversation.turns else None
        self._is_finished[whole] = isinstance(last, Said) and last.role == "assistant"
        self._histories.append(earlier)

    @functools.cached_property
    def _hashes(self) -> set[bytes]:
        hashes: set[bytes] = set()
        while self._histories:
            logged = [stage for stage in self._histories.pop() if stage in self._is_finished]
            if len(logged) > 1 or not all(map(self._is_finished.get, logged)):
                hashes.update(logged)
        return hashes

    def __contains__(self, conversation: Conversation) -> bool:
        return bool(self._hashes) and list(_stages(conversation))[-1] in self._hashes
