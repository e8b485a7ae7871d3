"""A whole log: its conversations with their tools, and the split that each belongs to."""

import fnmatch
import functools
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.settings import LogSettings
from sandbox.core.conversation import Conversation, Exchange
from sandbox.core.schemas import hinted_as_reading
from sandbox.core.tool import Spec
from sandbox.formats.chat_rows import lists_tools, read_conversation
from sandbox.formats.logs.conversion import ChatRows
from sandbox.formats.logs.prefixes import Prefixes
from sandbox.formats.logs.tools import LogTools, read_tools
from sandbox.formats.rows import read_rows

_SPLITS = ("test",) * 4 + ("dev",) + ("train",) * 15


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


class Log:
    """Conversations in a file or a list. It can be read again and again, one row at a time."""

    def __init__(
        self,
        source: Path | list[Any],
        settings: LogSettings,
        skip_flag: str = "",
        tools: Sequence[Spec] = (),
    ) -> None:
        self._source = source
        self._name = source if isinstance(source, Path) else "`conversations`"
        self._settings = settings
        self._cure = f"; mend it, or give {skip_flag}" if skip_flag else ""
        given = read_tools(Path(settings.tools).expanduser()) if settings.tools else tools
        self._tools = LogTools(given)
        self._chat_rows = ChatRows()
        self.skipped: list[str] = []

    def _rows(self) -> Iterator[tuple[Conversation, bool]]:
        """Each conversation, and whether it is bare: without the list of tools that it needs."""
        self._chat_rows.rewind()
        self.skipped = []
        skipped = self.skipped if self._settings.skip_bad_rows else None
        for found in read_rows(self._source, self._read, skipped, self._cure):
            yield from found

    def _read(self, row: Any) -> list[tuple[Conversation, bool]]:
        rows = []
        for chat_row in self._chat_rows.of(row):
            found = read_conversation(chat_row)
            needs_tools = bool(found.calls()) or not lists_tools(chat_row)
            rows.append((found, needs_tools and not found.tools))
        return rows

    @functools.cached_property
    def _prefixes(self) -> Prefixes:
        """From a first reading, which also shows what tools the rows lack."""
        prefixes = Prefixes()
        for found, is_bare in self._rows():
            self._tools.observe(found, is_bare)
            if self._settings.join_requests:
                prefixes.observe(found)
        if count := len(self._tools.inferred):
            log(f"{self._name} lacks the schemas of {count} tools; they are inferred.")
        return prefixes

    def __iter__(self) -> Iterator[Conversation]:
        prefixes = self._prefixes
        omissions = self._chat_rows.omissions
        is_empty = True
        last: tuple[Spec, ...] = ()
        for found, is_bare in self._rows():
            if found in prefixes:
                omissions["rows only begin a longer row, and are counted with it"] += 1
                continue
            if _awaits_model(found):
                omissions["conversations end without the model's turn"] += 1
            tools = self._tools.of(found, is_bare)
            last = last if tools == last else tools  # one copy for the rows that share it
            reads = frozenset(spec["name"] for spec in last if self._only_reads(spec))
            names = (spec["name"] for spec in last)
            handover = frozenset(name for name in names if matches(name, self._settings.handover))
            is_empty = False
            yield replace(found, tools=last, reads=reads, handover=handover)
        for what, count in omissions.items():
            log(f"In {self._name}, {count} {what}.")
        if self.skipped:
            log(f"Skipped {len(self.skipped)} bad rows; the first: {self.skipped[0]}")
        if is_empty:
            cure = "; turn on your tracer's capture of content" if omissions else ""
            raise InputError(f"{self._name} holds no conversation{cure}")

    def _only_reads(self, spec: Spec) -> bool:
        return hinted_as_reading(spec) or matches(spec["name"], self._settings.reads)


def _awaits_model(conversation: Conversation) -> bool:
    last = conversation.turns[-1] if conversation.turns else None
    if isinstance(last, Exchange):
        return last.reply is not None
    return last is None or last.role != "assistant"


def split_of(conversation: Conversation) -> str:
    """The split that a conversation is in. It goes by the opening, which no operator changes."""
    opening: list[Any] = []
    for turn in conversation.turns:
        if isinstance(turn, Exchange):
            break
        if turn.role == "user":
            opening.append(turn.text)
    return _SPLITS[zlib.crc32(json.dumps(opening).encode()) % len(_SPLITS)]
