"""`receipt.json`: what binds each score to what was changed, and to what the agent did."""

import contextlib
import dataclasses
import json
import platform
from collections.abc import Iterator
from importlib import metadata
from typing import Any

from eval.log import journal
from eval.log.eval_log import EvalLog
from eval.plan import Plan
from eval.reports import changes
from eval.runners.runner import Subject
from openagent_jax.folders import FORMAT, write_whole
from openagent_jax.runs import Run
from sandbox.worlds.registry import knowledge_of_logs

RECEIPT = "receipt.json"
_PACKAGES = ("openagent-jax", "jax", "flax", "transformers", "openai")
_OF_EPISODE = ("task", "shift", "target", "ending", "correct", "refused", "failure", "failure_turn")


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        with contextlib.suppress(metadata.PackageNotFoundError):  # evaluation needs no JAX
            versions[package] = metadata.version(package)
    return versions


def _training(run: Run) -> dict[str, Any]:
    record = run.read_record()
    tools = record.get("tools")
    if tools is None:  # the earliest runs list none, and had the sandbox's
        tools = [tool.name for known in knowledge_of_logs() for tool in known.tools]
    regime = run.settings().model_dump(mode="json", exclude={"eval"})
    return {"tools": tools, "kinds_of_change": record["trained_on"], "settings": regime}


def _heading(log: EvalLog, plan: Plan, subject: Subject) -> dict[str, Any]:
    """All of the receipt but its episodes."""
    world = plan.world
    return {
        "format": FORMAT,
        "command": log.command,
        "versions": _versions(),
        "agent": log.agent,
        "training": subject.run and _training(subject.run),
        "world": {
            "name": world.name,
            "fingerprint": world.fingerprint,
            "split": world.setup.split,
            "seed": world.setup.seed,
            "paper": plan.settings.paper,
            "native": world.setup.protocol.passes_tools,
        },
        "tasks": {"count": log.tasks, "hash": log.tasks_hash},
        "solvability_rule": world.solvability_rule,
        "conditions": [
            dataclasses.asdict(result) | changes.describe(plan, condition)
            for condition, result in zip(plan.conditions, log.conditions, strict=True)
        ],
    }


def write(log: EvalLog, plan: Plan, subject: Subject) -> None:
    """Writes an episode a line, since there may be tens of thousands."""
    head = _heading(log, plan, subject)
    folder = log.folder.path

    def parts() -> Iterator[str]:
        yield json.dumps(head, indent=2).removesuffix("\n}") + ',\n  "episodes": ['
        for at, row in enumerate(journal.rows(folder)):
            entry = {key: row.get(key) for key in _OF_EPISODE} | row.get("evidence", {})
            separator = "," if at else ""
            yield f"{separator}\n    {json.dumps(entry)}"
        yield "\n  ]\n}\n"

    write_whole(folder / RECEIPT, parts())
