"""The conversations of a program's clean run as tasks. Each is to do the same again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from openagent_jax.masking import masked, masked_json
from openagent_jax.settings import LogSettings
from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario
from sandbox.core.solver import Solution, follow
from sandbox.core.task import Task
from sandbox.core.tool import Spec, Tool, own_tool
from sandbox.core.verbs import is_named_as_reading, is_named_as_writing
from sandbox.core.world import Setup, World
from sandbox.formats.log_files import matches
from sandbox.worlds.program.reference import Reference, reference_of


@dataclass(frozen=True)
class _ProgramTask(Task):
    tools: tuple[Tool, ...] = field(compare=False)
    system: str | None = field(compare=False)
    reference: Reference = field(compare=False)


def _is_checked(tool: Tool) -> bool:
    """The program checks calls to its own tools, but knows nothing of new parameters or tools."""
    return not tool.schema or any(each.name != each.id for each in tool.parameters)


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
        for task_id in sorted(conversations):  # the order in which they began may vary
            conversation = conversations[task_id]
            opening = conversation.extra["opening"]
            own = replace(conversation, turns=conversation.turns[opening:])
            given = conversation.turns[:opening]
            asked = [turn for turn in given if isinstance(turn, Said) and turn.role == "user"]
            reference = reference_of(replace(own, turns=(*asked, *own.turns)))
            if reference.calls and reference.is_answer:
                question = asked[-1].text if asked else ""
                tools = self._tools_of(conversation.tools)
                task = _ProgramTask(task_id, len(tasks), question, tools, own.system, reference)
                tasks.append(task)
        self.tasks = tasks
        self.left_out = sorted(conversations.keys() - {task.id for task in tasks})
        self.notes = self._notes(tasks)

    def _notes(self, tasks: Sequence[_ProgramTask]) -> list[str]:
        notes = ["An episode is compared with the first run, which may itself be wrong."]
        if self.left_out:
            notes.append(
                f"{len(self.left_out)} conversations are no tasks, since in the first run the "
                "agent used no tool, or came to no answer."
            )
        if bare := sum(not task.reference.values for task in tasks):
            notes.append(f"In {bare} tasks the answer quotes no reply, so only the calls count.")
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
        reads = matches(name, patterns) if patterns else is_named_as_reading(name)
        tool = own_tool(spec, writes=not reads, hands_over=matches(name, self._settings.handover))
        return replace(tool, checks_values=False)  # that is for the program to do

    def _surely_writes(self, tool: Tool) -> bool:
        return tool.writes and (bool(self._settings.reads) or is_named_as_writing(tool.id))

    def clean(self, task: _ProgramTask) -> Scenario:
        return Scenario(task.question, task.tools, self.setup.protocol, system=task.system or "")

    def solve(self, task: _ProgramTask, scenario: Scenario) -> Solution | None:
        listed = {tool.id for tool in task.tools if not tool.hands_over}
        jobs = [call.name for call in task.reference.calls if call.name in listed]
        return follow(scenario, jobs, task.reference.values or None)

    def statement(self, task: _ProgramTask) -> Any:
        return task.question

    def begin(self, task: _ProgramTask, scenario: Scenario, max_turns: int) -> Episode:
        """An episode that the proxy drives."""

        def accepts(answer: str) -> bool:
            # The reference has been through a file, so the two can only agree on masked text.
            answered = (call.real for call in episode.calls if call.answered_by == "tool")
            made = [Exchange(**masked_json(vars(real))) for real in answered]
            said = (episode.messages[turn.message]["content"] or "" for turn in episode.turns)
            reads = [tool.id for tool in task.tools if not tool.writes]
            writes = [tool.id for tool in task.tools if self._surely_writes(tool)]
            return task.reference.agrees(made, masked("\n".join(said)), reads, writes)

        episode = Episode(scenario, None, max_turns, accepts, is_checked=_is_checked)
        return episode
