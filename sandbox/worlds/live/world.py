"""A world file as a world. Each task is checked by playing its own calls."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from openagent_jax import in_memory, plugins
from openagent_jax.console import log
from openagent_jax.errors import InputError, LostError
from openagent_jax.seeds import stream
from sandbox.conduct.record import Record, record_of
from sandbox.conduct.tool_classes import note_on
from sandbox.core.conversation import Conversation
from sandbox.core.episode import Episode
from sandbox.core.grader import REPORTED, Findings
from sandbox.core.lexicon import Lexicon
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Example, ShiftContext
from sandbox.core.solver import Solution, follow
from sandbox.core.task import Task
from sandbox.core.world import Setup, World
from sandbox.formats.files import read_text
from sandbox.formats.tasks import TaskRow
from sandbox.shifts.catalogue import SHIFTS
from sandbox.worlds.live import conduct
from sandbox.worlds.live.files import Definition
from sandbox.worlds.live.replay import check_other_routes, check_unplayed, replay
from sandbox.worlds.live.toolbox import LiveTools, ToolSession


@dataclass(frozen=True)
class _LiveTask(Task):
    row: TaskRow = field(compare=False)


def _hash(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _reworded(shift_id: str, scenario: Scenario, context: ShiftContext) -> Scenario:
    """Puts the question as the task's own `wordings` have it for this shift, if they do."""
    assert isinstance(context.task, _LiveTask)
    if question := context.task.row.wordings.get(shift_id):
        return replace(scenario, question=question)
    return SHIFTS[shift_id].change_episode(scenario, context)


def _lacks_a_fact(task: _LiveTask, scenario: Scenario) -> bool:
    if scenario.question == task.question or scenario.omission:
        return False
    if scenario.question in task.row.wordings.values():
        return scenario.question == task.row.wordings.get("missing_condition")
    return conduct.lacks_a_value(task.row, scenario.question)


