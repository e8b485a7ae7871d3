"""A world file as a world. Each task is checked by playing its own calls."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from openagent_jax import passed, plugins
from openagent_jax.errors import InputError, LostError, missing_path
from openagent_jax.seeds import stream
from sandbox.core.conversation import Conversation
from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Draw
from sandbox.core.solver import Solution, follow
from sandbox.core.task import Task
from sandbox.core.world import Setup, World
from sandbox.worlds.live.files import Definition, TaskRow
from sandbox.worlds.live.replay import replay
from sandbox.worlds.live.toolbox import LiveTools, ToolSession


@dataclass(frozen=True)
class _LiveTask(Task):
    row: TaskRow = field(compare=False)


def _read_text(path: Path) -> str:
    if not path.is_file():
        raise missing_path("the system prompt", path)
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error


def _hash(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _reworded(shift_id: str, scenario: Scenario, draw: Draw) -> Scenario:
    """Puts the question as the task's own `wordings` have it for this shift."""
    assert isinstance(draw.task, _LiveTask)
    return replace(scenario, question=draw.task.row.wordings.get(shift_id, scenario.question))


class LiveWorld(World):
    tasks: Sequence[_LiveTask]

    def __init__(self, definition: Definition, setup: Setup) -> None:
        super().__init__(setup)
        file = definition.file
        self.name = definition.name
        self.wordings = {kind: tuple(texts) for kind, texts in file.wordings.items()}
        self._tasks_file = definition.folder / file.tasks
        self._system = file.system_prompt.strip()
        if file.system_prompt_file:
            self._system = _read_text(definition.folder / file.system_prompt_file).strip()

        rows = [item for item in definition.tasks.items() if setup.split in ("all", item[1].split)]
        if not rows:
            raise InputError(
                f'{self._tasks_file} has no task with "split": "{setup.split}"; add some'
            )
        shuffled = stream("tasks", setup.seed).sample(rows, len(rows))
        self.tasks = [
            _LiveTask(task_id, index, row.turns[0].question, row)
            for index, (task_id, row) in enumerate(shuffled)
        ]
        self.own_shifts = {
            shift_id: functools.partial(_reworded, shift_id)
            for task in self.tasks
            for shift_id in task.row.wordings
        }

        self._live = LiveTools(file, definition.folder)
        with contextlib.ExitStack() as undo:
            undo.callback(self.close)
            self._demonstrations = list(map(self._replay, self.tasks))
            undo.pop_all()
        self.serial = self._live.serial
        self._take_fingerprints(definition, [row for _, row in rows])

    def _take_fingerprints(self, definition: Definition, rows: Sequence[TaskRow]) -> None:
        file = definition.file
        references = {f"{file.tools}:", f"{file.checks}:"}
        if file.tools == passed.FILE:  # there is no file, so each function stands for itself
            references = {f"{passed.FILE}:{name}" for name in (*file.names, file.reset) if name}
        references.update([file.reset, *(row.check for row in rows)])
        code = [
            plugins.fingerprint(reference, "function", definition.folder)
            for reference in sorted(references)
            if ".py:" in reference
        ]
        tasks = [row.model_dump() for row in rows]
        specs = [tool.spec for tool in self._live.tools]
        settings = file.model_dump(exclude={"timeout"})
        self.tasks_fingerprint = _hash(tasks)
        self.fingerprint = _hash([settings, self._system, specs, tasks, code])

    def _replay(self, task: _LiveTask) -> Conversation:
        scenario = self.clean(task)
        try:
            turns = replay(task.row, scenario, self._live)
        except (ValueError, LostError) as error:
            raise InputError(f"{self._tasks_file}, task {task.id}: {error}") from error
        reads = frozenset(tool.name for tool in scenario.tools if not tool.writes)
        specs = tuple(tool.spec for tool in scenario.tools)
        return Conversation(specs, turns, system=self._system, reads=reads)

    def clean(self, task: _LiveTask) -> Scenario:
        return Scenario(
            task.question,
            self._live.tools,
            self.setup.protocol,
            refusal_rule=not self.setup.paper,
            system=self._system,
            follow_ups=tuple(turn.question for turn in task.row.turns[1:]),
        )

    def solve(self, task: _LiveTask, scenario: Scenario) -> Solution | None:
        is_reworded = scenario.question != task.question
        if is_reworded and scenario.question == task.row.wordings.get("missing_condition"):
            return None
        jobs = [call.name for turn in task.row.turns for call in turn.calls]
        expected = task.row.expected
        return follow(scenario, jobs, expected[0] if len(expected) == 1 else expected or None)

    def begin(self, task: _LiveTask, scenario: Scenario, max_turns: int) -> Episode:
        session = ToolSession(self._live, task.row)

        def accepts(answer: str) -> bool:
            return self.solve(task, scenario) is not None and session.accepts(answer)

        return Episode(scenario, session.perform, max_turns, accepts)

    def demonstrations(self) -> Sequence[Conversation]:
        return self._demonstrations

    def close(self) -> None:
        self._live.close()
