"""From a plan and a runner to an `EvalLog`. Episodes that the folder has are not played again."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata

from eval import deciding
from eval.log import journal
from eval.log.eval_log import EvalLog
from eval.log.outcome import Key, Outcome
from eval.log.task_set import questions_hash, tasks_hash
from eval.plan import Plan, PlannedEpisode, plan_evaluation
from eval.runners.judge import Judge
from eval.runners.runner import OnEnd, Runner, Subject
from eval.scoring.metrics import summarise
from eval.scoring.outcomes import row_of
from eval.setting_flags import command_of, used_settings
from openagent_jax.console import log
from openagent_jax.errors import RunError
from openagent_jax.folders import Folder
from openagent_jax.hosts import ALONE, Hosts
from sandbox.core.episode import Episode
from sandbox.shifts.cases import Case
from sandbox.shifts.conditions import Condition

_ERRORS_BEFORE_GIVING_UP = 10


def evaluate(
    plan: Plan, runner: Runner, judge: Judge, out: Folder, hosts: Hosts = ALONE
) -> EvalLog:
    """Plays and scores a plan in a claimed folder. Only the leading host gets scores."""
    play(plan, list(plan.episodes.values()), runner, judge, out, hosts)
    if not hosts.leads:
        return log_of(plan, runner.subject, out, {})
    out.refresh()
    outcomes = journal.join(out.path, plan.episodes)
    if hosts.count > 1 and len(outcomes) < len(plan.episodes):
        raise RunError(f"{len(plan.episodes) - len(outcomes)} episodes did not reach {out}")
    results = log_of(plan, runner.subject, out, outcomes)
    return dataclasses.replace(results, notes=[*results.notes, *judge.notes])


def play(
    plan: Plan,
    episodes: Sequence[PlannedEpisode],
    runner: Runner,
    judge: Judge,
    out: Folder,
    hosts: Hosts = ALONE,
) -> None:
    """Plays into the journal those of the episodes that it lacks, or has lost."""
    marks = ""  # "+" for each episode that is left, which is small enough to send to all hosts
    if hosts.leads:
        scored = {key for key, each in journal.join(out.path).items() if not each.is_lost}
        marks = "".join("-" if each.key in scored else "+" for each in episodes)
        out.publish()
    marks = hosts.gather(marks)[0]
    left = [each for each, mark in zip(episodes, marks, strict=True) if mark == "+"]
    with _journalling(out, hosts) as write, judge.reviewing(write) as on_end:
        runner.play(plan, left, on_end)
    out.publish()
    hosts.wait()


@contextlib.contextmanager
def _journalling(out: Folder, hosts: Hosts) -> Iterator[OnEnd]:
    """Gives a function that scores and writes an episode, and gives up if all are lost."""
    has_scores = journal.has_scores(out.path)  # a resume starts with those that were lost
    count = 0

    def write(case: Case, episode: Episode) -> None:
        nonlocal count, has_scores
        count += 1
        has_scores = has_scores or episode.ending != "error"
        if not has_scores and count == _ERRORS_BEFORE_GIVING_UP:
            raise RunError(f"each of the first {count} episodes failed: {episode.error}")
        has_history = case.scenario.earlier or case.scenario.since
        append(row_of(case, episode), episode.opening if has_history else 0)

    with journal.appending(out.path, hosts.index) as append:
        yield write


def with_routes(plan: Plan, runner: Runner, judge: Judge, out: Folder) -> Plan:
    """Plays the tasks whose calls nobody knows, and plans the shifts for the calls that worked."""
    world = plan.world
    unrouted = [task for task in plan.tasks if task.id in world.unrouted]
    if not unrouted:
        return plan
    play(plan, [PlannedEpisode(plan.conditions[0], task) for task in unrouted], runner, judge, out)
    routes: dict[str, list[str] | None] = {}
    for row in journal.rows(out.path):
        if row["shift"] == "clean" and row["task"] in world.unrouted:
            tools = [step["tool"] for step in row["evidence"]["steps"] if step["outcome"] == "ok"]
            routes[row["task"]] = tools if row["correct"] else None
    world.learn_routes(routes)
    return plan_evaluation(world, plan.settings)


def log_of(plan: Plan, subject: Subject, out: Folder, outcomes: Mapping[Key, Outcome]) -> EvalLog:
    """Scores each condition of a plan by these outcomes."""
    world = plan.world
    by_condition: dict[Condition, list[Outcome]] = {each: [] for each in plan.conditions}
    for key, outcome in outcomes.items():
        by_condition[plan.episodes[key].condition].append(outcome)
    clean = by_condition[plan.conditions[0]]
    copies = [each.copied_to("", None) for each in clean if not each.is_lost]
    results = []
    for condition, own in by_condition.items():
        played = {task.id for task in plan.played[condition]}
        copied = [each for each in copies if plan.unaffected == "copy" and each.task not in played]
        max_turns = plan.settings.max_turns
        result = summarise(condition, own + copied, clean, max_turns, subject.trained_on)
        results.append(dataclasses.replace(result, copied=len(copied)))
    used = used_settings(plan.settings, world)
    return EvalLog(
        name=subject.name,
        folder=out,
        version=metadata.version("openagent-jax"),
        agent={"name": subject.name, **subject.identity},
        settings=used,
        measure="agreement" if world.recorded else "accuracy",
        free_text_counts_as="the rule decides",
        notes=list(_notes(plan, len(outcomes))),
        not_applicable=plan.not_applicable,
        tasks=len(plan.tasks),
        tasks_hash=tasks_hash(world, plan.tasks),
        questions_hash=questions_hash(world, plan.tasks),
        tasks_in_split=len(world.tasks),
        scope=deciding.SCOPE if plan.settings.deciding_turns else "",
        command=command_of(subject, used),
        checks=world.checks,
        left_out=world.left_out,
        conditions=results,
    )


def _notes(plan: Plan, played: int) -> Iterator[str]:
    planned = len(plan.episodes)
    yield from plan.world.notes
    if plan.unaffected == "skip":
        yield "Under a shift, only the tasks that it affects were played."
    elif plan.unaffected == "copy" and planned < len(plan.conditions) * len(plan.tasks):
        yield "Where a shift does not affect a task, its clean episode is counted."
    if plan.repeats:
        yield (
            f"{len(plan.repeats)} episodes are repeats of tasks, with other wordings and targets. "
            f"So the findings are of these {len(plan.tasks)} tasks, and not of others like them."
        )
    if played < planned:
        yield f"{planned - played} of the {planned} episodes were not played."


def announce(plan: Plan, out: Folder) -> None:
    parts = [f"Evaluating {plan.size}"]
    if plan.world.serial:
        parts.append("one at a time")
    if done := sum(not each.is_lost for each in journal.join(out.path).values()):
        parts.append(f"going on after {done} episodes")
    if not out.is_temporary:
        parts.append(f"in {out}")
    log(", ".join(parts))
