"""What a program's episodes are graded by: its first run, and what its user has said is right."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from openagent_jax.folders import FORMAT, read_versioned, write_json
from sandbox.core.conversation import Conversation
from sandbox.formats.chat_rows import read_conversation
from sandbox.formats.rows import read_rows
from sandbox.formats.tasks import TaskRow

REFERENCE = "reference.jsonl"
EXPECTATIONS = "expectations.json"


def read_conversations(folder: Path, skipped: list[str]) -> dict[str, Conversation]:
    """By task, each with its sub-agents and its `row` among its extras.

    Those that no log could hold go into `skipped`, with the cause.
    """
    found = dict(read_rows(folder / REFERENCE, _read_row, skipped))
    for each in found.values():
        row = each.extra["row"]
        if parent := found.get(row.get("parent")):
            parent.extra["sub_agents"].append((row["call"], each))
    return {task: each for task, each in found.items() if "parent" not in each.extra["row"]}


def _read_row(row: dict[str, Any]) -> tuple[str, Conversation]:
    given = read_conversation({"messages": row["messages"][: row["opening"]]}).turns
    extra = {"opening": len(given), "sub_agents": [], "row": row}
    return row["task"], replace(read_conversation(row), extra=extra)


def write_expectations(folder: Path, rows: Mapping[str, TaskRow]) -> None:
    tasks = {task: row.model_dump(mode="json", exclude_defaults=True) for task, row in rows.items()}
    write_json(folder / EXPECTATIONS, {"format": FORMAT, "tasks": tasks})


def read_expectations(folder: Path) -> dict[str, TaskRow] | None:
    """By task. None for an evaluation of an earlier release, or of no program."""
    if not (folder / EXPECTATIONS).exists():
        return None
    tasks = read_versioned(folder / EXPECTATIONS)["tasks"]
    return {task: TaskRow.model_validate(row) for task, row in tasks.items()}
