"""A search in its folder: exploring, confirming, and the summary of what it found."""

import dataclasses
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from eval import journal, playing
from eval.agents.subjects import Subject
from eval.evaluation import RECORD, Evaluation
from eval.plan import EvaluationPlan, PlannedEpisode, plan_evaluation
from eval.reports.receipt import setting_flags
from eval.reports.table import wrapped
from eval.reports.words import counted, words_for
from eval.scoring.outcomes import Outcome
from eval.scoring.scores import RESULTS
from eval.searching import confirmation
from eval.searching.exploration import Exploration
from openagent_jax.agent import Agent
from openagent_jax.console import log, printable
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import FORMAT, Folder, claim, write_json
from openagent_jax.hosts import ALONE
from openagent_jax.seeds import stream
from openagent_jax.settings import TiersSettings
from sandbox.core.task import Task
from sandbox.core.world import World
from sandbox.shifts.conditions import Condition

SEARCH = "search.json"
_SHARE_FOR_EXPLORING = 0.7
_SMALLEST_BUDGET = 80


def search(
    subject: Subject, world: World, settings: TiersSettings, budget: int, out: Folder
) -> dict[str, Any]:
    """Gives what `search.json` holds. The same folder resumes, since outcomes decide each step."""
    whole = plan_evaluation(world, settings)
    _check(whole, budget)
    evaluation = Evaluation(subject, whole, settings, out)
    with claim(out, RECORD):
        if (out.path / SEARCH).exists() or (out.path / RESULTS).exists():
            raise InputError(f"{out} holds finished work; choose another --out")
        evaluation.check_same()
        write_json(out.path / RECORD, evaluation.record())
        agent = subject.start()
        seen, fresh = confirmation.split_tasks(whole.tasks)
        log(f"Searching with up to {budget} episodes, in {out}")
        explored = _Journal(agent, evaluation, Folder(out.path / "explored"))
        allowed = int(budget * _SHARE_FOR_EXPLORING)
        exploration = Exploration(
            world, seen, explored.play, allowed, stream("search", settings.seed)
        )
        exploration.run(whole.conditions, settings.targets)

        suspects = confirmation.suspects(exploration.arms, world, fresh)
        jobs = confirmation.choose_jobs(suspects, world, fresh, budget - exploration.spent)
        plan = _plan_of(jobs, whole)
        outcomes = _Journal(agent, evaluation, out).play(list(plan.jobs.values()))
        findings = confirmation.findings(jobs, outcomes)
        tried = [arm for arm in exploration.arms if arm.tries]
        tested = {finding.shift for finding in findings}
        found = {
            "format": FORMAT,
            "budget": budget,
            "episodes": exploration.spent + len(plan.jobs),
            "clean_tasks": len(exploration.was_right),
            "clean_tasks_solved": sum(exploration.was_right.values()),
            "conditions_tried": sum(not arm.condition.shift.parts for arm in tried),
            "conditions": len(whole.conditions) - 1,
            "pairs_tried": len(
                {arm.condition.shift.id for arm in tried if arm.condition.shift.parts}
            ),
            "findings": [_with_command(each, jobs, evaluation) for each in findings],
            "not_tested": [each.shift for each in suspects if each.shift not in tested],
        }
        if jobs:
            evaluation = dataclasses.replace(evaluation, plan=plan)
            evaluation.conclude(evaluation.scores(journal.join(out.path, plan.jobs)))
        write_json(out.path / SEARCH, found)
    return found


def _check(plan: EvaluationPlan, budget: int) -> None:
    fewest = 2 * confirmation.FEWEST_TASKS
    if budget < _SMALLEST_BUDGET:
        raise InputError(f"--episodes must be {_SMALLEST_BUDGET} or more, to confirm any finding")
    if len({task.cluster or task.id for task in plan.tasks}) < fewest:
        raise InputError(
            f"a search needs {fewest} tasks or conversations, as half are kept fresh; "
            "with fewer, `openagent tiers` plays them all"
        )
    if plan.world.unrouted:
        raise InputError("a search needs each task's `calls`, to know which tools to shift")


