"""Runs an agent through the conditions, on one host or several, into an evaluation folder."""

import contextlib
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata
from typing import Any

from eval import journal
from eval.agents.subjects import Subject
from eval.reports import receipt, report
from eval.scoring.metrics import summarise
from eval.scoring.outcomes import Outcome
from openagent_jax import plugins
from openagent_jax.agent import Agent
from openagent_jax.configuration import flatten, refuse_changes
from openagent_jax.console import log, progress
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import FORMAT, Folder, claim, read_versioned, write_json
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.settings import EvalSettings, TiersSettings
from sandbox.core.driver import drive
from sandbox.core.episode import Episode
from sandbox.core.world import World
from sandbox.shifts import own_shifts
from sandbox.shifts.conditions import LAYOUTS, Case, Condition, Selection, pose, select
from sandbox.worlds.poi.tasks import Task

RESULTS, _RECORD = "results.json", "evaluation.json"
_ERRORS_BEFORE_GIVING_UP = 10
_BLOCK = 128  # tasks
Job = tuple[Condition, Task]


def plan(world: World, settings: EvalSettings) -> tuple[Selection, Sequence[Task]]:
    """The conditions, and the tasks of each. Cheap, so it also serves as a check."""
    size = len(world.tasks)
    count = size if settings.tasks == "all" else settings.tasks
    if count > size and world.name == "poi":  # for others, a model's suggestion is only a limit
        raise InputError(f"the {settings.split} split has {size} tasks, not {count}; ask for 'all'")
    if settings.judge.model and not settings.judge.endpoint:
        raise InputError("a judge needs a server; give --set=judge.endpoint=URL")
    return select(world, settings.shifts, settings.targets), world.tasks[:count]


def planned_jobs(
    world: World, conditions: Sequence[Condition], tasks: Sequence[Task], settings: EvalSettings
) -> dict[journal.Key, Job]:
    """The episodes to play, in the order in which they are stored."""
    jobs = {}
    for condition in conditions:
        only_affected = settings.affected_only and condition.shift.id != "clean"
        for task in tasks:
            if not only_affected or pose(world, task, condition).affected:
                jobs[condition.shift.id, condition.target_name, task.id] = (condition, task)
    return jobs


def size_of(conditions: int, tasks: int, episodes: int) -> str:
    """How many episodes an evaluation has, in words."""
    if episodes == conditions * tasks:
        return f"{conditions} conditions x {tasks} tasks = {episodes} episodes"
    return f"{conditions} conditions on the affected ones of {tasks} tasks: {episodes} episodes"


def _lost(results: Mapping[str, Any]) -> int:
    return sum(condition["errors"] for condition in results["conditions"])


def is_finished(out: Folder) -> bool:
    return (out.path / RESULTS).exists() and not _lost(read_versioned(out.path / RESULTS))


def refuse_finished(out: Folder) -> None:
    if is_finished(out):
        raise InputError(f"{out} holds a finished evaluation; choose another --out")


def require_complete(
    results: Mapping[str, Any], out: Folder, resumed: Folder | None = None
) -> None:
    lost = _lost(results)
    if lost and out.is_temporary:
        cause = next(row["error"] for row in journal.rows(out.path) if row["error"])
        raise RunError(f"{lost} episodes were lost to errors, the first to this: {cause}")
    if lost:
        raise RunError(
            f"{lost} episodes were lost to errors; see `error` in {out}/{journal.EPISODES}. "
            f"The same flags with --out={resumed or out} try them again"
        )


def _used(world: World, settings: TiersSettings) -> dict[str, Any]:
    used = {**settings.model_dump(mode="json"), "paper": world.setup.paper}
    if settings.judge.endpoint:
        from eval.agents.server import shown

        used["judge"]["endpoint"] = shown(settings.judge.endpoint)
    return used | {"protocol": "native" if world.setup.native else "tags"}


def _check_same(out: Folder, record: Mapping[str, Any]) -> None:
    """Settings that an earlier release lacked were as their defaults are."""
    defaults = flatten(TiersSettings(protocol="tags").model_dump(mode="json"))
    before = defaults | flatten(read_versioned(out.path / _RECORD))
    refuse_changes(f"{out} holds another evaluation", before, record)


def evaluate(
    subject: Subject, world: World, settings: TiersSettings, out: Folder, hosts: Hosts = ALONE
) -> None:
    """Plays the episodes that `out` lacks or has lost, and writes the results last."""
    selection, tasks = plan(world, settings)
    conditions, used = selection.conditions, _used(world, settings)
    jobs = planned_jobs(world, conditions, tasks, settings)
    files = {s: plugins.fingerprint(s, "shift") for s in settings.shifts if ".py:" in s}
    content = {"world": world.fingerprint, **files}
    record = {"format": FORMAT, "agent": subject.identity, "content_of": content, **used}
    hosts.check_same(record)
    world.check_hosts(hosts.count)
    with claim(out, _RECORD, hosts):
        refuse_finished(out)
        # With nothing scored yet, a setting that the server rejected can still be mended.
        scored = subject.identity["kind"] != "endpoint" or journal.has_scores(out.path)
        if (out.path / _RECORD).exists() and scored:
            _check_same(out, record)
        agent, wanted = subject.start(), ""
        if hosts.leads:
            write_json(out.path / _RECORD, record)
            done = {k for k, o in journal.join(out.path, jobs).items() if o.ending != "error"}
            wanted = "".join("-" if key in done else "+" for key in jobs)
            out.publish()
            going_on = f", going on after {len(done)} episodes" if done else ""
            serial = ", one at a time" * world.serial
            size = size_of(len(conditions), len(tasks), len(jobs))
            where = "" if out.is_temporary else f", in {out}"
            log(f"Evaluating {size}{serial}{going_on}{where}")
        wanted = hosts.gather(wanted)[0]
        left = [job for job, mark in zip(jobs.values(), wanted, strict=True) if mark == "+"]
        _record(agent, world, _deal(left, world, hosts), settings, out, hosts)
        out.publish()
        hosts.wait()
        if hosts.leads:
            out.refresh()
            outcomes: dict[Condition, list[Outcome]] = {condition: [] for condition in conditions}
            for key, outcome in journal.join(out.path, jobs).items():
                outcomes[jobs[key][0]].append(outcome)
            if missing := len(jobs) - sum(map(len, outcomes.values())):
                raise RunError(f"{missing} episodes did not reach {out}; run it again")
            results = _results(subject, world, used, selection, outcomes)
            _write(results, subject, world, conditions, out)


