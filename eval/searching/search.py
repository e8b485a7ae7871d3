"""A search in its folder: exploring, and then confirming what it suspects."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from eval import evaluation
from eval.log import journal
from eval.log.eval_log import RESULTS
from eval.log.outcome import Key, Outcome
from eval.plan import Plan, PlannedEpisode
from eval.reports import report
from eval.resuming import EXPLORED, record_of, resuming
from eval.runners.judge import Judge
from eval.runners.runner import Runner, Subject
from eval.searching import confirmation, summary
from eval.searching.exploration import Exploration
from eval.setting_flags import command_of, used_settings
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import FORMAT, Folder, read_versioned, write_json
from sandbox.core.task import Task
from sandbox.shifts.conditions import Condition

SEARCH = "search.json"
_SHARE_FOR_EXPLORING = 0.7
_SMALLEST_BUDGET = 80


def search(whole: Plan, runner: Runner, budget: int, out: Folder) -> dict[str, Any]:
    """Gives what `search.json` holds. The same folder resumes, since outcomes decide each step."""
    _check(whole, budget)
    judge = Judge(whole.settings.judge, runner.subject.served)
    explored = Folder(out.path / EXPLORED)

    def explore(episodes: Sequence[PlannedEpisode]) -> Mapping[Key, Outcome]:
        evaluation.play(whole, episodes, runner, judge, explored)
        return journal.stored(explored.path)

    with resuming(out, record_of(runner.subject, whole.world, whole.settings), is_search=True):
        _refuse_finished(out)
        explored.path.mkdir(exist_ok=True)
        log(f"Searching with up to {budget} episodes, in {out}")
        seen, fresh = confirmation.split_tasks(whole.tasks)
        exploration = Exploration(whole, seen, explore, int(budget * _SHARE_FOR_EXPLORING))
        exploration.run()

        suspects = confirmation.suspects(exploration.arms, whole, fresh)
        chosen = confirmation.choose_episodes(suspects, whole, fresh, budget - exploration.spent)
        plan = _plan_of(chosen, whole)
        confirming = evaluation.evaluate(plan, runner, judge, out)
        findings = confirmation.findings(chosen, confirming.played)
        lost = [*exploration.lost, *(each for each in confirming.played.values() if each.is_lost)]
        tried = [arm.condition.shift for arm in exploration.arms if arm.tries]
        tested = {finding.shift for finding in findings}
        found = {
            "format": FORMAT,
            "budget": budget,
            "episodes": exploration.spent + len(plan.episodes),
            "clean_tasks": len(exploration.was_right),
            "clean_tasks_solved": sum(exploration.was_right.values()),
            "conditions_tried": sum(not shift.parts for shift in tried),
            "conditions": len(whole.conditions) - 1,
            "pairs_tried": len({shift.id for shift in tried if shift.parts}),
            "findings": [_with_command(each, plan, runner.subject) for each in findings],
            "not_tested": [each.shift for each in suspects if each.shift not in tested],
            "lost": Counter(each.shift for each in lost),
            "first_error": lost[0].error if lost else None,
        }
        if chosen:
            scope = (
                "These are only the suspects of a search, on fresh tasks. "
                f"{summary.opening(found)} search.json has the rest; the command that repeats "
                "this plays the whole plan."
            )
            report.publish(dataclasses.replace(confirming, scope=scope), plan, runner.subject)
        write_json(out.path / SEARCH, found)
    return found


def _refuse_finished(out: Folder) -> None:
    stored = out.path / SEARCH
    is_finished = (
        not read_versioned(stored)["lost"] if stored.exists() else (out.path / RESULTS).exists()
    )
    if is_finished:
        raise InputError(f"{out} holds finished work; choose another --out")


def _check(plan: Plan, budget: int) -> None:
    fewest = 2 * confirmation.FEWEST_TASKS
    if plan.settings.deciding_turns:
        raise InputError("a search plays whole episodes; leave deciding_turns out")
    if budget < _SMALLEST_BUDGET:
        raise InputError(f"--episodes must be {_SMALLEST_BUDGET} or more, to confirm any finding")
    if len({task.cluster or task.id for task in plan.tasks}) < fewest:
        raise InputError(
            f"a search needs {fewest} tasks or conversations, as half are kept fresh; "
            "with fewer, `openagent tiers` plays them all"
        )
    if plan.world.unrouted:
        raise InputError("a search needs each task's `calls`, to know which tools to shift")


def _plan_of(episodes: Sequence[PlannedEpisode], whole: Plan) -> Plan:
    """The evaluation of just these episodes, and of their tasks with nothing changed."""
    tasks = list({each.task.id: each.task for each in episodes}.values())
    chosen: dict[Condition, list[Task]] = {whole.conditions[0]: tasks}
    for condition, task in sorted(episodes, key=lambda each: each.condition.shift.id):
        chosen.setdefault(condition, []).append(task)
    return Plan(whole.world, whole.settings, list(chosen), tasks, {}, "skip", chosen)


def _with_command(finding: confirmation.Finding, plan: Plan, subject: Subject) -> dict[str, Any]:
    """The finding, with the command that plays its episodes again, among others."""
    own = [each for key, each in plan.episodes.items() if key[0] == finding.shift]
    files = [word for word in plan.settings.shifts if word.endswith(f".py:{finding.shift}")]
    flags = [*subject.flags, f"--shifts={files[0] if files else finding.shift}"]
    if finding.targets:
        flags.append(f"--targets={','.join(finding.targets)}")
    flags.append(f"--tasks={max(each.task.index for each in own) + 1}")
    used = used_settings(plan.settings, plan.world) | {"affected_only": True}
    others = {key: used[key] for key in used if key not in ("shifts", "targets", "tasks")}
    command = command_of(dataclasses.replace(subject, flags=flags), others)
    return {**dataclasses.asdict(finding), "command": command}
