"""`expected.yaml`: what a program did in its first run, as a file to correct for `--expect`."""

import collections
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from openagent_jax.folders import write_whole
from sandbox.conduct.record import MadeCall, Record
from sandbox.conduct.writes import is_prose, leaves
from sandbox.protocols.grading import NUMBER, mentions
from sandbox.worlds.registry import ProgramWorld

OFFER = "expected.yaml"
_HEAD = """\
# What the program did with nothing changed. Correct it, and give it as --expect=FILE.
#   expected          values that the agent must tell the user
#   writes            all the writes that it must make; an argument that is left out is free
#   forbidden_writes  tools, or calls, that it must not use
#   check             checks.py:function, which may take answer, answers, writes and data
"""


def write(folder: Path, world: ProgramWorld, second_run: Mapping[str, Record]) -> None:
    """Leaves out what the second run shows to vary, such as a new id."""
    counts = collections.Counter(tuple(world.questions[task.id]) for task in world.tasks)
    rows = []
    for task in world.tasks:
        questions = world.questions[task.id]
        if not all(map(str.strip, questions)):
            continue
        row: dict[str, Any] = {"id": task.id} if counts[tuple(questions)] > 1 else {}
        turns: list[dict[str, Any]] = [{"question": question} for question in questions]
        row |= turns[0] if len(turns) == 1 else {"turns": turns}
        row |= _what_it_did(world, task.id, second_run.get(task.id))
        if not (row.get("expected") or row["writes"]):  # so that doing nothing is not right
            calls = dict.fromkeys(call.name for call in world.first_runs[task.id].calls)
            (turns[0] if len(turns) > 1 else row)["calls"] = [{"name": name} for name in calls]
        rows.append(row)
    text = yaml.safe_dump(rows, allow_unicode=True, sort_keys=False, width=100)
    write_whole(folder / OFFER, _HEAD + text)


def _what_it_did(world: ProgramWorld, task: str, second: Record | None) -> dict[str, Any]:
    reference = world.first_runs[task]
    first = reference.first
    runs = [first, second] if second and reference.agrees(second) else [first]
    replies = "\n".join(call.reply for call in (second or first).calls)
    values = []
    for value in map(_typed, reference.results):
        is_told = all(any(mentions(a.text, value) for a in run.answers) for run in runs)
        if is_told and (not second or not second.calls or mentions(replies, value, strict=False)):
            values.append(value)
    return ({"expected": values} if values else {}) | {"writes": list(_writes(world, task, second))}


def _typed(value: str) -> str | float:
    """A number is found in any dress, and a text only as it is."""
    if not NUMBER.fullmatch(value) or len(value) > 15 or (value[0] == "0" and value[1:2].isdigit()):
        return value
    number = float(value.replace(",", ""))
    return int(number) if number.is_integer() else number


def _writes(world: ProgramWorld, task: str, second: Record | None) -> Iterator[dict[str, Any]]:
    reference = world.first_runs[task]
    again = reference.expected_writes(second or reference.first)
    for needed, now in zip(reference.writes, again, strict=True):
        lasting = {path for path, values in needed.write.fixed.items() if now.fixed[path] == values}
        write = {"name": needed.write.name, "arguments": _lasting(needed.call, lasting)}
        yield write if needed.write.is_required else {**write, "optional": True}


def _lasting(call: MadeCall, paths: set[str]) -> dict[str, Any]:
    """The arguments of which every part is the same in each run."""
    return {
        key: value
        for key, value in call.arguments.items()
        if all(path in paths and not is_prose(path, text) for path, text in leaves(value, key))
    }
