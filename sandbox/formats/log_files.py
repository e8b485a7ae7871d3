"""A whole log: its conversations with their tools, and the split that each belongs to."""

import fnmatch
import functools
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.settings import LogSettings
from sandbox.core.conversation import Conversation, Exchange
from sandbox.core.schemas import hinted_as_reading
from sandbox.core.tool import Spec
from sandbox.formats.chat_rows import lists_tools, read_conversation, read_specs
from sandbox.formats.files import is_parquet
from sandbox.formats.inference import Inference
from sandbox.formats.log_rows import ChatRows
from sandbox.formats.openapi import is_openapi, read_operations
from sandbox.formats.prefixes import Prefixes
from sandbox.formats.rows import parse, read_rows
from sandbox.formats.spans import UNLOGGED

_SPLITS = ("test",) * 4 + ("dev",) + ("train",) * 15
T = TypeVar("T")


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def read_tools(path: Path) -> tuple[Spec, ...]:
    """From a file of schemas: an array, one a line, an object with `tools`, or OpenAPI."""
    if not is_parquet(path) and is_openapi(path):
        return tuple(operation.spec for operation in read_operations(path))

    def read(row: Any) -> tuple[Spec, ...]:
        return read_specs(row["tools"] if lists_tools(row) and "name" not in row else row)

    specs = {spec["name"]: spec for row in read_rows(path, read) for spec in row}
    if not specs:
        raise InputError(f"{path} holds no tool")
    return tuple(specs.values())


class Log:
    """A file of conversations. It can be gone through again and again, one row at a time."""

    def __init__(self, path: Path, settings: LogSettings, skip_flag: str) -> None:
        self.path = path
        self._settings = settings
        self._skip_flag = skip_flag
        self._given = read_tools(Path(settings.tools).expanduser()) if settings.tools else ()
        self._chat_rows = ChatRows()
        self.skipped: list[str] = []

    def _read_rows(self, read: Callable[[Any], T], skipped: list[str] | None) -> Iterator[T]:
        return read_rows(self.path, read, skipped, f"; mend it, or give {self._skip_flag}")

    def _rows(self, skipped: list[str]) -> Iterator[tuple[Conversation, bool]]:
        """Each conversation, and whether it is bare: without the list of tools that it needs."""

        def read(row: Any) -> Iterator[tuple[Conversation, bool]]:
            for chat_row in self._chat_rows.of(row):
                found = read_conversation(chat_row)
                yield found, not found.tools and (bool(found.calls()) or not lists_tools(chat_row))

        self._chat_rows.rewind()
        kept = skipped if self._settings.skip_bad_rows else None
        for found in self._read_rows(lambda row: list(read(row)), kept):
            yield from found

    @functools.cached_property
    def _survey(self) -> tuple[Prefixes, tuple[Spec, ...]]:
        """From a first reading: the rows that begin others, and the tools that rows lack."""
        inference = Inference()

        def conversations() -> Iterator[Conversation]:
            for found, is_bare in self._rows([]):
                unlogged = {spec["name"] for spec in found.tools if spec["parameters"] == UNLOGGED}
                unlogged -= {spec["name"] for spec in self._given}
                for _, call in found.calls():
                    if (is_bare and not self._given) or call.name in unlogged:
                        inference.add(call)
                if self._settings.join_requests:
                    yield found

        prefixes = Prefixes(conversations())
        inferred = inference.specs()
        if inferred:
            log(f"{self.path} lacks the schemas of {len(inferred)} tools; they are inferred.")
        return prefixes, inferred

    def __iter__(self) -> Iterator[Conversation]:
        prefixes, inferred = self._survey
        self.skipped = []
        omissions = self._chat_rows.omissions
        is_empty = True
        last: tuple[Spec, ...] = ()
        for found, is_bare in self._rows(self.skipped):
            if found in prefixes:
                omissions["rows only begin a longer row, and are counted with it"] += 1
                continue
            if _awaits_model(found):
                omissions["conversations end without the model's turn"] += 1
            tools = (self._given or inferred) if is_bare else self._completed(found, inferred)
            last = last if tools == last else tools  # one copy for the rows that share it
            reads = frozenset(spec["name"] for spec in last if self._only_reads(spec))
            is_empty = False
            yield replace(found, tools=last, reads=reads)
        if self.skipped:
            omissions[f"bad rows are skipped; the first: {self.skipped[0]}"] = len(self.skipped)
        for what, count in omissions.items():
            log(f"In {self.path}, {count} {what}.")
        if is_empty:
            cure = "; turn on your tracer's capture of content" if omissions else ""
            raise InputError(f"{self.path} holds no conversation{cure}")

    def _completed(self, found: Conversation, inferred: Sequence[Spec]) -> tuple[Spec, ...]:
        """A row's tools, with the schemas that were not logged and the given ones that it calls."""
        given = {spec["name"]: spec for spec in self._given}
        schemas = {spec["name"]: spec["parameters"] for spec in inferred}
        tools = {spec["name"]: spec for spec in found.tools}
        for name, spec in tools.items():
            if spec["parameters"] == UNLOGGED:
                schema = schemas.get(name, {"type": "object", "properties": {}})
                tools[name] = given.get(name, {**spec, "parameters": schema})
        for _, call in found.calls():
            if call.name in given:
                tools.setdefault(call.name, given[call.name])
        return tuple(tools.values())

    def _only_reads(self, spec: Spec) -> bool:
        return hinted_as_reading(spec) or matches(spec["name"], self._settings.reads)


def _awaits_model(conversation: Conversation) -> bool:
    last = conversation.turns[-1] if conversation.turns else None
    if isinstance(last, Exchange):
        return last.reply is not None
    return last is None or last.role != "assistant"


class GivenRows(Log):
    """A log whose rows a program holds, and has passed to the Python API."""

    def __init__(self, rows: Iterable[Any], tools: Sequence[Any], settings: LogSettings) -> None:
        super().__init__(Path("`conversations`"), settings, skip_flag="")
        self._held = list(rows)
        try:
            self._given = read_specs(list(tools))
        except ValueError as error:
            raise InputError(f"`tools`: {error}") from error

    def _read_rows(self, read: Callable[[Any], T], skipped: list[str] | None) -> Iterator[T]:
        for index, row in enumerate(self._held):
            try:
                found = read(parse(json.dumps(row)))  # a copy, with a file's limits
            except (ValueError, TypeError, RecursionError) as error:
                raise InputError(f"conversations[{index}]: {error}") from error
            yield found


def split_of(conversation: Conversation) -> str:
    """The split that a conversation is in. It goes by the opening, which no operator changes."""
    opening: list[Any] = []
    for turn in conversation.turns:
        if isinstance(turn, Exchange):
            break
        if turn.role == "user":
            opening.append(turn.text)
    return _SPLITS[zlib.crc32(json.dumps(opening).encode()) % len(_SPLITS)]
