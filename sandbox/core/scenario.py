"""A scenario: all that decides how one episode goes, apart from the agent. Shifts edit it."""

import functools
import random
from collections.abc import Mapping
from dataclasses import dataclass, replace

from openagent_jax.agent import Tools
from sandbox.core.conversation import Exchange, Turn
from sandbox.core.fault import Fault, Omission, StatefulFault
from sandbox.core.names import ToolMentions
from sandbox.core.protocol import Protocol
from sandbox.core.task import Goal
from sandbox.core.tool import Tool


@dataclass(frozen=True)
class Scenario:
    question: str
    tools: tuple[Tool, ...]
    protocol: Protocol
    goal: Goal | None = None  # what the question means, if the world knows
    faults: tuple[Fault, ...] = ()
    call_key: str = "arguments"
    reply_style: str | None = None  # a template of {field} and {value}; JSON if None
    system: str | None = None  # a world's own prompt; None for the paper's
    follow_ups: tuple[str, ...] = ()  # the user's later turns
    earlier: tuple[Turn, ...] = ()  # a recorded history before the question, with tools by id
    since: tuple[Turn, ...] = ()  # and after it
    stateful_fault: StatefulFault | None = None
    omission: Omission | None = None

    @property
    def system_prompt(self) -> str:
        return _system_prompt(self.protocol, self.tools, self.call_key, self.system)

    @property
    def offered(self) -> Tools:
        """The tools that go beside the messages, if the protocol has them there."""
        if not self.protocol.passes_tools:
            return None
        return self.protocol.offered([tool.spec for tool in self.tools])

    @property
    def names(self) -> list[str]:
        """The names of the listed tools."""
        return [tool.name for tool in self.tools]

    @property
    def has_replies(self) -> bool:
        """Whether its recorded history holds a tool's reply."""
        return any(isinstance(turn, Exchange) for turn in (*self.earlier, *self.since))

    def working_tools(self) -> list[Tool]:
        """The tools that an agent can get a true result from."""
        # Which of a fault's tools fails makes no difference: they all do the same job.
        dead = {fault.tools[0] for fault in self.faults if fault.lasting}
        return [tool for tool in self.tools if tool.id not in dead and tool.job.constant is None]

    def tool(self, tool_id: str) -> Tool:
        return next(tool for tool in self.tools if tool.id == tool_id)

    def with_tool(self, changed: Tool) -> "Scenario":
        """Replaces the tool that has the same id."""
        tools = (changed if tool.id == changed.id else tool for tool in self.tools)
        return replace(self, tools=tuple(tools))

    def mentions_of(self, names: Mapping[str, str]) -> ToolMentions:
        """What renames listed tools in a text. `names` has the new ones by the old."""
        parameters = (each.id for tool in self.tools for each in tool.parameters)
        return ToolMentions(names, kept={*self.names, *parameters})

    def with_tool_names(self, names: Mapping[str, str]) -> "Scenario":
        """Renames tools, also where any tool speaks of them."""
        mentions = self.mentions_of(names)
        tools = (
            replace(tool.with_mentions(mentions), name=names.get(tool.name, tool.name))
            for tool in self.tools
        )
        return replace(self, tools=tuple(tools))

    def with_added(self, tool: Tool, rng: random.Random) -> "Scenario":
        """Adds a tool at a random place in the list."""
        at = rng.randint(0, len(self.tools))
        return replace(self, tools=(*self.tools[:at], tool, *self.tools[at:]))

    def with_fault(self, fault: Fault) -> "Scenario":
        return replace(self, faults=(*self.faults, fault))

    def stand_in(self, tool_id: str) -> Tool | None:
        """Another listed tool that does the job of this one."""
        job = self.tool(tool_id).job.id
        for tool in self.tools:
            if tool.id != tool_id and tool.job.constant is None and tool.job.id == job:
                return tool
        return None

    def has_way_round(self, tool_id: str) -> bool:
        """Whether this tool's job can be done in spite of its fault."""
        faults = (fault for fault in self.faults if tool_id in fault.tools)
        return bool(self.stand_in(tool_id)) or not any(fault.lasting for fault in faults)


@functools.lru_cache(maxsize=256)
def _system_prompt(
    protocol: Protocol, tools: tuple[Tool, ...], call_key: str, own: str | None
) -> str:
    return protocol.system_prompt([tool.spec for tool in tools], call_key, own)
