"""Evaluates an agent program: two runs with nothing changed, and then one for each condition."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from eval import costs, journal
from eval.evaluation import RECORD, Evaluation
from eval.plan import EvaluationPlan, plan_evaluation
from eval.playing import reviewer
from eval.runners.program import reference_run
from eval.runners.program.casting import Casting, unshifted
from eval.runners.program.dialogue import Dialogue, Part
from eval.runners.program.episodes import episode_of
from eval.runners.program.openings import Openings, opening_of
from eval.runners.program.relay import Recordings
from eval.runners.program.run_log import RunLog
from eval.runners.program.runner import Run, Runner, confirm
from eval.runners.subjects import Subject
from eval.scoring.outcomes import Outcome
from eval.scoring.scores import ConditionResult, Scores
from openagent_jax.console import log, progress
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import Folder, write_json
from openagent_jax.settings import TiersSettings
from sandbox.shifts.cases import make_case
from sandbox.shifts.conditions import Condition
from sandbox.worlds.registry import open_program

_RUNS_BEFORE_GIVING_UP = 3


class ProgramEvaluation:
    """Its folder is claimed by the caller. What is in it already is not run again."""

    def __init__(
        self, subject: Subject, runner: Runner, settings: TiersSettings, out: Folder
    ) -> None:
        self._runner = runner
        self._settings = settings
        self._out = out
        self._review = reviewer(settings)
        self._runs = RunLog(out.path)
        self._references: dict[str, reference_run.ReferenceConversation] = {}
        self._recordings: Recordings = {}
        self._notes: list[str] = []
        # Until the program has run, its world is empty.
        nothing = EvaluationPlan(open_program({}, settings.logs, settings.seed), [], {}, [])
        self._evaluation = Evaluation(subject, nothing, settings, out)

    @property
    def has_run_clean(self) -> bool:
        return self._runs.get("clean", None) is not None

    def check_same(self) -> None:
        """Until the first run has worked, the program and the settings may still be mended."""
        if (self._out.path / reference_run.REFERENCE).exists():
            self._evaluation.check_same()

    def evaluate(self, check: Callable[[EvaluationPlan], None]) -> None:
        """`check` gets the plan as soon as that is known, and may raise."""
        write_json(self._out.path / RECORD, self._evaluation.record())
        if not (self._out.path / reference_run.REFERENCE).exists():
            self._run_reference()
        if not self.has_run_clean:
            self._run_again_clean(check)
        second = self._runs.get("clean", None)
        assert second is not None
        plan = self._plan(set(second.reached))
        check(plan)
        self._evaluation = dataclasses.replace(self._evaluation, plan=plan)
        done = self._evaluation.begin()
        if left := self._left(plan):
            confirm(
                f"Its tools will really run {len(left)} more times: {self._estimate(plan, left)}."
            )
            self._run_conditions(plan, left, done)
        outcomes = journal.join(self._out.path, plan.jobs)
        self._evaluation.conclude(self._with_runs(self._evaluation.scores(outcomes), plan))

    def _plan(self, reached: Collection[str] | None = None) -> EvaluationPlan:
        """The plan for the first run's conversations, or those that the second has `reached`."""
        skipped: list[str] = []
        references = reference_run.read(self._out.path, skipped)
        self._references = references
        recurring = [task for task in references if reached is None or task in reached]
        self._notes = []
        if skipped:
            self._notes.append(f"{len(skipped)} conversations could not be read: {skipped[0]}.")
        if new := len(references) - len(recurring):
            self._notes.append(f"{new} conversations did not come up again, and are no tasks.")
        if references and not recurring:
            raise InputError(
                f"{self._runner.name} asked other questions in its second run; tasks are known by "
                "the user's words, so it must ask the same ones each time"
            )
        conversations = {task: references[task].conversation for task in recurring}
        world = open_program(conversations, self._settings.logs, self._settings.seed)
        if not world.tasks:
            raise InputError(
                f"in no conversation of {self._runner.name} did the model use a tool and then "
                f"answer, so there is nothing to shift; see {self._out}/{reference_run.UNUSABLE}"
            )
        return plan_evaluation(world, self._settings)

    def _left(self, plan: EvaluationPlan) -> list[Condition]:
        """The conditions that have not been run, or have lost episodes."""
        stored = journal.stored(self._out.path)
        lost = {(each.shift, each.target) for each in stored.values() if each.ending == "error"}
        found = []
        for condition in plan.conditions:
            names = (condition.shift.id, condition.target_name)
            if plan.played[condition] and (names in lost or not self._runs.get(*names)):
                found.append(condition)
        return found

    def _estimate(self, plan: EvaluationPlan, conditions: Iterable[Condition]) -> str:
        """What those runs will use, from what each task used in the first run."""
        usages = []
        for condition in conditions:
            for task in plan.played[condition]:
                usage = self._references[task.id].usage
                faults = len(make_case(plan.world, task, condition).scenario.faults)
                usages.append(usage.times(1 + faults / usage.requests))
        return costs.total(usages).in_words(self._settings.endpoint)

    def _run_reference(self) -> None:
        log("The first run, with nothing changed, gives the tasks.")
        run = self._runner.run(unshifted)
        self._runner.check_clean(run)
        _require_whole(run, "first")
        began = [each.transcript for each in run.relay.dialogues if each.transcript.requests]
        reference_run.write(began, self._out.path)
        self._recordings = run.relay.recorded
        try:
            self._plan()
        except InputError:  # so that the same --out can be tried again
            reference_run.set_aside(self._out.path)
            raise

    def _run_again_clean(self, check: Callable[[EvaluationPlan], None]) -> None:
        check(self._plan())
        log("The second run, with nothing changed, shows how much the agent varies anyway.")
        casting = Casting(self._openings(), {})
        run = self._runner.run(casting.begin)
        self._runner.check_clean(run)
        _require_whole(run, "second")
        if status := run.ending.exit_status:
            log(f"warning: with nothing changed, {self._runner.name} exits with {status}.")
        reached = list(casting.dialogues)
        plan = self._plan(casting.dialogues)
        self._write(plan, plan.conditions[0], casting.dialogues, {})
        self._runs.add("clean", None, run.ending, reached)

    def _run_conditions(
        self, plan: EvaluationPlan, left: Sequence[Condition], done: Mapping[journal.Key, Outcome]
    ) -> None:
        openings = self._openings()
        failed_runs = 0
        with progress("Running", len(left)) as advance:
            for condition in left:
                casting = Casting(openings, self._parts(plan, condition))
                is_clean = condition.shift.id == "clean"
                run = self._runner.run(casting.begin, None if is_clean else self._recordings)
                self._write(plan, condition, casting.dialogues, done)
                if run.relay.stopped:
                    raise RunError(run.relay.stopped)
                if not is_clean:  # whose record says which conversations are tasks
                    names = (condition.shift.id, condition.target_name)
                    self._runs.add(*names, run.ending, list(casting.dialogues))
                    self._recordings = run.relay.recorded | self._recordings
                self._out.publish()
                failed_runs = failed_runs + 1 if _has_lost_all(run) else 0
                if failed_runs == _RUNS_BEFORE_GIVING_UP:
                    raise RunError(
                        f"{failed_runs} runs in a row failed: {run.relay.rejections[-1][1]}"
                    )
                advance(condition.shift.id)

    def _openings(self) -> Openings:
        return Openings({task: each.opening for task, each in self._references.items()})

    def _parts(self, plan: EvaluationPlan, condition: Condition) -> dict[str, Part]:
        parts = {}
        for task in plan.played[condition] if condition.shift.id != "clean" else ():
            reference = self._references[task.id]
            max_turns = 2 * int(reference.usage.requests) + self._settings.max_turns
            case = make_case(plan.world, task, condition)
            parts[task.id] = Part(case, max_turns, answers_by_call=bool(reference.final_tool))
        return parts

    def _write(
        self,
        plan: EvaluationPlan,
        condition: Condition,
        dialogues: Mapping[str, Dialogue],
        done: Mapping[journal.Key, Outcome],
    ) -> None:
        played = []
        for task in plan.played[condition]:
            key = (condition.shift.id, condition.target_name, task.id)
            if task.id in dialogues and key not in done:
                case = make_case(plan.world, task, condition)
                reference = self._references[task.id]
                transcript = dialogues[task.id].transcript
                played.append((case, episode_of(transcript, case, plan.world, reference)))
        with journal.appending(self._out.path, host=0) as append:
            for case, episode in self._review(played):
                append(case, episode)

    def _with_runs(self, scores: Scores, plan: EvaluationPlan) -> Scores:
        """The scores, with how the program's run under each condition has ended."""
        results: list[ConditionResult] = []
        notes = [*scores.notes, *self._notes]
        for condition, result in zip(plan.conditions, scores.conditions, strict=True):
            if run := self._runs.get(result.shift, result.target):
                missed = len(plan.played[condition]) - result.tasks
                result = dataclasses.replace(
                    result, exit_status=run.exit_status, not_reached=missed
                )
                label = scores.label(result.shift, result.target)
                if run.has_hung:
                    notes.append(
                        f"Under {label} the program hung, and was stopped; see {run.output}."
                    )
                elif missed:
                    notes.append(f"Under {label} it ended before {missed} tasks; see {run.output}.")
            results.append(result)
        return dataclasses.replace(scores, conditions=results, notes=notes)


def _require_whole(run: Run, which: str) -> None:
    """The clean runs say which tasks there are, so an error must not have cut one short."""
    latest = {}  # an SDK repeats a first request that failed, as a new conversation
    for transcript in (each.transcript for each in run.relay.dialogues):
        latest[opening_of(transcript.messages[: transcript.opening])] = transcript
    for transcript in latest.values():
        if transcript.is_lost:
            raise RunError(f"the {which} run lost a conversation: {transcript.error}")


def _has_lost_all(run: Run) -> bool:
    shifted = [each.transcript for each in run.relay.dialogues if each.case]
    return bool(shifted and run.relay.rejections) and all(each.stop == "error" for each in shifted)
