"""Runs an agent through the conditions, and writes the evaluation folder."""

import contextlib
import dataclasses
import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from eval.agents import Subject
from eval.metrics import summarise
from eval.outcomes import Outcome, judge
from openagent_jax.agent import Agent
from openagent_jax.console import log, progress
from openagent_jax.errors import InputError, RunError
from openagent_jax.runs import FORMAT, claim, write_whole
from openagent_jax.settings import EvalSettings
from sandbox.conditions import LAYOUTS, Case, Condition, pose, select
from sandbox.driver import drive
from sandbox.episode import Episode
from sandbox.tasks import SIZES, make_split

RESULTS, EPISODES = "results.json", "episodes.jsonl"
_ERRORS_BEFORE_GIVING_UP = 10
_FIELDS = [field.name for field in dataclasses.fields(Outcome)]


def plan(settings: EvalSettings) -> tuple[list[Condition], int]:
    """The conditions, and the number of tasks in each. Cheap, so it also serves as a check."""
    size = SIZES[settings.split]
    count = size if settings.tasks == "all" else settings.tasks
    if count > size:
        raise InputError(f"the {settings.split} split has {size} tasks, not {count}; ask for 'all'")
    return select(settings.shifts, settings.targets), count


def refuse_finished(out: Path) -> None:
    if (out / RESULTS).exists():
        raise InputError(f"{out} holds a finished evaluation; choose another --out")


def evaluate(subject: Subject, settings: EvalSettings, paper: bool, out: Path) -> dict[str, Any]:
    """Returns the results. Their file is written last, and marks the folder as finished."""
    conditions, count = plan(settings)
    outcomes: dict[Condition, list[Outcome]] = defaultdict(list)
    with claim(out, EPISODES):
        refuse_finished(out)
        if (out / EPISODES).exists():
            kept = (out / EPISODES).rename(out / f"unfinished-{time.time_ns()}.jsonl")
            log(f"Starting again; the episodes of the unfinished evaluation are in {kept}")
        log(f"Evaluating {len(conditions)} conditions x {count} tasks, in {out}")
        with (
            (out / EPISODES).open("w", encoding="utf-8") as lines,
            progress("Evaluating", len(conditions) * count) as advance,
            contextlib.redirect_stdout(sys.stderr),  # what an agent prints is no result
        ):
            for case, episode in _play(subject.agent, conditions, count, settings, paper):
                outcome = judge(case, episode)
                outcomes[case.condition].append(outcome)
                row = {name: getattr(outcome, name) for name in _FIELDS}
                lines.write(json.dumps({**row, "messages": episode.messages}) + "\n")
                advance(outcome.shift)
        clean = outcomes[conditions[0]]
        results = {
            "format": FORMAT,
            "version": metadata.version("openagent-jax"),
            "agent": subject.description,
            "settings": {**settings.model_dump(mode="json"), "paper": paper},
            "tasks": count,
            "tasks_in_split": SIZES[settings.split],
            "conditions": [
                _heading(condition, subject.trained_on)
                | summarise(outcomes[condition], clean, settings.max_turns)
                for condition in conditions
            ],
        }
        write_whole(out / RESULTS, json.dumps(results, indent=2) + "\n")
    return results


def _heading(condition: Condition, trained_on: Sequence[str] | None) -> dict[str, Any]:
    shift = condition.shift
    return {
        "shift": shift.id,
        "target": condition.target_name,
        "tier": shift.tier,
        "seen_in_training": None
        if trained_on is None or not shift.tier
        else shift.taught_by in trained_on,
    }


def _play(
    agent: Agent, conditions: Sequence[Condition], count: int, settings: EvalSettings, paper: bool
) -> Iterator[tuple[Case, Episode]]:
    split = make_split(settings.split, settings.seed)
    # Tasks with the same layout have the same prompt, and go together so as to share it.
    tasks = sorted(split.tasks[:count], key=lambda task: task.index % LAYOUTS)
    cases: dict[int, Case] = {}

    def episodes() -> Iterator[Episode]:
        posed = (pose(task, condition, split, paper) for condition in conditions for task in tasks)
        for key, case in enumerate(posed):
            cases[key] = case
            yield Episode(case.scenario, split.atlas, settings.max_turns)

    all_lost = True
    for number, (key, episode) in enumerate(drive(episodes(), agent), 1):
        all_lost &= episode.ending == "error"
        if all_lost and number == _ERRORS_BEFORE_GIVING_UP:
            raise RunError(
                f"the agent failed in each of its first {number} episodes: {episode.error}"
            )
        yield cases.pop(key), episode


def require_complete(results: dict[str, Any], out: Path) -> None:
    if lost := sum(condition["errors"] for condition in results["conditions"]):
        raise RunError(f"{lost} episodes were lost to errors; see `error` in {out / EPISODES}")
