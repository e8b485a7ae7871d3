"""`reference.jsonl`: the conversations of a program's first run, which are its tasks."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from eval.costs import Usage, of_conversation, tokens_in
from eval.runners.program.dialogue import Dialogue
from eval.runners.program.openings import Opening, opening_of, task_ids
from openagent_jax.folders import write_whole
from sandbox.core.conversation import Conversation
from sandbox.formats.chat_rows import read_conversation
from sandbox.formats.rows import read_rows

REFERENCE = "reference.jsonl"
UNUSABLE = "unusable-run.jsonl"


@dataclass(frozen=True)
class ReferenceConversation:
    conversation: Conversation
    opening: Opening
    usage: Usage


def write(dialogues: Sequence[Dialogue], folder: Path) -> None:
    """Writes a log, whose rows also have their `task`, `opening` (in messages) and `usage`."""
    lines = []
    for task, each in zip(task_ids([each.opening for each in dialogues]), dialogues, strict=True):
        episode = each.episode
        usage = [each.responses, episode.prompt_tokens, episode.completion_tokens]
        row = {**each.as_row(), "task": task, "opening": episode.opening, "usage": usage}
        lines.append(json.dumps(row) + "\n")
    write_whole(folder / REFERENCE, lines)


def set_aside(folder: Path) -> None:
    """Keeps a first run that is of no use where it can be read, and frees its place."""
    (folder / REFERENCE).replace(folder / UNUSABLE)


def read(folder: Path, skipped: list[str]) -> dict[str, ReferenceConversation]:
    """The conversations by task. Those that no log could hold go into `skipped`, with the cause."""
    return dict(read_rows(folder / REFERENCE, _read_row, skipped))


def _read_row(row: dict[str, Any]) -> tuple[str, ReferenceConversation]:
    opening = row["messages"][: row["opening"]]
    usage = Usage(*row["usage"])
    if not usage.read:  # the server did not count, as in a stream without `include_usage`
        usage = of_conversation(tokens_in([opening, row["tools"]]), int(usage.requests))
    given = read_conversation({"messages": opening}).turns
    conversation = replace(read_conversation(row), extra={"opening": len(given)})
    return row["task"], ReferenceConversation(conversation, opening_of(opening), usage)
