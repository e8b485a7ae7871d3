"""An evaluation's folder: starting or resuming it, having it played, and writing its results."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from typing import Any

from eval import journal, playing
from eval.plan import EvaluationPlan, PlannedEpisode, plan_evaluation
from eval.reports import receipt, report
from eval.runners.subjects import Subject
from eval.runners.urls import shown
from eval.scoring.comparison import Stored
from eval.scoring.metrics import summarise
from eval.scoring.outcomes import Outcome, copied
from eval.scoring.scores import RESULTS, ConditionResult, Scores, read_scores
from openagent_jax import plugins
from openagent_jax.agent import Agent
from openagent_jax.configuration import flatten, refuse_changes
from openagent_jax.console import log
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import FORMAT, Folder, claim, read_versioned, write_json
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.settings import TiersSettings
from sandbox.core.world import World
from sandbox.shifts.conditions import Condition

RECORD = "evaluation.json"


def is_finished(out: Folder) -> bool:
    return (out.path / RESULTS).exists() and not read_scores(out.path).lost


def inherited(out: Folder) -> dict[str, Any]:
    """The defaults that the evaluation in this folder began with, where today's differ."""
    stored = out.path / RECORD
    if not stored.is_file():
        return {}
    written = flatten(read_versioned(stored))
    earlier = {"logs.join_requests": False, "unaffected": "play"}
    return {key: value for key, value in earlier.items() if key not in written}


def refuse_finished(out: Folder) -> None:
    if is_finished(out):
        raise InputError(f"{out} holds a finished evaluation; choose another --out")


def require_complete(scores: Scores, out: Folder, resumed: Folder | None = None) -> None:
    """Raises if episodes were lost. `resumed` is the folder that the user names to try again."""
    if scores.lost and out.is_temporary:
        cause = next(row["error"] for row in journal.rows(out.path) if row["error"])
        raise RunError(f"{scores.lost} episodes were lost to errors, the first to this: {cause}")
    if scores.lost:
        raise RunError(
            f"{scores.lost} episodes were lost to errors; see `error` in {out}/{journal.EPISODES}. "
            f"The same flags with --out={resumed or out} try them again"
        )


@dataclass(frozen=True)
class Evaluation:
    """However its episodes are played, they go into the journal between `begin` and `conclude`."""

    subject: Subject
    plan: EvaluationPlan
    settings: TiersSettings
    out: Folder

    def used_settings(self) -> dict[str, Any]:
        setup = self.plan.world.setup
        used = self.settings.model_dump(mode="json")
        used.update(paper=setup.paper, protocol=setup.protocol.name)
        if self.settings.judge.endpoint:
            used["judge"]["endpoint"] = shown(self.settings.judge.endpoint)
        return used

    def record(self) -> dict[str, Any]:
        """All that must be the same for the evaluation to go on."""
        content = {"world": self.plan.world.fingerprint}
        for shift in self.settings.shifts:
            if ".py:" in shift:
                content[shift] = plugins.fingerprint(shift, "shift")
        agent = self.subject.identity
        return {"format": FORMAT, "agent": agent, "content_of": content, **self.used_settings()}

    def check_same(self) -> None:
        """Refuses a folder in which another evaluation has begun."""
        stored = self.out.path / RECORD
        # With nothing scored yet, a setting that a server rejected can still be mended.
        is_endpoint = self.subject.identity["kind"] == "endpoint"
        if not stored.exists() or (is_endpoint and not journal.has_scores(self.out.path)):
            return
        # Settings that an earlier release lacked were as their defaults are.
        defaults = flatten(TiersSettings(protocol="tags").model_dump(mode="json"))
        before = defaults | inherited(self.out) | flatten(read_versioned(stored))
        refuse_changes(f"{self.out} holds another evaluation", before, self.record())

    def begin(self) -> dict[journal.Key, Outcome]:
        """Marks the folder as this evaluation's. Gives the episodes that are scored already."""
        write_json(self.out.path / RECORD, self.record())
        stored = journal.join(self.out.path, self.plan.jobs)
        self.out.publish()
        return {key: outcome for key, outcome in stored.items() if outcome.ending != "error"}

    def conclude(self, scores: Scores) -> None:
        """Writes the receipt, the report, and last the results, which mark it as finished."""
        path = self.out.path
        if not self.out.is_temporary:
            receipt.write(receipt.heading(self.subject, self.plan, scores), path)
            run = self.subject.run
            stored = Stored.of(self.out, self.subject.name, scores)
            report.write(stored, run.metrics if run else None, path)
        write_json(path / RESULTS, dataclasses.asdict(scores))
        if not self.out.is_temporary:
            log(f"The report is {self.out}/{report.REPORT}")

    def scores(self, outcomes: Mapping[journal.Key, Outcome]) -> Scores:
        plan = self.plan
        by_condition: dict[Condition, list[Outcome]] = {each: [] for each in plan.conditions}
        for key, outcome in outcomes.items():
            by_condition[plan.jobs[key].condition].append(outcome)
        clean = by_condition[plan.conditions[0]]
        notes = list(plan.world.notes)
        if plan.unaffected == "skip":
            notes.append("Under a shift, only the tasks that it affects were played.")
        elif plan.unaffected == "copy" and len(plan.jobs) < len(plan.conditions) * len(plan.tasks):
            notes.append("Where a shift does not affect a task, its clean episode is counted.")
        if unplayed := len(plan.jobs) - len(outcomes):
            notes.append(f"{unplayed} of the {len(plan.jobs)} episodes were not played.")
        copies = [copied(each, "", None) for each in clean if each.ending != "error"]
        decider = "judge" if self.settings.judge.model else "rule"
        return Scores(
            version=metadata.version("openagent-jax"),
            agent={"name": self.subject.name, **self.subject.identity},
            settings=self.used_settings(),
            measure="agreement" if plan.world.recorded else "accuracy",
            free_text_counts_as=f"the {decider} decides",
            notes=notes,
            not_applicable=plan.not_applicable,
            tasks=len(plan.tasks),
            tasks_hash=receipt.tasks_hash(plan.world, plan.tasks),
            questions_hash=receipt.questions_hash(plan.world, plan.tasks),
            tasks_in_split=len(plan.world.tasks),
            command=receipt.command_of(self.subject, self.used_settings()),
            checks=plan.world.checks,
            left_out=plan.world.left_out,
            conditions=[
                self._result(each, own, clean, copies) for each, own in by_condition.items()
            ],
        )

    def _result(
        self, condition: Condition, own: list[Outcome], clean: list[Outcome], copies: list[Outcome]
    ) -> ConditionResult:
        """`copies` are the clean outcomes as they would count for unaffected tasks."""
        counted = []
        if self.plan.unaffected == "copy":
            played = {task.id for task in self.plan.played[condition]}
            counted = [each for each in copies if each.task not in played]
        max_turns = self.settings.max_turns
        result = summarise(condition, own + counted, clean, max_turns, self.subject.trained_on)
        return dataclasses.replace(result, copied=len(counted))


