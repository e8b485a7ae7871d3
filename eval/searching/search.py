"""A search in its folder: exploring, confirming, and the summary of what it found."""

import dataclasses
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from eval import journal, playing
from eval.evaluation import RECORD, Evaluation
from eval.plan import EvaluationPlan, PlannedEpisode, plan_evaluation
from eval.playing import Review
from eval.reports.receipt import setting_flags
from eval.reports.table import wrapped
from eval.reports.words import counted
from eval.runners.subjects import Subject
from eval.scoring.outcomes import Outcome
from eval.scoring.scores import RESULTS
from eval.searching import confirmation
from eval.searching.exploration import Exploration
from openagent_jax.agent import Agent
from openagent_jax.console import log, printable
from openagent_jax.errors import InputError
from openagent_jax.folders import FORMAT, Folder, claim, read_versioned, write_json
from openagent_jax.hosts import ALONE
from openagent_jax.seeds import stream
from openagent_jax.settings import TiersSettings
from sandbox.core.task import Task
from sandbox.core.world import World
from sandbox.shifts.conditions import Condition, words_for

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
        _refuse_finished(out)
        evaluation.check_same()
        write_json(out.path / RECORD, evaluation.record())
        agent = subject.start()
        seen, fresh = confirmation.split_tasks(whole.tasks)
        log(f"Searching with up to {budget} episodes, in {out}")
        review = playing.reviewer(settings)
        explored = _Journal(agent, review, evaluation, Folder(out.path / "explored"))
        allowed = int(budget * _SHARE_FOR_EXPLORING)
        exploration = Exploration(
            world, seen, explored.play, allowed, stream("search", settings.seed)
        )
        exploration.run(whole.conditions, settings.targets)

        suspects = confirmation.suspects(exploration.arms, world, fresh)
        jobs = confirmation.choose_jobs(suspects, world, fresh, budget - exploration.spent)
        plan = _plan_of(jobs, whole)
        confirming = _Journal(agent, review, evaluation, out)
        outcomes = confirming.play(list(plan.jobs.values()))
        lost = [*explored.lost.values(), *confirming.lost.values()]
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
            "lost": Counter(each.shift for each in lost),
            "first_error": lost[0].error if lost else None,
        }
        if jobs:
            evaluation = dataclasses.replace(evaluation, plan=plan)
            scores = evaluation.scores(journal.join(out.path, plan.jobs))
            scope = (
                f"These are only the suspects of a search, on fresh tasks. {_opening(found)} "
                "search.json has the rest; the command that repeats this plays the whole plan."
            )
            evaluation.conclude(dataclasses.replace(scores, scope=scope))
        write_json(out.path / SEARCH, found)
    return found


def _refuse_finished(out: Folder) -> None:
    stored = out.path / SEARCH
    is_finished = (
        not read_versioned(stored)["lost"] if stored.exists() else (out.path / RESULTS).exists()
    )
    if is_finished:
        raise InputError(f"{out} holds finished work; choose another --out")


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

    def __init__(
        self, agent: Agent, review: Review, evaluation: Evaluation, folder: Folder
    ) -> None:
        self.lost: dict[journal.Key, Outcome] = {}
        self._agent = agent
        self._review = review
        self._evaluation = evaluation
        self._folder = folder
        folder.path.mkdir(exist_ok=True)
        self._outcomes = journal.join(folder.path, journal.stored(folder.path))

    def play(self, jobs: Sequence[PlannedEpisode]) -> Mapping[journal.Key, Outcome]:
        evaluation = self._evaluation
        if left := self._unscored(jobs):
            arguments = (self._agent, evaluation.plan.world, left, evaluation.settings)
            playing.play(*arguments, self._folder, ALONE, evaluation.out, self._review)
            self._outcomes = journal.stored(self._folder.path)
        self.lost.update({job.key: self._outcomes[job.key] for job in self._unscored(jobs)})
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


def _opening(found: Mapping[str, Any]) -> str:
    count = sum(each["is_confirmed"] for each in found["findings"])
    result = {0: "no weakness", 1: "1 weakness"}.get(count, f"{count} weaknesses")
    solved = f"{found['clean_tasks_solved']} of {found['clean_tasks']} tasks"
    return (
        f"In {counted(found['episodes'], 'episode')}, the search confirmed {result}. It tried "
        f"{found['conditions_tried']} of {found['conditions']} conditions and "
        f"{counted(found['pairs_tried'], 'pair')} of shifts, on the {solved} that the agent solved "
        "with nothing changed."
    )


def render(found: Mapping[str, Any]) -> str:
    """For a terminal. A command stays on one line, so that it can be copied."""
    confirmed = [each for each in found["findings"] if each["is_confirmed"]]
    confirmed.sort(key=lambda each: (each["failed_when_clean"] - each["failed"]) / each["episodes"])
    lines = [wrapped(_opening(found))]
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
        "Episodes were lost to errors, and count for nothing, under": list(found["lost"]),
    }
    for what, shifts in rest.items():
        if shifts:
            lines += ["", wrapped(f"{what}: {', '.join(shifts)}.")]
    return "\n".join(lines)