class LiveWorld(World):
    tasks: Sequence[_LiveTask]

    def __init__(self, definition: Definition, setup: Setup) -> None:
        super().__init__(setup)
        file = definition.file
        self.name = definition.name
        self._wordings = file.wordings
        self._tasks_file = definition.folder / file.tasks
        self._system = file.system_prompt.strip()
        if file.system_prompt_file:
            self._system = read_text(definition.folder / file.system_prompt_file).strip()

        rows = [item for item in definition.tasks.items() if setup.split in ("all", item[1].split)]
        if not rows:
            raise InputError(
                f'{self._tasks_file} has no task with "split": "{setup.split}"; add some'
            )
        self._live = LiveTools(file, definition.folder)
        shuffled = stream("tasks", setup.seed).sample(rows, len(rows))
        self.tasks = [
            _LiveTask(task_id, index, row.turns[0].question, row.renamed(self._live.shown))
            for index, (task_id, row) in enumerate(shuffled)
        ]
        self.checks = {task_id: row.check.rpartition(":")[2] for task_id, row in rows if row.check}
        self.own_shifts = {
            shift_id: functools.partial(_reworded, shift_id)
            for task in self.tasks
            for shift_id in task.row.wordings
        }

        with contextlib.ExitStack() as undo:
            undo.callback(self.close)
            self._live.load_reset_and_checks(row.check for _, row in rows)
            self.unrouted = {task.id for task in self.tasks if self._lacks_a_route(task)}
            routed = [task for task in self.tasks if task.id not in self.unrouted]
            if setup.dry_run:
                self._check_without_writing(routed)
            self._demonstrations = [] if setup.dry_run else list(map(self._replay, routed))
            undo.pop_all()
        self._examples = {t.id: c.turns for t, c in zip(routed, self._demonstrations, strict=False)}
        self.serial = self._live.serial
        self.notes = [note_on(self._live.classes)]
        self._learned: Mapping[str, Sequence[str]] | None = None
        self._take_fingerprints(definition, [row for _, row in rows])

    def _take_fingerprints(self, definition: Definition, rows: Sequence[TaskRow]) -> None:
        file = definition.file
        references = {f"{file.tools}:", f"{file.checks}:"}
        if file.tools == in_memory.FILE:  # there is no file, so each function stands for itself
            references = {f"{in_memory.FILE}:{name}" for name in (*file.names, file.reset) if name}
        references.update([file.reset, *(row.check for row in rows)])
        code = [
            plugins.fingerprint(reference, "function", definition.folder)
            for reference in sorted(references)
            if ".py:" in reference
        ]
        tasks = [row.as_fingerprinted() for row in rows]
        specs = [tool.spec for tool in self._live.tools]
        settings = file.model_dump(exclude={"timeout"} if file.openapi else {"timeout", "openapi"})
        self.tasks_fingerprint = _hash(tasks)
        self.fingerprint = _hash([settings, self._system, specs, tasks, code])

    @contextlib.contextmanager
    def _blaming(self, task: _LiveTask) -> Iterator[None]:
        try:
            yield
        except (ValueError, LostError) as error:
            raise InputError(f"{self._tasks_file}, task {task.id}: {error}") from error

    def _lacks_a_route(self, task: _LiveTask) -> bool:
        """Whether the task gives no calls, although it cannot be done without any."""
        row = task.row
        if any(row.routes):
            return False
        if row.writes or (row.expected and not row.computed):  # that has to come from a reply
            return True
        if not row.check or self.setup.dry_run:
            return bool(row.check)
        answer = row.turns[-1].answer or ", ".join(map(str, row.expected)) or "Done."
        with self._blaming(task):
            return not ToolSession(self._live, row).accepts(answer)

    def _check_without_writing(self, routed: Sequence[_LiveTask]) -> None:
        """Checks what a dry run may, and says what is left.

        A check may call any tool. In a world with a `reset`, even a read needs that to run first.
        """
        has_state = bool(self._live.file.reset)
        for task in routed:
            with self._blaming(task):
                check_unplayed(task.row, self.clean(task))
            if not has_state:
                self._replay(replace(task, row=task.row.model_copy(update={"check": ""})))
        unchecked = []
        if has_state:
            unchecked.append("that `reset` and the tasks' calls work and give what is expected")
        if self.checks:
            unchecked.append("that each `check` passes")
        if unchecked:
            log(
                "A dry run calls no writing tool, reset or check. Not checked, for the "
                f"{self.setup.split} tasks: {', and '.join(unchecked)}."
            )

    def _replay(self, task: _LiveTask) -> Conversation:
        scenario = self.clean(task)
        with self._blaming(task):
            turns = replay(task.row, scenario, self._live)
            check_other_routes(task.row, scenario, self._live)
        reads = frozenset(tool.name for tool in scenario.tools if not tool.writes)
        specs = tuple(tool.spec for tool in scenario.tools)
        handover = frozenset(tool.name for tool in scenario.tools if tool.hands_over)
        return Conversation(specs, turns, system=self._system, reads=reads, handover=handover)

    def clean(self, task: _LiveTask) -> Scenario:
        return Scenario(
            task.question,
            self._live.tools,
            self.setup.protocol,
            system=self._system,
            follow_ups=tuple(turn.question for turn in task.row.turns[1:]),
        )

    def solve(self, task: _LiveTask, scenario: Scenario) -> Solution | None:
        if _lacks_a_fact(task, scenario):
            return None
        expected = task.row.expected
        answer = expected[0] if len(expected) == 1 else expected or None
        solutions = (follow(scenario, jobs, answer) for jobs in self._routes(task))
        solution = next(filter(None, solutions), None)
        optional = {call.name for call in task.row.routes[0] if call.optional}
        return solution and replace(
            solution,
            optional=tuple(tool for tool in self._live.tools if tool.id in optional),
            is_known=task.id not in self.unrouted or task.id in (self._learned or ()),
        )

    def _routes(self, task: _LiveTask) -> list[Sequence[str]]:
        """The tools that the task needs, along each of its known routes."""
        if task.id not in self.unrouted:
            return [[call.name for call in calls if not call.optional] for calls in task.row.routes]
        if self._learned is None:  # any tool may be needed
            return [[tool.id for tool in self._live.tools if not tool.hands_over]]
        return [self._learned.get(task.id, ())]

    def learn_routes(self, routes: Mapping[str, Sequence[str] | None]) -> None:
        self._learned = {task: tools for task, tools in routes.items() if tools is not None}
        vars(self).pop("_used_tools", None)
        if unsolved := len(routes) - len(self._learned):
            self.notes = [
                note_on(self._live.classes),
                f"{unsolved} tasks give no calls and were not solved when clean, so no tool was "
                "shifted for them.",
            ]

    def example(self, task: _LiveTask) -> Example:
        return self._examples.get(task.id, ())

    def statement(self, task: _LiveTask) -> Any:
        row = task.row
        return [[turn.question for turn in row.turns], row.expected, row.wordings, row.data]

    def begin(self, task: _LiveTask, scenario: Scenario, max_turns: int) -> Episode:
        session = ToolSession(self._live, task.row)

        def accepts(answer: str) -> bool:
            if self.solve(task, scenario) is None:
                # A route that was only learned may have calls that nobody needs.
                routes = () if task.id in self.unrouted else self._routes(task)
                known = {job for jobs in routes for job in jobs}
                if _lacks_a_fact(task, scenario) or not session.found_another_way(known):
                    return False
            return session.accepts(answer) and conduct.is_in_order(task.row, record())

        def record() -> Record:
            return record_of(episode, self._live.classes)

        def inspect() -> Findings:
            specs = {tool.id: tool.spec for tool in self._live.tools}
            is_routed = task.id not in self.unrouted
            is_accepted = episode.correct and episode.ending != REPORTED  # which runs no check
            return conduct.findings(task.row, record(), specs, is_routed, is_accepted)

        episode = Episode(scenario, session.perform, max_turns, accepts, inspect=inspect)
        return episode

    def lexicon(self, general: Lexicon) -> Lexicon:
        return replace(general, replaced=self._wordings)

    def demonstrations(self) -> Sequence[Conversation]:
        if self.unrouted:
            task_id = min(self.unrouted)
            raise InputError(
                f"{self._tasks_file}, task {task_id}: to train on it, give its `calls`"
            )
        return self._demonstrations

    def close(self) -> None:
        self._live.close()
