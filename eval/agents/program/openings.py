"""Tells which task a conversation is, by the user's words with which it opens."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence

from openagent_jax.messages import Message

# What programs put into a question anew on each run: a time to the second, or a random id.
_PASSING = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?|\b1\d{9}(\d{3}|\.\d+)?\b"
    r"|\b[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b|pytest-\d+|\btmp\w{8}\b"
)


def words_of(messages: Iterable[Message]) -> str:
    return "\n".join(message["content"] for message in messages if message["role"] == "user")


def _stem(words: str) -> str:
    lasting = _PASSING.sub("", words)
    return hashlib.sha256(lasting.encode(errors="replace")).hexdigest()[:8]


def task_ids(openings: Sequence[str]) -> list[str]:
    """An id for each opening, which is the same in another run, whatever the order there."""
    ids = [""] * len(openings)
    counts: dict[str, int] = {}
    for at in sorted(range(len(openings)), key=lambda at: openings[at]):
        stem = _stem(openings[at])
        counts[stem] = counts.get(stem, 0) + 1
        ids[at] = stem if counts[stem] == 1 else f"{stem}.{counts[stem]}"
    return ids


class Openings:
    """The tasks' openings, by the tasks' ids."""

    def __init__(self, openings: Mapping[str, str]) -> None:
        self._exact: dict[str, list[str]] = {}
        self._alike: dict[str, list[str]] = {}
        for task_id, words in openings.items():
            self._exact.setdefault(words, []).append(task_id)
            self._alike.setdefault(_stem(words), []).append(task_id)

    def tasks_for(self, words: str) -> Sequence[str]:
        """The tasks that open so. There are several if a program asks one question twice."""
        return self._exact.get(words) or self._alike.get(_stem(words), ())
