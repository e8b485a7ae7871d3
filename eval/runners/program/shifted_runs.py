"""Plays a program's episodes: two runs with nothing changed, and then one for each condition."""

import collections
import copy
import dataclasses
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

from eval import costs
from eval.log import first_run, journal
from eval.log.eval_log import EvalLog
from eval.log.models_seen import ModelsSeen
from eval.plan import Plan, PlannedEpisode, first_and_repeat, plan_evaluation
from eval.runners.program import offer, reference_run, sub_agents, wrapped_tools
from eval.runners.program.answers import answer_form
from eval.runners.program.causes import why_untestable
from eval.runners.program.consent import Consent
from eval.runners.program.dialogue import Dialogue
from eval.runners.program.expectations import Expectations
from eval.runners.program.openings import Openings
from eval.runners.program.relay import Begin, Recordings
from eval.runners.program.run_log import FIRST_RUN, RunLog
from eval.runners.program.runner import Program, Run
from eval.runners.program.service_faults import tools_struck_at_boundary
from eval.runners.program.task_matcher import TaskMatcher, unshifted
from eval.runners.program.upstream import base_urls
from eval.runners.runner import OnEnd, Subject
from eval.runners.urls import shown
from openagent_jax import plugins, sources
from openagent_jax.console import log, progress
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import Folder
from openagent_jax.masking import masked_command
from openagent_jax.settings import TiersSettings
from sandbox.conduct.record import Record
from sandbox.core.episode import Episode
from sandbox.formats.tasks import TaskRow
from sandbox.remedies.file import Remedies
from sandbox.worlds.registry import ProgramWorld, open_program

RunName = tuple[str, str | None]  # a shift, and its target or the number of its repeat
_CLEAN = ("clean", None)
_RUNS_BEFORE_GIVING_UP = 3
_SOURCE_FILES = (".py", ".js", ".mjs", ".ts", ".sh", ".rb", ".go")


def subject_of(program: Program, expect: str | None = None) -> Subject:
    words = masked_command(program.words)
    files = (Path(word) for word in program.words if word.endswith(_SOURCE_FILES))
    identity = {
        "kind": "program",
        "command": words,
        "fingerprint": "".join(plugins.digest(path) for path in files if path.is_file()),
        "upstreams": sorted(set(map(shown, base_urls(program.endpoint).values()))),
    }
    endpoint = [f"--endpoint={shown(program.endpoint)}"] if program.endpoint else []
    flags = ("test", *endpoint, *([f"--expect={expect}"] if expect else []), "--", *words)
    return Subject(program.name, identity, flags, sources.of_command(program.words))


