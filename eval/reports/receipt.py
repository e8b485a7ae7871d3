"""`receipt.json`: what binds each score to what was changed, and to what the agent did."""

import contextlib
import dataclasses
import hashlib
import json
import platform
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from eval import journal
from eval.plan import EvaluationPlan
from eval.reports import changes
from eval.runners.subjects import Subject
from eval.scoring.scores import Scores
from openagent_jax.configuration import flatten
from openagent_jax.folders import FORMAT, write_whole
from openagent_jax.settings import TiersSettings
from sandbox.core.task import Task
from sandbox.core.world import World

RECEIPT = "receipt.json"
_PACKAGES = ("openagent-jax", "jax", "flax", "transformers", "openai")
_OF_EPISODE = ("task", "shift", "target", "ending", "correct", "refused", "failure", "failure_turn")


def tasks_hash(world: World, tasks: Sequence[Task]) -> str:
    content = world.tasks_fingerprint or world.fingerprint
    listed = [content, *((task.id, task.question) for task in tasks)]
    return hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16]


def questions_hash(world: World, tasks: Sequence[Task]) -> str:
    listed = [(task.id, world.statement(task)) for task in tasks]
    return hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16]


def setting_flags(used: Mapping[str, Any]) -> Iterator[str]:
    """A flag for every setting of an evaluation that is not the default."""
    defaults = flatten(TiersSettings().model_dump(mode="json"))
    for key, value in flatten(used).items():
        if key == "paper" and value:
            yield "--paper"
        elif value == "[hidden]":  # a header, which the reader has to put in a variable
            yield f"--set={key}=${re.sub(r'[^A-Z0-9]', '_', key.rpartition('.')[2].upper())}"
        elif key != "paper" and key not in defaults:  # a field of a body, or a header
            yield f"--set={key}={value if isinstance(value, str) else json.dumps(value)}"
        elif key == "world" and value != defaults[key]:
            yield f"--world={value}"
        elif key != "paper" and value != defaults[key]:
            yield f"--set={key}={','.join(value) if isinstance(value, list) else value}"


def command_of(subject: Subject, used: Mapping[str, Any]) -> str:
    """The command that repeats an evaluation with these settings."""
    words = subject.command or ("tiers", *subject.flags, *setting_flags(used))
    return shlex.join(["openagent", *words])


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        with contextlib.suppress(metadata.PackageNotFoundError):  # evaluation needs no JAX
            versions[package] = metadata.version(package)
    return versions


def heading(subject: Subject, plan: EvaluationPlan, scores: Scores) -> dict[str, Any]:
    """All of the receipt but its episodes."""
    world = plan.world
    return {
        "format": FORMAT,
        "command": scores.command,
        "versions": _versions(),
        "agent": scores.agent,
        "training": subject.training,
        "world": {
            "name": world.name,
            "fingerprint": world.fingerprint,
            "split": world.setup.split,
            "seed": world.setup.seed,
            "paper": world.setup.paper,
            "native": world.setup.protocol.passes_tools,
        },
        "tasks": {"count": scores.tasks, "hash": scores.tasks_hash},
        "solvability_rule": world.solvability_rule,
        "conditions": [
            dataclasses.asdict(result) | changes.describe(world, condition, plan.played[condition])
            for condition, result in zip(plan.conditions, scores.conditions, strict=True)
        ],
    }


def write(head: Mapping[str, Any], folder: Path) -> None:
    """Writes an episode a line, since there may be tens of thousands."""

    def parts() -> Iterator[str]:
        yield json.dumps(head, indent=2).removesuffix("\n}") + ',\n  "episodes": ['
        for at, row in enumerate(journal.rows(folder)):
            entry = {key: row.get(key) for key in _OF_EPISODE} | row.get("evidence", {})
            separator = "," if at else ""
            yield f"{separator}\n    {json.dumps(entry)}"
        yield "\n  ]\n}\n"

    write_whole(folder / RECEIPT, parts())
