"""The conversations of a program's clean run as tasks. Each is to do the same again."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from openagent_jax.settings import LogSettings
from sandbox.core.conversation import Conversation, Said
from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario
from sandbox.core.solver import Solution, follow
from sandbox.core.task import Task
from sandbox.core.tool import Spec, Tool, own_tool
from sandbox.core.world import Setup, World
from sandbox.formats.log_files import matches
from sandbox.worlds.program.reference import Reference, reference_of

_READING_VERBS = {"get", "list", "search", "find", "read", "fetch", "lookup", "look", "query"}
_READING_VERBS |= {"retrieve", "show", "describe", "check", "count", "view"}
_WRITING_VERBS = {
    "create",
    "update",
    "delete",
    "set",
    "add",
    "remove",
    "send",
    "write",
    "in",
    "out",
}


@dataclass(frozen=True)
class _ProgramTask(Task):
    tools: tuple[Tool, ...] = field(compare=False)
    system: str | None = field(compare=False)
    reference: Reference = field(compare=False)


def _is_named_as_reading(name: str) -> bool:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)}
    return bool(words & _READING_VERBS) and not words & _WRITING_VERBS


class ProgramWorld(World):
    recorded = True
    name = "its own tools and tasks"
    solvability_rule = (
        "A task is solvable if a working tool is listed for each call that worked in the first run."
    )

    def __init__(
        self, conversations: Mapping[str, Conversation], settings: LogSettings, setup: Setup
    ) -> None:
        """A conversation's `opening`, among its extras, counts the turns of its first request."""
        super().__init__(setup)
        self._settings = settings
        self._tools: dict[str, tuple[Tool, ...]] = {}  # one copy of each distinct list
        tasks: list[_ProgramTask] = []
        for task_id, conversation in conversations.items():
            opening = conversation.extra["opening"]
            own = replace(conversation, turns=conversation.turns[opening:])
            given = conversation.turns[:opening]
            asked = [turn for turn in given if isinstance(turn, Said) and turn.role == "user"]
            reference = reference_of(replace(own, turns=(*asked, *own.turns)))
            if reference.has_failed or (reference.calls and not reference.declines):
                question = asked[-1].text if asked else ""
                tools = self._tools_of(conversation.tools)
                task = _ProgramTask(task_id, len(tasks), question, tools, own.system, reference)
                tasks.append(task)
        self.tasks = tasks
        self.notes = self._notes(tasks, len(conversations) - len(tasks))

    def _notes(self, tasks: Sequence[_ProgramTask], left_out: int) -> list[str]:
        notes = ["An episode is right if it agrees with the first run, which may itself be wrong."]
        if left_out:
            notes.append(
                f"{left_out} conversations used no tool or were declined, and are no tasks."
            )
        if failed := sum(task.reference.has_failed for task in tasks):
            notes.append(
                f"{failed} tasks failed in the first run, so they count as wrong when clean."
            )
        reading = sorted(tool.name for tool in self._used_tools if not tool.writes)
        if not self._settings.reads:
            notes.append(
                "Tools that only read, and so may be called again, go by their names: "
                f"{', '.join(reading) or 'there are none'}. To name them: --set=logs.reads=NAMES."
            )
        return notes

    def _tools_of(self, specs: Sequence[Spec]) -> tuple[Tool, ...]:
        key = json.dumps(specs)
        if key not in self._tools:
            self._tools[key] = tuple(map(self._tool, specs))
        return self._tools[key]

    def _tool(self, spec: Spec) -> Tool:
        name = spec["name"]
        patterns = self._settings.reads
        reads = matches(name, patterns) if patterns else _is_named_as_reading(name)
        tool = own_tool(spec, writes=not reads, hands_over=matches(name, self._settings.handover))
        return replace(tool, checks_values=False)  # that is for the program to do

    def clean(self, task: _ProgramTask) -> Scenario:
        return Scenario(task.question, task.tools, self.setup.protocol, system=task.system or "")

    def solve(self, task: _ProgramTask, scenario: Scenario) -> Solution | None:
        reference = task.reference
        listed = {tool.id for tool in task.tools if not tool.hands_over}
        calls = () if reference.has_failed else reference.calls
        jobs = [call.name for call in calls if call.name in listed]
        solution = follow(scenario, jobs, [fact.value for fact in reference.facts] or None)
        return solution and replace(solution, is_known=not reference.has_failed)

    def shows_replies(self, task: _ProgramTask) -> bool:
        return not task.reference.has_failed

    def statement(self, task: _ProgramTask) -> Any:
        return task.question

    def begin(self, task: _ProgramTask, scenario: Scenario, max_turns: int) -> Episode:
        """An episode that takes over the turns which the program plays."""

        def perform(tool: Tool, arguments: dict[str, Any]) -> str:
            raise AssertionError("only the program calls its tools")

        def accepts(answer: str) -> bool:
            made = [call.real for call in episode.calls if call.real]
            own = episode.messages[episode.opening :]
            said = [m["content"] for m in own if m["role"] == "assistant" and m["content"]]
            reads = (tool.id for tool in task.tools if not tool.writes)
            return task.reference.agrees(made, "\n".join(said), reads)

        episode = Episode(scenario, perform, max_turns, accepts)
        return episode