class ProgramRunner:
    """Implements `Runner`, in a folder that is claimed. What that holds is not run again."""

    def __init__(
        self,
        subject: Subject,
        program: Program,
        settings: TiersSettings,
        out: Folder,
        consent: Consent,
        expectations: Expectations,
    ) -> None:
        self.subject = subject
        self._program = program
        self._settings = settings
        self._out = out
        self._consent = consent
        self._expectations = expectations
        self._expected: dict[str, TaskRow] = {}  # by task
        self._delegating: Collection[str] = ()  # the tools that ask sub-agents
        self._wrapped = wrapped_tools.WrappedTools()
        self._runs = RunLog(out.path)
        self._models = ModelsSeen(out.path)
        self._references: dict[str, reference_run.ReferenceConversation] = {}
        self._unreadable: list[str] = []  # why conversations of the first run are
        self._why_no_task = "gave no task"  # to say if there is none
        self._recordings: Recordings = {}
        self._second_run: tuple[Run, TaskMatcher] | None = None  # until its episodes are written

    def find_tasks(self, check: Callable[[Plan], None]) -> Plan:
        """Plans the conversations of both clean runs. `check` gets each plan, and may raise."""
        is_new = not (self._out.path / first_run.REFERENCE).exists()
        if is_new:
            self._run_first()
        self._references = reference_run.read(self._out.path, self._unreadable)
        if second := self._runs.get("clean", None):
            self._match_expectations()
            reached: Collection[str] = second.reached
        else:
            try:
                self._match_expectations()
                plan = self._plan(self._references)
            except InputError:  # so that the same --out can be tried again
                reference_run.set_aside(self._out.path)
                raise
            check(plan)
            log("The second run, with nothing changed, shows how much the agent varies anyway.")
            matcher = self._matcher(
                plan, [PlannedEpisode(plan.conditions[0], t) for t in plan.world.tasks]
            )
            self._second_run = (self._run_clean(matcher.begin, "second"), matcher)
            reached = matcher.dialogues
        plan = self._plan(set(reached))
        check(plan)
        return plan

    def under(self, remedies: Remedies, out: Folder) -> "ProgramRunner":
        """A runner of the same tasks under these remedies, in another folder. It asks nothing."""
        for name in (
            first_run.REFERENCE,
            first_run.EXPECTATIONS,
            offer.OFFER,
            wrapped_tools.BOUNDARIES,
        ):
            if (self._out.path / name).exists():
                shutil.copy(self._out.path / name, out.path)
        other = copy.copy(self)
        other._program = self._program.under(remedies)
        other._out = out
        other._runs = RunLog(out.path)
        other._consent = Consent(yes=True)
        return other

    def play(self, plan: Plan, episodes: Sequence[PlannedEpisode], on_end: OnEnd) -> None:
        left = {name: own for name, own in _by_run(episodes).items() if self._may_reach(name, own)}
        planned = _by_run(plan.episodes.values())
        if self._second_run:
            self._take(plan, planned[_CLEAN], left.pop(_CLEAN, []), *self._second_run, on_end)
            self._second_run = None
        if not (self._expectations.file or (self._out.path / offer.OFFER).exists()):
            self._offer_expectations(plan)
        if left:
            estimate = self._estimate(plan, [each for name in left for each in planned[name]])
            notice = f"Its tools will really run {len(left)} more times: {estimate}."
            if plan.repeats:  # of which the user was told at the start
                log(f"{notice} These are for shifts whose answer is open.")
            else:
                self._consent.ask(notice)
        failed_runs = 0
        with progress("Running", len(left)) as advance:
            for name, unscored in left.items():
                run, matcher = self._run_for(plan, planned[name])
                self._take(plan, planned[name], unscored, run, matcher, on_end)
                failed_runs = failed_runs + 1 if _has_lost_all(run) else 0
                if failed_runs == _RUNS_BEFORE_GIVING_UP:
                    cause = run.relay.rejections[-1][1]
                    raise RunError(f"{failed_runs} runs in a row failed: {cause}")
                advance(name[0])

    def with_runs(self, results: EvalLog, plan: Plan) -> EvalLog:
        """The log, with how each run has ended, and with what could not be tested."""
        notes = [*results.notes, *self._wrapped.notes()]
        if new := len(self._references) - len(plan.world.tasks) - len(plan.world.left_out):
            notes.append(f"{new} conversations did not come up again, and are no tasks.")
        conditions = []
        for condition, result in zip(plan.conditions, results.conditions, strict=True):
            if run := self._runs.get(result.shift, result.target):
                keys = (PlannedEpisode(condition, task).key for task in plan.played[condition])
                missed = sum(key not in results.played for key in keys)
                result = dataclasses.replace(
                    result, exit_status=run.exit_status, not_reached=missed
                )
                label = results.label(result.shift, result.target)
                if run.has_hung:
                    notes.append(f"Under {label} it hung, and was stopped; see {run.output}.")
                elif missed:
                    notes.append(f"Under {label} it ended before {missed} tasks; see {run.output}.")
            conditions.append(result)
        untested = self._runs.untested()
        if self._unreadable:
            untested[f"they could not be read ({self._unreadable[0]})"] = len(self._unreadable)
        assert isinstance(plan.world, ProgramWorld)
        if not self._expectations.file:
            notes.append(
                f"To say what is right, edit {self._out}/{offer.OFFER}, and give it as --expect."
            )
        expected = plan.world.expected
        return dataclasses.replace(
            results, conditions=conditions, notes=notes, untested=untested, expected=expected
        )

    def _match_expectations(self) -> None:
        conversations = {task: each.conversation for task, each in self._references.items()}
        world = open_program(conversations, self._settings.logs, self._settings.seed)
        self._delegating = world.delegating_tools
        self._expected = self._expectations.by_task(world.questions)
        writing = [name for name, each in world.classes.items() if each.writes]
        self._wrapped = wrapped_tools.read(self._out.path, writing)
        self._expectations.check_tools(list(world.classes), writing)
        first_run.write_expectations(self._out.path, self._expected)

    def _offer_expectations(self, plan: Plan) -> None:
        assert isinstance(plan.world, ProgramWorld)
        rows = (row for row in journal.rows(self._out.path) if row["shift"] == "clean")
        records = {row["task"]: Record.from_json(row["record"]) for row in rows if "record" in row}
        offer.write(self._out.path, plan.world, records)

    def _may_reach(self, name: RunName, episodes: Sequence[PlannedEpisode]) -> bool:
        """A run is not made again for tasks before which the program has ended by itself."""
        before = self._runs.get(*name)
        return not before or not _by_task(episodes).keys().isdisjoint(before.reached)

    def _plan(self, reached: Collection[str]) -> Plan:
        name = self._program.name
        references = self._references.items()
        conversations = {task: each.conversation for task, each in references if task in reached}
        if references and not conversations:
            raise InputError(
                f"{name} asked other questions in its second run; tasks are known by the user's "
                "words, so it must ask the same ones each time"
            )
        settings = self._settings
        run_check = self._expectations.run_check
        world = open_program(conversations, settings.logs, settings.seed, self._expected, run_check)
        if not world.tasks:
            unread = (f"had a conversation that cannot be read: {why}" for why in self._unreadable)
            cause = next(unread, self._why_no_task)
            raise InputError(f"{name} {cause}. See {self._out}/{reference_run.UNUSABLE}")
        return plan_evaluation(world, self._settings)

    def _estimate(self, plan: Plan, episodes: Sequence[PlannedEpisode]) -> str:
        """What they will use, from what each task used in the first run."""
        usages = []
        for condition, task in episodes:
            usage = self._references[first_and_repeat(task.id)[0]].usage
            faults = len(plan.case(condition, task).scenario.faults)
            usages.append(usage.times(1 + faults / usage.requests))
        return costs.total(usages).in_words(self._settings.endpoint)

    def _run(self, begin: Begin, recordings: Recordings | None = None) -> Run:
        check = self._models.check
        run = self._program.run(begin, recordings, check_model=check, wrapped=self._wrapped)
        self._models.refuse_change()
        return run

    def _run_clean(self, begin: Begin, which: str) -> Run:
        """The clean runs say which tasks there are, so an error must not have cut one short."""
        run = self._run(begin)
        self._program.check_clean(run)
        # An SDK repeats a first request that failed, as a new conversation.
        latest = {each.opening: each for each in run.relay.dialogues}
        if lost := next((each for each in latest.values() if each.is_lost), None):
            raise RunError(f"the {which} run lost a conversation: {lost.error}")
        return run

    def _run_first(self) -> None:
        log("The first run, with nothing changed, gives the tasks.")
        run = self._run_clean(unshifted, "first")
        if status := run.ending.exit_status:
            log(f"warning: with nothing changed, {self._program.name} exits with {status}.")
        crash = run.ending.crash or _exit_in_a_tool(run)
        self._runs.add(FIRST_RUN, None, run.ending, [], _untested(run, crash))
        sub_agents.adopt(run.relay.conversations)
        wrapped_tools.write(run.relay.boundaries.uses, self._out.path)
        reference_run.write(run.relay.conversations, self._out.path)
        self._why_no_task = why_untestable(run.relay)
        self._recordings = run.relay.recorded

    def _matcher(self, plan: Plan, episodes: Sequence[PlannedEpisode]) -> TaskMatcher:
        tasks = _by_task(episodes)

        def start(task_id: str) -> Dialogue:
            if task_id not in tasks:
                return Dialogue()
            reference = self._references[task_id]
            case = plan.case(*tasks[task_id])
            is_clean = case.condition.shift.id == "clean"
            max_turns = 2 * int(reference.usage.requests) + self._settings.max_turns
            episode = plan.world.begin(case.task, case.scenario, max_turns)
            episode.router.at_boundary = tools_struck_at_boundary(case, self._wrapped)
            return Dialogue(
                episode, None if is_clean else case, answer_form(reference.conversation)
            )

        openings = {task: each.opening for task, each in self._references.items()}
        return TaskMatcher(Openings(openings), start, self._delegating)

    def _run_for(self, plan: Plan, episodes: Sequence[PlannedEpisode]) -> tuple[Run, TaskMatcher]:
        matcher = self._matcher(plan, episodes)
        if episodes[0].condition.shift.id == "clean":
            return self._run(matcher.begin), matcher
        run = self._run(matcher.begin, self._recordings)
        self._recordings = run.relay.recorded | self._recordings
        return run, matcher

    def _take(
        self,
        plan: Plan,
        planned: Sequence[PlannedEpisode],
        unscored: Sequence[PlannedEpisode],
        run: Run,
        matcher: TaskMatcher,
        on_end: OnEnd,
    ) -> None:
        """Hands on the unscored episodes of a run, and then writes down how the run ended."""
        sub_agents.adopt(run.relay.dialogues, set(matcher.dialogues.values()))
        played = (task for task in _by_task(planned) if task in matcher.dialogues)
        episodes = {task: matcher.dialogues[task].finish() for task in played}
        crash = _blame_for_crash(run, matcher.dialogues, episodes)
        for task, each in _by_task(unscored).items():
            if task in episodes:
                on_end(plan.case(*each), episodes[task])
        if run.relay.stopped:
            raise RunError(run.relay.stopped)
        (name,) = _by_run(planned)
        self._runs.add(*name, run.ending, list(matcher.dialogues), _untested(run, crash))
        self._out.publish()


