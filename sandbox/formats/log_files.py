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
from sandbox.formats.dialects import ChatRows
from sandbox.formats.files import is_parquet
from sandbox.formats.openapi import is_openapi, read_operations
from sandbox.formats.prefixes import Beginnings
from sandbox.formats.rows import parse, read_rows

_JSON_TYPES: dict[type, str] = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}
_SPLITS = ("test",) * 4 + ("dev",) + ("train",) * 15
_MOST_INFERRED = 256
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


def _infer(calls: Iterable[Exchange]) -> tuple[Spec, ...]:
    """The simplest schemas that these calls fit."""
    types: dict[str, dict[str, set[str]]] = {}  # by tool and parameter
    always_given: dict[str, set[str]] = {}
    for call in calls:
        always_given.setdefault(call.name, set(call.arguments)).intersection_update(call.arguments)
        seen = types.setdefault(call.name, {})
        for key, value in call.arguments.items():
            seen.setdefault(key, set()).add(_JSON_TYPES[type(value)])
        if len(types) > _MOST_INFERRED:
            raise InputError(f"rows without `tools` call over {_MOST_INFERRED} tools; list them")
    specs = []
    for name in sorted(types):
        properties = {key: _schema_of(seen) for key, seen in types[name].items()}
        required = [key for key in properties if key in always_given[name]]
        schema = {"type": "object", "properties": properties, "required": required}
        specs.append({"name": name, "description": "", "parameters": schema})
    return tuple(specs)


def _schema_of(types: set[str]) -> dict[str, str]:
    if "number" in types:
        types = types - {"integer"}
    return {"type": min(types)} if len(types) == 1 else {}


class Log:
    """A file of conversations. It can be gone through again and again, one row at a time."""

    def __init__(self, path: Path, settings: LogSettings, skip_flag: str) -> None:
        self.path = path
        self._settings = settings
        self._skip_flag = skip_flag
        self._given = read_tools(Path(settings.tools).expanduser()) if settings.tools else ()
        self.skipped: list[str] = []
        self._unanswered = 0

    def _rows(self, skipped: list[str] | None) -> Iterator[tuple[Conversation, bool]]:
        """Each conversation, and whether it is bare: without the list of tools that it needs."""
        chat_rows = ChatRows()

        def read(row: Any) -> tuple[Conversation, bool]:
            found = read_conversation(row)
            return found, not found.tools and (bool(found.calls()) or not lists_tools(row))

        for found in self._read_rows(lambda row: list(map(read, chat_rows.of(row))), skipped):
            yield from found
        self._unanswered = chat_rows.unanswered

    @functools.cached_property
    def _beginnings(self) -> Beginnings:
        if not self._settings.join_requests:
            return Beginnings(())
        skipped: list[str] | None = [] if self._settings.skip_bad_rows else None
        return Beginnings(conversation for conversation, _ in self._rows(skipped))

    def _read_rows(self, read: Callable[[Any], T], skipped: list[str] | None) -> Iterator[T]:
        return read_rows(self.path, read, skipped, f"; mend it, or give {self._skip_flag}")

    @functools.cached_property
    def _missing_tools(self) -> tuple[Spec, ...]:
        if self._given:
            return self._given
        specs = _infer(call for c, bare in self._rows([]) if bare for _, call in c.calls())
        if specs:
            log(f"{self.path} lists no tools, so {len(specs)} are inferred from its calls.")
        return specs

    def __iter__(self) -> Iterator[Conversation]:
        self.skipped = []
        count = 0
        begun = 0
        last: tuple[Spec, ...] = ()
        for found, bare in self._rows(self.skipped if self._settings.skip_bad_rows else None):
            if found in self._beginnings:
                begun += 1
                continue
            listed = {spec["name"] for spec in found.tools}
            called = {call.name for _, call in found.calls()} - listed
            lacking = tuple(spec for spec in self._given if spec["name"] in called)
            tools = self._missing_tools if bare else found.tools + lacking
            last = last if tools == last else tools  # one copy for the rows that share it
            reads = frozenset(spec["name"] for spec in last if self._only_reads(spec))
            count += 1
            yield replace(found, tools=last, reads=reads)
        if self.skipped:
            log(
                f"Skipped {len(self.skipped)} bad rows of {self.path}; the first: {self.skipped[0]}"
            )
        if self._unanswered:
            log(f"{self._unanswered} requests in {self.path} have no response, and are left out.")
        if begun:
            log(f"{begun} rows of {self.path} only begin a longer row, and are counted with it.")
        if not count:
            raise InputError(
                f"{self.path} holds no conversation. If it holds spans, they need the attribute "
                "gen_ai.input.messages; turn on your tracer's capture of content"
            )

    def _only_reads(self, spec: Spec) -> bool:
        return hinted_as_reading(spec) or matches(spec["name"], self._settings.reads)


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
