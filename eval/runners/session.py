"""A shifted world behind a tool list, for an agent elsewhere that fetches its own tasks."""

import json
from collections.abc import Sequence
from typing import Any

from eval.log.outcome import Outcome
from eval.runners.runner import OnEnd
from eval.scoring.metrics import summarise
from eval.scoring.outcomes import outcome_of
from openagent_jax.messages import ToolCall
from sandbox.core.episode import MAX_TURNS, Episode
from sandbox.core.tool import CallError, Spec, tool_spec
from sandbox.core.world import World
from sandbox.protocols import markup
from sandbox.shifts.cases import make_case
from sandbox.shifts.conditions import Condition

_CONTROLS = [
    tool_spec("openagent_tasks", "Lists the ids of the tasks, and the scores so far.", {}),
    tool_spec("openagent_start", "Starts a task, and gives its question.", {"task": "string"}),
    tool_spec("openagent_answer", "Answers the user in the current task.", {"answer": "string"}),
    tool_spec(
        "openagent_refuse", "Says that the current task cannot be done.", {"reason": "string"}
    ),
]


class TaskSession:
    """Plays one task at a time. Only the first attempt at each is scored."""

    def __init__(
        self, world: World, condition: Condition, done: Sequence[Outcome], on_end: OnEnd
    ) -> None:
        self._world = world
        self._condition = condition
        self._on_end = on_end
        self._tasks = {task.id: task for task in world.tasks}
        self._scored = {outcome.task: outcome for outcome in done}
        self._case = make_case(world, world.tasks[0], condition, layout=0)
        self._episode: Episode | None = None

    def specs(self) -> list[Spec]:
        """The tools of the current task, and ours. Under most shifts, all tasks have the same."""
        return [*(tool.spec for tool in self._case.scenario.tools), *_CONTROLS]

    def call(self, name: str, arguments: dict[str, Any]) -> str:
        """Answers a call, and raises `CallError` where the client has lost track."""
        if name == "openagent_tasks":
            return json.dumps({"tasks": list(self._tasks), **self.summary()})
        if name == "openagent_start":
            return self._start(str(arguments.get("task")))
        episode = self._episode
        if episode is None:
            raise CallError("no task is running; call openagent_start")
        if name == "openagent_answer":
            episode.step(str(arguments.get("answer", "")), calls=())
        elif name == "openagent_refuse":
            episode.step(markup.tagged("refuse", str(arguments.get("reason"))), calls=())
        else:
            episode.step("", calls=[ToolCall(name, arguments)])
        if episode.ending:
            self._finish(episode)
            return self._last_reply(name, episode)
        last = episode.messages[-1]
        if last["role"] == "tool":
            return last["content"]
        return json.dumps({"question": last["content"]})

    def abandon(self) -> None:
        """Ends the running task, if there is one. Walking away counts as no action."""
        if self._episode:
            self._episode.step("", calls=())
            self._finish(self._episode)

    def summary(self) -> dict[str, Any]:
        scores = summarise(self._condition, list(self._scored.values()), (), MAX_TURNS)
        return {
            "scored": scores.tasks,
            "accuracy": scores.accuracy,
            "refusal_rate": scores.refusal_rate,
            "false_refusal_rate": scores.false_refusal_rate,
        }

    def _start(self, task_id: str) -> str:
        if task_id not in self._tasks:
            raise CallError("there is no such task; openagent_tasks lists them")
        self.abandon()
        self._case = make_case(self._world, self._tasks[task_id], self._condition, layout=0)
        scenario = self._case.scenario
        self._episode = self._world.begin(self._case.task, scenario, MAX_TURNS)
        reply: dict[str, Any] = {"system": scenario.system_prompt, "question": scenario.question}
        if scenario.earlier:
            reply["earlier"] = [m for m in self._episode.messages[:-1] if m["role"] != "system"]
        return json.dumps(reply)

    def _finish(self, episode: Episode) -> None:
        self._episode = None
        if self._case.task.id not in self._scored:
            self._on_end(self._case, episode)
            if episode.ending != "error":
                self._scored[self._case.task.id] = outcome_of(self._case, episode)

    def _last_reply(self, name: str, episode: Episode) -> str:
        """The reply of a world's own tool is read by the model, so it holds no score."""
        reply: dict[str, Any] = {
            "task": self._case.task.id,
            "ending": episode.ending,
            "error": episode.error,
        }
        if name in ("openagent_answer", "openagent_refuse"):
            reply.update(solvable=self._case.solution is not None, correct=episode.correct)
        return json.dumps(reply)
