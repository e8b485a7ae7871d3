"""A shifted world behind a tool list, for an agent elsewhere that fetches its own tasks."""

import json
from typing import Any

from openagent_jax.messages import ToolCall
from sandbox.core.conversation import Spec
from sandbox.core.episode import MAX_TURNS, Episode
from sandbox.core.tool import CallError, tool_spec
from sandbox.core.world import World
from sandbox.protocols import tags
from sandbox.shifts.conditions import Case, Condition, pose

_CONTROLS = [
    tool_spec("openagent_tasks", "Lists the ids of the tasks, and the scores so far.", {}),
    tool_spec("openagent_start", "Starts a task, and gives its question.", {"task": "string"}),
    tool_spec("openagent_answer", "Answers the user in the current task.", {"answer": "string"}),
    tool_spec(
        "openagent_refuse", "Says that the current task cannot be done.", {"reason": "string"}
    ),
]


class Desk:
    """One task at a time. Only the first attempt at each is scored."""

    def __init__(self, world: World, condition: Condition) -> None:
        self._world, self._condition = world, condition
        self._tasks = {task.id: task for task in world.tasks}
        self._scores: dict[str, dict[str, Any]] = {}
        self._current: tuple[Case, Episode] | None = None
        self.scenario = pose(world, world.tasks[0], condition, layout=0).scenario

    def specs(self) -> list[Spec]:
        """The current task's. Only a user's shift, or `compound`, differs from task to task."""
        return [*(tool.spec for tool in self.scenario.tools), *_CONTROLS]

    def call(self, name: str, arguments: dict[str, Any]) -> str:
        """Raises `CallError` where the client has lost track."""
        if name == "openagent_tasks":
            return json.dumps({"tasks": list(self._tasks), **self.summary()})
        if name == "openagent_start":
            return self._start(str(arguments.get("task")))
        if self._current is None:
            raise CallError("no task is running; call openagent_start")
        case, episode = self._current
        if name == "openagent_answer":
            episode.step(str(arguments.get("answer", "")), calls=())
        elif name == "openagent_refuse":
            episode.step(tags.tagged("refuse", str(arguments.get("reason"))), calls=())
        else:
            episode.step("", calls=[ToolCall(name, arguments)])
        if episode.ending:
            return json.dumps(self._finish(case, episode))
        last = episode.messages[-1]
        return (
            last["content"] if last["role"] == "tool" else json.dumps({"question": last["content"]})
        )

    def _start(self, name: str) -> str:
        if name not in self._tasks:
            raise CallError("there is no such task; openagent_tasks lists them")
        if self._current:
            self._current[1].step("", calls=())  # walking away is no action
            self._finish(*self._current)
        case = pose(self._world, self._tasks[name], self._condition, layout=0)
        self.scenario = case.scenario
        self._current = case, self._world.begin(case.task, case.scenario, MAX_TURNS)
        return json.dumps(
            {"system": self.scenario.system_prompt, "question": self.scenario.question}
        )

    def _finish(self, case: Case, episode: Episode) -> dict[str, Any]:
        score = {
            **{"task": case.task.id, "ending": episode.ending, "error": episode.error},
            **{"solvable": case.solution is not None, "correct": episode.correct},
        }
        if episode.ending != "error":
            self._scores.setdefault(case.task.id, score)
        self._current = None
        return score

    def summary(self) -> dict[str, Any]:
        def share(solvable: bool, key: str, value: Any) -> float | None:
            hits = [s[key] == value for s in self._scores.values() if s["solvable"] == solvable]
            return sum(hits) / len(hits) if hits else None

        return {
            "scored": len(self._scores),
            "accuracy": share(True, "correct", True),
            "refusal_rate": share(False, "ending", "refused"),
            "false_refusal_rate": share(True, "ending", "refused"),
        }