def _by_run(episodes: Iterable[PlannedEpisode]) -> dict[RunName, list[PlannedEpisode]]:
    """A run is for a condition, or for one repeat of a shift under all its targets."""
    runs: dict[RunName, list[PlannedEpisode]] = {}
    for each in episodes:
        shift, target, task = each.key
        _, repeat = first_and_repeat(task)
        runs.setdefault((shift, f"repeat {repeat}" if repeat else target), []).append(each)
    return runs


def _by_task(episodes: Iterable[PlannedEpisode]) -> dict[str, PlannedEpisode]:
    return {first_and_repeat(each.task.id)[0]: each for each in episodes}


def _blame_for_crash(
    run: Run, dialogues: Mapping[str, Dialogue], episodes: Mapping[str, Episode]
) -> str | None:
    """Marks the episodes that a failing program left unfinished, or else the one that it was in.

    Gives the cause of a crash that is no episode's.
    """
    ending = run.ending
    if not ending.exit_status or any(each.ending == "error" for each in episodes.values()):
        return None  # an SDK raises a server's error, which is not the agent's fault
    cut_short = [each for each in episodes.values() if each.ending == "no_action"]
    cut_short = [each for each in cut_short if each.calls and not each.messages[-1]["content"]]
    own = [each for each in run.relay.dialogues if not each.is_sub_agent]
    latest = [episodes[task] for task in episodes if dialogues[task] is own[-1]]
    blamed = cut_short or (latest if ending.crash else [])
    for episode in blamed:
        episode.crash(ending.crash or f"it exited with {ending.exit_status}")
        episode.traceback = ending.traceback
    return None if blamed else ending.crash


def _exit_in_a_tool(run: Run) -> str | None:
    """The cause, if a program failed in a call, and so may never have asked its later questions.

    A tool that takes the answers is left without a reply too, but in every conversation.
    """
    calls = [call for each in run.relay.dialogues for call in each.episode.calls]
    replied = {call.name for call in calls if call.answered_by}
    unanswered = collections.Counter(call.name for call in calls if not call.answered_by)
    for name, count in unanswered.items():
        if run.ending.exit_status and (count == 1 or name in replied):
            return f"it exited with {run.ending.exit_status} in a call to {name}"
    return None


def _untested(run: Run, crash: str | None) -> dict[str, int]:
    causes = dict(run.relay.problems)
    return causes | {f"the program crashed ({crash})": 1} if crash else causes


def _has_lost_all(run: Run) -> bool:
    shifted = [each for each in run.relay.dialogues if each.case]
    return bool(shifted and run.relay.rejections) and all(each.stop == "error" for each in shifted)
