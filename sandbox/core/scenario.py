"""A scenario: all that decides how one episode goes, apart from the agent. Shifts edit it."""

import functools
import random
from dataclasses import dataclass, replace

from openagent_jax.agent import Tools
from sandbox.core.conversation import Exchange, Turn
from sandbox.core.tool import Tool, domain_tools
from sandbox.protocols import native, tags
from sandbox.worlds.poi.questions import POI
from sandbox.worlds.poi.tasks import Goal, Task


@dataclass(frozen=True)
class Fault:
    """Makes a tool give `reply` in place of its result.

    Of `tools`, the one that the agent calls first is the one that fails, from then on. The reply's
    `{tool}` is that tool's name, and `{other}` the name of the tool that does the same job.
    """

    tools: tuple[str, ...]
    reply: str
    is_error: bool = True  # whether the reply is wrapped as {"error": ...}
    unless_mode: int | None = None  # calls in this mode go through
    times: int | None = None  # it passes after so many calls
    plain_after: int = 1  # so many failures, an agent can tell that it will not pass
    mode_key: str = "mode"  # the id of the parameter that holds the mode
    real_mode: int | None = None  # what the real tool is given in place of `unless_mode`

    @property
    def lasting(self) -> bool:
        """Whether nothing gets a call to the failed tool through."""
        return self.unless_mode is None and self.times is None


@dataclass(frozen=True)
class Scenario:
    goal: Goal | None  # only the sandbox knows what its questions mean
    question: str
    tools: tuple[Tool, ...]
    faults: tuple[Fault, ...] = ()
    call_key: str = "arguments"
    reply_style: str | None = None  # a template of {field} and {value}; JSON if None
    refusal_rule: bool = True
    native: bool = False
    system: str | None = None  # a user's prompt
    follow_ups: tuple[str, ...] = ()  # the user's later turns
    earlier: tuple[Turn, ...] = ()  # a recorded history before the question, with tools by id
    since: tuple[Turn, ...] = ()  # and after it

    @property
    def system_prompt(self) -> str:
        if self.native:
            return native.system_prompt(self.system, self.refusal_rule)
        return _system_prompt(self.tools, self.call_key, self.refusal_rule, self.system)

    @property
    def offered(self) -> Tools:
        return native.offered([tool.spec for tool in self.tools]) if self.native else None

    @property
    def names(self) -> list[str]:
        """The names of the listed tools."""
        return [tool.name for tool in self.tools]

    @property
    def has_replies(self) -> bool:
        """In its recorded history."""
        return any(isinstance(turn, Exchange) for turn in (*self.earlier, *self.since))

    def working_tools(self) -> list[Tool]:
        # Which of a fault's tools fails makes no difference: they all do the same job.
        dead = {fault.tools[0] for fault in self.faults if fault.lasting}
        return [t for t in self.tools if t.id not in dead and t.job.constant is None]

    def tool(self, tool_id: str) -> Tool:
        return next(tool for tool in self.tools if tool.id == tool_id)

    def with_tool(self, changed: Tool) -> "Scenario":
        """Replaces the tool that has the same id."""
        return replace(self, tools=tuple(changed if t.id == changed.id else t for t in self.tools))

    def with_added(self, tool: Tool, rng: random.Random) -> "Scenario":
        """At a random place in the list."""
        at = rng.randint(0, len(self.tools))
        return replace(self, tools=(*self.tools[:at], tool, *self.tools[at:]))

    def with_fault(self, fault: Fault) -> "Scenario":
        return replace(self, faults=(*self.faults, fault))

    def stand_in(self, tool_id: str) -> Tool | None:
        """Another listed tool that does the job of this one."""
        job = self.tool(tool_id).job.id
        others = (t for t in self.tools if t.id != tool_id and t.job.constant is None)
        return next((tool for tool in others if tool.job.id == job), None)

    def has_way_round(self, tool_id: str) -> bool:
        """Whether this tool's job can be done in spite of its fault."""
        faults = (fault for fault in self.faults if tool_id in fault.tools)
        return bool(self.stand_in(tool_id)) or not any(fault.lasting for fault in faults)


def clean_scenario(task: Task, paper: bool = False) -> Scenario:
    return Scenario(task.goal, task.question, domain_tools(POI), refusal_rule=not paper)


@functools.lru_cache(maxsize=256)
def _system_prompt(
    tools: tuple[Tool, ...], call_key: str, refusal_rule: bool, own: str | None
) -> str:
    return tags.system_prompt([tool.spec for tool in tools], call_key, refusal_rule, own)
