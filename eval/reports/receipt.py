"""`receipt.json`: what binds each score to what was changed, and to what the agent did."""

import hashlib
import json
import platform
import shlex
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from eval import journal
from eval.agents.subjects import Subject
from eval.reports import changes
from openagent_jax.configuration import flatten
from openagent_jax.folders import FORMAT, write_whole
from openagent_jax.settings import TiersSettings
from sandbox.core.world import World
from sandbox.shifts.conditions import Condition
from sandbox.worlds.poi.tasks import Task

RECEIPT = "receipt.json"
_SEARCHED = "A task is solvable if a search finds a chain of working tools from its facts."
_FOLLOWED = "A task is solvable if a working tool is listed for each of its known calls."
_OF_EPISODE = ("task", "shift", "target", "ending", "correct", "refused", "failure", "failure_turn")


def tasks_hash(world: World, tasks: Sequence[Task]) -> str:
    content = world.tasks_fingerprint or world.fingerprint
    listed = [content, *((task.id, task.question) for task in tasks)]
    return hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16]


def setting_flags(used: Mapping[str, Any]) -> Iterator[str]:
    """For every setting of an evaluation that is not the default."""
    defaults = flatten(TiersSettings().model_dump(mode="json"))
    for key, value in flatten(used).items():
        if key == "paper":
            yield from ["--paper"] * value
        elif value != defaults[key]:
            yield f"--set={key}={','.join(value) if isinstance(value, list) else value}"


def heading(
    subject: Subject, world: World, results: Mapping[str, Any], conditions: Sequence[Condition]
) -> dict[str, Any]:
    """All but the episodes."""
    tasks = world.tasks[: results["tasks"]]
    packages = ("openagent-jax", "jax", "flax", "transformers", "openai")
    return {
        "format": FORMAT,
        "command": shlex.join(
            ["openagent", "tiers", *subject.flags, *setting_flags(results["settings"])]
        ),
        "versions": {
            "python": platform.python_version(),
            **{p: metadata.version(p) for p in packages},
        },
        "agent": results["agent"],
        "training": subject.training,
        "world": {"name": world.name, "fingerprint": world.fingerprint, **vars(world.setup)},
        "tasks": {"count": len(tasks), "hash": tasks_hash(world, tasks)},
        "solvability_rule": _SEARCHED if tasks[0].goal else _FOLLOWED,
        "conditions": [
            {**scores, **changes.describe(world, condition, tasks)}
            for condition, scores in zip(conditions, results["conditions"], strict=True)
        ],
    }


def write(head: Mapping[str, Any], folder: Path) -> None:
    """An episode a line, since there may be tens of thousands."""

    def parts() -> Iterator[str]:
        yield json.dumps(head, indent=2).removesuffix("\n}") + ',\n  "episodes": ['
        for at, row in enumerate(journal.rows(folder)):
            entry = {key: row.get(key) for key in _OF_EPISODE} | row.get("evidence", {})
            yield f"{',' * bool(at)}\n    {json.dumps(entry)}"
        yield "\n  ]\n}\n"

    write_whole(folder / RECEIPT, parts())