def evaluate(
    subject: Subject, world: World, settings: TiersSettings, out: Folder, hosts: Hosts = ALONE
) -> None:
    """Plays the episodes that `out` lacks or has lost, and writes the results."""
    plan = plan_evaluation(world, settings)
    evaluation = Evaluation(subject, plan, settings, out)
    hosts.check_same(evaluation.record())
    world.check_hosts(hosts.count)
    with claim(out, RECORD, hosts):
        refuse_finished(out)
        evaluation.check_same()
        agent = subject.start()
        if world.unrouted:
            evaluation = _with_routes(evaluation, agent)
            plan = evaluation.plan
        marks = ""  # one a job, which is small enough to send to all hosts
        if hosts.leads:
            done = evaluation.begin()
            marks = "".join("-" if key in done else "+" for key in plan.jobs)
            log(_announcement(plan, len(done), out))
        marks = hosts.gather(marks)[0]
        left = [job for job, mark in zip(plan.jobs.values(), marks, strict=True) if mark == "+"]
        playing.play(agent, world, left, settings, out, hosts)
        out.publish()
        hosts.wait()
        if hosts.leads:
            out.refresh()
            outcomes = journal.join(out.path, plan.jobs)
            if missing := len(plan.jobs) - len(outcomes):
                raise RunError(f"{missing} episodes did not reach {out}; run it again")
            evaluation.conclude(evaluation.scores(outcomes))


def _with_routes(evaluation: Evaluation, agent: Agent) -> Evaluation:
    """Plays the tasks whose calls nobody knows, and plans the shifts for the calls that worked."""
    world = evaluation.plan.world
    out = evaluation.out
    write_json(out.path / RECORD, evaluation.record())
    stored = journal.join(out.path, journal.stored(out.path))
    done = {key for key, outcome in stored.items() if outcome.ending != "error"}
    clean = (PlannedEpisode(evaluation.plan.conditions[0], task) for task in evaluation.plan.tasks)
    left = [job for job in clean if job.task.id in world.unrouted and job.key not in done]
    playing.play(agent, world, left, evaluation.settings, out, ALONE)
    routes: dict[str, list[str] | None] = {}
    for row in journal.rows(out.path):
        if row["shift"] == "clean" and row["task"] in world.unrouted:
            tools = [step["tool"] for step in row["evidence"]["steps"] if step["outcome"] == "ok"]
            routes[row["task"]] = tools if row["correct"] else None
    world.learn_routes(routes)
    return dataclasses.replace(evaluation, plan=plan_evaluation(world, evaluation.settings))


def _announcement(plan: EvaluationPlan, done: int, out: Folder) -> str:
    parts = [f"Evaluating {plan.size}"]
    if plan.world.serial:
        parts.append("one at a time")
    if done:
        parts.append(f"going on after {done} episodes")
    if not out.is_temporary:
        parts.append(f"in {out}")
    return ", ".join(parts)
