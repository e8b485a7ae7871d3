"""`histories.jsonl`: the early messages of long logged conversations, each held once.

Every call in a log is a task that starts from all messages before it. Stored whole, the episodes
of one conversation would grow with the square of its length.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from openagent_jax.masking import masked
from openagent_jax.messages import Message

HISTORIES = "histories.jsonl"
KEPT = 12  # of the messages that an episode starts with, besides the system prompt
Row = dict[str, Any]


def _moved(row: Row, places: int) -> Row:
    """The row with its positions among the messages moved."""
    turn = row["failure_turn"]
    steps = [{**step, "turn": step["turn"] + places} for step in row["evidence"]["steps"]]
    evidence = {**row["evidence"], "steps": steps}
    writes = [{**write, "turn": write["turn"] + places} for write in row.get("writes", ())]
    moved = {"failure_turn": None if turn is None else turn + places, "evidence": evidence}
    return {**row, **moved, "writes": writes}


class HistoryWriter:
    """Writes each message with the id of the one before it, so histories share their start."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: TextIO | None = None
        self._written: set[str] = set()

    def shortened(self, row: Row, opening: int) -> Row:
        """The row without the early part of its `opening` messages, which goes into the file."""
        messages = row["messages"]
        start = int(messages[0]["role"] == "system")
        end = opening - KEPT
        if end <= start:
            return row
        last = None
        for message in messages[start:end]:
            last = self._add(last, message)
        omitted = {"at": start, "messages": end - start, "last": last}
        kept = messages[:start] + messages[end:]
        return {**_moved(row, start - end), "messages": kept, "omitted": omitted}

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _add(self, before: str | None, message: Message) -> str:
        message_id = hashlib.sha256(json.dumps([before, message]).encode()).hexdigest()[:16]
        if message_id not in self._written:
            if self._file is None:
                self._file = self._path.open("a", encoding="utf-8", buffering=1)
                self._file.write("\n" if self._file.tell() else "")  # a crash may have cut a line
            line = {"id": message_id, "before": before, "message": message}
            self._file.write(masked(json.dumps(line)) + "\n")
            self._written.add(message_id)
        return message_id


def _lines(folder: Path) -> Iterator[Row]:
    for path in folder.glob("histories*.jsonl"):
        with path.open("rb") as file:
            for line in file:
                try:
                    yield json.loads(line)
                except ValueError:  # no episode names a line that a crash has cut off
                    continue


class Histories:
    def __init__(self, folder: Path) -> None:
        self._lines = {line["id"]: line for line in _lines(folder)}

    def whole(self, row: Row) -> Row:
        """An episode's row with all its messages."""
        if "omitted" not in row:
            return row
        omitted = row["omitted"]
        early = []
        message_id = omitted["last"]
        while message_id:
            early.append(self._lines[message_id]["message"])
            message_id = self._lines[message_id]["before"]
        at = omitted["at"]
        messages = [*row["messages"][:at], *reversed(early), *row["messages"][at:]]
        return {**_moved(row, len(early)), "messages": messages}
