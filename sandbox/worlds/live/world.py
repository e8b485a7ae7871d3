"""A world file as a world. Each task is checked by playing its own calls."""

import contextlib
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from openagent_jax import passed, plugins
from openagent_jax.errors import InputError, LostError, missing_path
from openagent_jax.seeds import stream
from sandbox.core.conversation import Conversation
from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario
from sandbox.core.solver import Solution, follow
from sandbox.core.world import Setup, World
from sandbox.worlds.live.files import Definition, TaskRow
from sandbox.worlds.live.replay import replay
from sandbox.worlds.live.toolbox import Live, Visit
from sandbox.worlds.poi.tasks import Task


@dataclass(frozen=True)
class _Own(Task):
    row: TaskRow = field(compare=False)


def _read_text(path: Path) -> str:
    if not path.is_file():
        raise missing_path("the system prompt", path)
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error


class Own(World):
    def __init__(self, definition: Definition, setup: Setup) -> None:
        super().__init__(setup)
        self.name, file, folder, tasks = definition
        self.words = file.words(self.words)
        self._file = folder / file.tasks
        prompt = file.system_prompt_file and _read_text(folder / file.system_prompt_file)
        self._system = (prompt or file.system_prompt).strip()
        rows = [item for item in tasks.items() if setup.split in ("all", item[1].split)]
        if not rows:
            raise InputError(f'{self._file} has no task with "split": "{setup.split}"; add some')
        self.tasks: Sequence[_Own] = [
            _Own(name, index, None, row.turns[0].question, row, wordings=row.wordings)
            for index, (name, row) in enumerate(stream("tasks", setup.seed).sample(rows, len(rows)))
        ]
        self._live = Live(file, folder)
        with contextlib.ExitStack() as undo:
            undo.callback(self.close)
            self._records = list(map(self._replay, self.tasks))
            undo.pop_all()
        self.serial = self._live.serial
        files = {f"{file.tools}:", f"{file.checks}:"}
        if file.tools == passed.FILE:  # there is no file, so each function stands for itself
            files = {f"{passed.FILE}:{name}" for name in (*file.names, file.reset) if name}
        code = sorted({*files, file.reset, *(row.check for _, row in rows)})
        listed = [row.model_dump() for _, row in rows]
        seen = [
            file.model_dump(exclude={"timeout"}),
            self._system,
            [tool.spec for tool in self._live.tools],
            listed,
            [plugins.fingerprint(name, "function", folder) for name in code if ".py:" in name],
        ]
        self.fingerprint, self.tasks_fingerprint = (
            hashlib.sha256(json.dumps(each).encode()).hexdigest()[:16] for each in (seen, listed)
        )

    def _replay(self, task: _Own) -> Conversation:
        scenario = self.clean(task)
        try:
            turns = replay(task.row, scenario, self._live)
        except (ValueError, LostError) as error:
            raise InputError(f"{self._file}, task {task.id}: {error}") from error
        reads = frozenset(tool.name for tool in scenario.tools if not tool.writes)
        specs = tuple(tool.spec for tool in scenario.tools)
        return Conversation(specs, turns, system=self._system, reads=reads)

    def clean(self, task: _Own) -> Scenario:
        return Scenario(
            None,
            task.question,
            self._live.tools,
            refusal_rule=not self.setup.paper,
            native=self.setup.native,
            system=self._system,
            follow_ups=tuple(turn.question for turn in task.row.turns[1:]),
        )

    def solve(self, task: _Own, scenario: Scenario) -> Solution | None:
        if scenario.question == task.wordings.get("missing_condition") != task.question:
            return None
        jobs, values = (
            [call.name for turn in task.row.turns for call in turn.calls],
            task.row.expected,
        )
        return follow(scenario, jobs, values[0] if len(values) == 1 else values or None)

    def begin(self, task: _Own, scenario: Scenario, max_turns: int) -> Episode:
        visit = Visit(self._live, task.row)

        def accepts(answer: str) -> bool:
            return self.solve(task, scenario) is not None and visit.accepts(answer)

        return Episode(scenario, visit.perform, max_turns, accepts)

    def demonstrations(self) -> Sequence[Conversation]:
        return self._records

    def close(self) -> None:
        self._live.close()