class _Journal:
    """Plays episodes into a folder, but for those that it holds already."""

    def __init__(self, agent: Agent, evaluation: Evaluation, folder: Folder) -> None:
        self._agent = agent
        self._evaluation = evaluation
        self._folder = folder
        folder.path.mkdir(exist_ok=True)
        self._outcomes = journal.join(folder.path, journal.stored(folder.path))

    def play(self, jobs: Sequence[PlannedEpisode]) -> Mapping[journal.Key, Outcome]:
        if left := self._unscored(jobs):
            evaluation = self._evaluation
            world = evaluation.plan.world
            playing.play(
                self._agent, world, left, evaluation.settings, self._folder, ALONE, evaluation.out
            )
            self._outcomes = journal.stored(self._folder.path)
        if lost := self._unscored(jobs):
            raise RunError(
                f"{len(lost)} episodes were lost, the first to this: "
                f"{self._outcomes[lost[0].key].error}. Go on with --out={self._evaluation.out}"
            )
        return self._outcomes

    def _unscored(self, jobs: Sequence[PlannedEpisode]) -> list[PlannedEpisode]:
        known = self._outcomes
        return [job for job in jobs if job.key not in known or known[job.key].ending == "error"]


def _plan_of(jobs: Sequence[PlannedEpisode], whole: EvaluationPlan) -> EvaluationPlan:
    """The evaluation of just these episodes, and of their tasks with nothing changed."""
    tasks = list({job.task.id: job.task for job in jobs}.values())
    chosen: dict[Condition, list[Task]] = {whole.conditions[0]: tasks}
    for condition, task in sorted(jobs, key=lambda job: job.condition.shift.id):
        chosen.setdefault(condition, []).append(task)
    return EvaluationPlan(whole.world, list(chosen), {}, tasks, "skip", chosen)


def _with_command(
    finding: confirmation.Finding, jobs: Sequence[PlannedEpisode], evaluation: Evaluation
) -> dict[str, Any]:
    """The finding, with the command that plays its episodes again, among others."""
    own = [job for job in jobs if job.condition.shift.id == finding.shift]
    files = [word for word in evaluation.settings.shifts if word.endswith(f".py:{finding.shift}")]
    flags = [f"--shifts={files[0] if files else finding.shift}"]
    if finding.targets:
        flags.append(f"--targets={','.join(finding.targets)}")
    flags.append(f"--tasks={max(job.task.index for job in own) + 1}")
    used = evaluation.used_settings() | {"affected_only": True}
    others = {
        key: value for key, value in used.items() if key not in ("shifts", "targets", "tasks")
    }
    words = ["openagent", "tiers", *evaluation.subject.flags, *flags, *setting_flags(others)]
    return {**dataclasses.asdict(finding), "command": shlex.join(words)}


def render(found: Mapping[str, Any]) -> str:
    """For a terminal. A command stays on one line, so that it can be copied."""
    confirmed = [each for each in found["findings"] if each["is_confirmed"]]
    confirmed.sort(key=lambda each: (each["failed_when_clean"] - each["failed"]) / each["episodes"])
    result = {0: "no weakness", 1: "1 weakness"}.get(len(confirmed), f"{len(confirmed)} weaknesses")
    opening = (
        f"In {counted(found['episodes'], 'episode')}, the search confirmed {result}. It tried "
        f"{found['conditions_tried']} of {found['conditions']} conditions and "
        f"{counted(found['pairs_tried'], 'pair')} of shifts, on the "
        f"{found['clean_tasks_solved']} of {found['clean_tasks']} tasks that the agent solved with "
        "nothing changed."
    )
    lines = [wrapped(opening)]
    for number, each in enumerate(confirmed, 1):
        tools = f", for {', '.join(each['targets'])}" if each["targets"] else ""
        text = (
            f"{words_for(each['shift']).title} ({each['shift']}){tools}. It fails on "
            f"{each['failed']} of {each['episodes']} fresh tasks, and on "
            f"{each['failed_when_clean']} of them with nothing changed."
        )
        lines += ["", wrapped(text, f"{number}.".ljust(4), " " * 4)]
        lines.append(f"    {printable(each['command'])}")
    rest = {
        "Suspected, and not confirmed on fresh tasks": [
            each["shift"] for each in found["findings"] if not each["is_confirmed"]
        ],
        "Suspected, with no budget or fresh task left to test them": found["not_tested"],
    }
    for what, shifts in rest.items():
        if shifts:
            lines += ["", wrapped(f"{what}: {', '.join(shifts)}.")]
    return "\n".join(lines)
