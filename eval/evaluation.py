"""Runs an agent through the conditions, on one host or several, into an evaluation folder."""

import contextlib
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata
from typing import Any

from eval import journal
from eval.agents import Subject
from eval.metrics import summarise
from eval.outcomes import Outcome, judge
from openagent_jax.agent import Agent
from openagent_jax.configuration import refuse_changes
from openagent_jax.console import log, progress
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import FORMAT, Folder, claim, read_versioned, write_json
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.settings import EvalSettings
from sandbox.conditions import LAYOUTS, Case, Condition, pose, select
from sandbox.driver import drive
from sandbox.episode import Episode
from sandbox.tasks import SIZES, Split, Task, make_split

RESULTS, _RECORD = "results.json", "evaluation.json"
_ERRORS_BEFORE_GIVING_UP = 10
_BLOCK = 128  # tasks
_Job = tuple[Condition, Task]


def plan(settings: EvalSettings) -> tuple[list[Condition], int]:
    """The conditions, and the number of tasks in each. Cheap, so it also serves as a check."""
    size = SIZES[settings.split]
    count = size if settings.tasks == "all" else settings.tasks
    if count > size:
        raise InputError(f"the {settings.split} split has {size} tasks, not {count}; ask for 'all'")
    return select(settings.shifts, settings.targets), count


def _lost(results: Mapping[str, Any]) -> int:
    return sum(condition["errors"] for condition in results["conditions"])


def is_finished(out: Folder) -> bool:
    return (out.path / RESULTS).exists() and not _lost(read_versioned(out.path / RESULTS))


def refuse_finished(out: Folder) -> None:
    if is_finished(out):
        raise InputError(f"{out} holds a finished evaluation; choose another --out")


def require_complete(results: Mapping[str, Any], out: Folder) -> None:
    if lost := _lost(results):
        raise RunError(
            f"{lost} episodes were lost to errors; see `error` in {out}/{journal.EPISODES}. "
            f"The same flags with --out={out} try them again"
        )


def evaluate(
    subject: Subject, settings: EvalSettings, paper: bool, out: Folder, hosts: Hosts = ALONE
) -> None:
    """Plays the episodes that `out` lacks or has lost, and writes the results last."""
    conditions, count = plan(settings)
    split = make_split(settings.split, settings.seed)
    jobs = {
        (c.shift.id, c.target_name, t.id): (c, t) for c in conditions for t in split.tasks[:count]
    }
    used = {**settings.model_dump(mode="json"), "paper": paper}
    record = {"format": FORMAT, "agent": subject.identity, **used}
    hosts.check_same(record)
    with claim(out, _RECORD, hosts):
        refuse_finished(out)
        if (out.path / _RECORD).exists():
            before = read_versioned(out.path / _RECORD)
            refuse_changes(f"{out} holds another evaluation", before, record)
        agent, wanted = subject.start(), ""
        if hosts.leads:
            write_json(out.path / _RECORD, record)
            done = {k for k, o in journal.join(out.path, jobs).items() if o.ending != "error"}
            wanted = "".join("-" if key in done else "+" for key in jobs)
            out.publish()
            going_on = f", going on after {len(done)} episodes" if done else ""
            log(f"Evaluating {len(conditions)} conditions x {count} tasks{going_on}, in {out}")
        wanted = hosts.gather(wanted)[0]
        left = [job for job, mark in zip(jobs.values(), wanted, strict=True) if mark == "+"]
        own = _deal(left, split, paper, hosts)
        with (
            journal.appending(out.path, hosts.index) as append,
            progress("Evaluating" + " this host's share" * (hosts.count > 1), len(own)) as advance,
            contextlib.redirect_stdout(sys.stderr),  # what an agent prints is no result
        ):
            for case, episode in _play(agent, own, split, settings.max_turns, paper):
                append(judge(case, episode), episode.messages)
                advance(case.condition.shift.id)
        out.publish()
        hosts.wait()
        if hosts.leads:
            out.refresh()
            outcomes: dict[Condition, list[Outcome]] = {condition: [] for condition in conditions}
            for key, outcome in journal.join(out.path, jobs).items():
                outcomes[jobs[key][0]].append(outcome)
            if missing := len(jobs) - sum(map(len, outcomes.values())):
                raise RunError(f"{missing} episodes did not reach {out}; run it again")
            write_json(out.path / RESULTS, _results(subject, used, count, outcomes))


def _deal(jobs: Sequence[_Job], split: Split, paper: bool, hosts: Hosts) -> list[_Job]:
    """This host's jobs, in the order that lets a model share the most.

    Those with the same prompt go together. Among them, a block of tasks goes through all its
    conditions before the next, since their episodes are the same up to a fault.
    """
    prompts: dict[tuple[Condition, int], str] = {}
    blocks: dict[str, dict[int, list[_Job]]] = {}
    for condition, task in jobs:
        if (kind := (condition, task.index % LAYOUTS)) not in prompts:
            prompts[kind] = pose(task, condition, split, paper).scenario.system_prompt
        same = blocks.setdefault(prompts[kind], {})
        same.setdefault(task.index // _BLOCK * LAYOUTS + kind[1], []).append((condition, task))
    ordered = [same[number] for same in blocks.values() for number in sorted(same)]
    return [job for block in ordered[hosts.index :: hosts.count] for job in block]


def _play(
    agent: Agent, jobs: Sequence[_Job], split: Split, max_turns: int, paper: bool
) -> Iterator[tuple[Case, Episode]]:
    cases: dict[int, Case] = {}

    def episodes() -> Iterator[Episode]:
        for key, (condition, task) in enumerate(jobs):
            cases[key] = pose(task, condition, split, paper)
            yield Episode(cases[key].scenario, split.atlas, max_turns)

    all_lost = True
    for number, (key, episode) in enumerate(drive(episodes(), agent), 1):
        all_lost &= episode.ending == "error"
        if all_lost and number == _ERRORS_BEFORE_GIVING_UP:
            raise RunError(
                f"the agent failed in each of its first {number} episodes: {episode.error}"
            )
        yield cases.pop(key), episode


def _results(
    subject: Subject, used: dict[str, Any], count: int, outcomes: dict[Condition, list[Outcome]]
) -> dict[str, Any]:
    clean, trained_on = next(iter(outcomes.values())), subject.trained_on

    def heading(condition: Condition) -> dict[str, Any]:
        shift = condition.shift
        known = trained_on is not None and shift.tier
        return {
            "shift": shift.id,
            "target": condition.target_name,
            "tier": shift.tier,
            "seen_in_training": bool({*shift.taught_by} & {*(trained_on or ())}) if known else None,
        }

    return {
        "format": FORMAT,
        "version": metadata.version("openagent-jax"),
        "agent": {"name": subject.name, **subject.identity},
        "settings": used,
        "tasks": count,
        "tasks_in_split": SIZES[used["split"]],
        "conditions": [
            heading(condition) | summarise(own, clean, used["max_turns"])
            for condition, own in outcomes.items()
        ],
    }
