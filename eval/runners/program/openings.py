"""Tells which task a conversation is, by the user's words with which it opens."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from openagent_jax.masking import masked
from openagent_jax.messages import Message

# What programs put into a question anew on each run: a time to the second, or a random id.
_PASSING = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?|\b1\d{9}(\d{3}|\.\d+)?\b"
    r"|\b[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b|pytest-\d+|\btmp\w{8}\b"
)


class Opening(NamedTuple):
    words: str  # the user's
    setting: str  # a hash of the system prompt, which tells conversations with equal words apart


def opening_of(messages: Sequence[Message]) -> Opening:
    """It is masked, so that it is the same whether it comes from a request or from a file."""
    said = (message["content"] for message in messages if message["role"] == "user")
    prompts = (m["content"] for m in messages if m["role"] in ("system", "developer"))
    return Opening(masked("\n".join(said)), _stem(masked("\n".join(prompts))))


def lasting_words(words: str) -> str:
    return _PASSING.sub("", words)


def _stem(words: str) -> str:
    return hashlib.sha256(lasting_words(words).encode(errors="replace")).hexdigest()[:8]


def task_ids(openings: Sequence[Opening]) -> list[str]:
    """An id for each opening, which is the same in another run, whatever the order there."""
    ids = [""] * len(openings)
    counts: dict[str, int] = {}
    for at in sorted(range(len(openings)), key=lambda at: openings[at]):
        stem = _stem(openings[at].words)
        counts[stem] = counts.get(stem, 0) + 1
        ids[at] = stem if counts[stem] == 1 else f"{stem}.{counts[stem]}"
    return ids


def _keys(opening: Opening) -> list[tuple[str, ...]]:
    """What an opening is known by, the surest first."""
    stem = _stem(opening.words)
    return [tuple(opening), (stem, opening.setting), (opening.words,), (stem,)]


class Openings:
    """The tasks' openings, by the tasks' ids."""

    def __init__(self, openings: Mapping[str, Opening]) -> None:
        self.by_task = openings
        self._tasks: dict[tuple[str, ...], list[str]] = {}
        for task_id, opening in openings.items():
            for key in _keys(opening):
                self._tasks.setdefault(key, []).append(task_id)

    def tasks_for(self, opening: Opening) -> Sequence[str]:
        """The tasks that open so. There are several if a program asks one question twice."""
        return next(filter(None, map(self._tasks.get, _keys(opening))), ())