def _write(
    results: dict[str, Any],
    subject: Subject,
    world: World,
    conditions: Sequence[Condition],
    out: Folder,
) -> None:
    """The results come last, since they mark the evaluation as finished."""
    if out.is_temporary:
        write_json(out.path / RESULTS, results)
        return
    head = receipt.heading(subject, world, results, conditions)
    receipt.write(head, out.path)
    report.write(results, head, subject.run.metrics if subject.run else None, out.path)
    write_json(out.path / RESULTS, results)
    log(f"The report is {out}/{report.REPORT}")


def _record(
    agent: Agent,
    world: World,
    jobs: Sequence[Job],
    settings: EvalSettings,
    out: Folder,
    hosts: Hosts,
) -> None:
    played = _play(agent, world, jobs, settings.max_turns)
    if settings.judge.model:
        from eval.scoring.judge import Judge

        played = Judge(settings.judge).review(played)
    all_lost = not journal.has_scores(out.path)  # a resume starts with those that were lost
    with (
        journal.appending(out.path, hosts.index) as append,
        progress("Evaluating" + " this host's share" * (hosts.count > 1), len(jobs)) as advance,
        contextlib.redirect_stdout(sys.stderr),  # what an agent prints is no result
    ):
        try:
            for number, (case, episode) in enumerate(played, 1):
                all_lost &= episode.ending == "error"
                if all_lost and number == _ERRORS_BEFORE_GIVING_UP:
                    raise RunError(f"each of the first {number} episodes failed: {episode.error}")
                append(case, episode)
                advance(case.condition.shift.id)
        except RunError as error:
            if out.is_temporary:
                raise
            raise RunError(
                f"{error}. Finished episodes are kept; go on with --out={out}"
            ) from error


def _deal(jobs: Sequence[Job], world: World, hosts: Hosts) -> list[Job]:
    """This host's jobs, in the order that lets a model share the most.

    Those with the same prompt go together. Among them, a block of tasks goes through all its
    conditions before the next, since their episodes are the same up to a fault.
    """
    prompts: dict[tuple[Condition, int], str] = {}
    blocks: dict[str, dict[int, list[Job]]] = {}
    for condition, task in jobs:
        if (kind := (condition, task.index % LAYOUTS)) not in prompts:
            scenario = pose(world, task, condition).scenario
            prompts[kind] = scenario.system_prompt + json.dumps(scenario.offered)
        same = blocks.setdefault(prompts[kind], {})
        same.setdefault(task.index // _BLOCK * LAYOUTS + kind[1], []).append((condition, task))
    ordered = [same[number] for same in blocks.values() for number in sorted(same)]
    return [job for block in ordered[hosts.index :: hosts.count] for job in block]


def _play(
    agent: Agent, world: World, jobs: Sequence[Job], max_turns: int
) -> Iterator[tuple[Case, Episode]]:
    cases: dict[int, Case] = {}

    def episodes() -> Iterator[Episode]:
        for key, (condition, task) in enumerate(jobs):
            cases[key] = pose(world, task, condition)
            yield world.begin(task, cases[key].scenario, max_turns)

    for key, episode in drive(episodes(), agent, world.serial):
        yield cases.pop(key), episode


def _results(
    subject: Subject,
    world: World,
    used: dict[str, Any],
    selection: Selection,
    outcomes: dict[Condition, list[Outcome]],
) -> dict[str, Any]:
    clean, trained_on = next(iter(outcomes.values())), subject.trained_on

    def heading(condition: Condition) -> dict[str, Any]:
        shift = condition.shift
        known = trained_on is not None and 0 < shift.tier < own_shifts.TIER
        return {
            "shift": shift.id,
            "target": condition.target_name,
            "tier": shift.tier,
            "seen_in_training": bool({*shift.taught_by} & {*(trained_on or ())}) if known else None,
        }

    decider = "judge" if used["judge"]["model"] else "rule"
    notes = list(world.notes)
    if used["affected_only"]:
        notes.append("Under a shift, only the tasks that it affects were played.")
    return {
        "format": FORMAT,
        "version": metadata.version("openagent-jax"),
        "agent": {"name": subject.name, **subject.identity},
        "settings": used,
        "measure": "agreement" if world.recorded else "accuracy",
        "free_text_counts_as": f"the {decider} decides",
        "notes": notes,
        "not_applicable": selection.not_applicable,
        "tasks": len(clean),
        "tasks_hash": receipt.tasks_hash(world, world.tasks[: len(clean)]),
        "tasks_in_split": len(world.tasks),
        "conditions": [
            heading(condition) | summarise(own, clean, used["max_turns"])
            for condition, own in outcomes.items()
        ],
    }
