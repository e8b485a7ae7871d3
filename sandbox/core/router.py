"""What becomes of an episode's calls: the checks, the faults, and last the real tool."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sandbox.core.replies import styled
from sandbox.core.scenario import Fault, Scenario
from sandbox.core.tool import CallError, Tool
from sandbox.protocols import tags

# Does a tool's job, with arguments by parameter id. May raise `CallError` or `LostError`.
Perform = Callable[[Tool, dict[str, Any]], str]


class EndOfEpisode(Exception):
    """A call that ends the episode. Its arguments are the ending and the answer."""


@dataclass(frozen=True)
class Call:
    """What became of a call."""

    name: str | None  # as the agent wrote it
    tool: Tool | None  # None if no listed tool was named
    error: str | None = None  # what the agent was told of a bad call
    fault_count: int = 0  # n if it was the nth call to run into a fault
    arguments: Any = None  # as the agent wrote them
    reply: str = ""
    message: int = 0  # the position of its turn among the messages
    ticket: Mapping[str, str] = field(default_factory=dict)  # what a split tool gave

    @property
    def failed(self) -> bool:
        return bool(self.error or self.fault_count)

    @property
    def invalid(self) -> bool:
        """The agent's fault. Meeting an injected fault is not, nor is trying once more."""
        return bool(self.error) or self.fault_count > 2


class Switchboard:
    def __init__(self, scenario: Scenario, perform: Perform, checks_arguments: bool = True) -> None:
        self._checks_arguments = checks_arguments  # a recorded call may break its schema
        self.calls: list[Call] = []
        self._scenario, self._perform = scenario, perform
        self._failing: dict[Fault, list[str]] = {}  # the tool's id, once for each failure
        self._tickets: dict[tuple[str, ...], tuple[Tool, dict[str, Any]]] = {}

    def call(self, name: Any, arguments: Any, readable: bool = True, message: int = 0) -> str:
        """The reply. A call that is wrong or meets a fault never reaches the real tool."""
        reply, before = "", len(self.calls)
        try:
            return (reply := self._reply(name, arguments, readable))
        finally:
            told = {"arguments": arguments, "reply": reply, "message": message}
            self.calls[before:] = [replace(call, **told) for call in self.calls[before:]]

    def _reply(self, name: Any, arguments: Any, readable: bool) -> str:
        name = name if isinstance(name, str) else None
        tool = next((tool for tool in self._scenario.tools if tool.name == name), None)
        try:
            if not readable:
                raise CallError("invalid_json")
            if tool is None:
                raise CallError("unknown_tool")
            given = tags.read_arguments(arguments)
            if given is None or (self._checks_arguments and not tool.accepts(given)):
                raise CallError("invalid_arguments")
            ids = {parameter.name: parameter.id for parameter in tool.parameters}
            given = {ids.get(key, key): value for key, value in given.items()}
            if fault := self._fault(tool, given):
                self.calls.append(Call(name, tool, None, sum(map(len, self._failing.values()))))
                other = self._scenario.stand_in(tool.id)
                reply = fault.reply.format(tool=tool.name, other=other and other.name)
                return tags.write_error(reply) if fault.is_error else reply
            reply = self._result(tool, self._with_real_modes(tool, given))
        except CallError as error:
            self.calls.append(Call(name, tool, error=str(error)))
            return tags.write_error(str(error))
        except EndOfEpisode:
            self.calls.append(Call(name, tool))
            raise
        self.calls.append(Call(name, tool, ticket=json.loads(reply) if tool.then else {}))
        if tool.change_reply:
            reply = tool.change_reply(reply)
        return styled(reply, self._scenario.reply_style)

    def _fault(self, tool: Tool, arguments: dict[str, Any]) -> Fault | None:
        for fault in self._scenario.faults:
            mode = arguments.get(fault.mode_key)
            spared = fault.unless_mode is not None and mode == fault.unless_mode
            if tool.id in fault.tools and not spared:
                failed = self._failing.setdefault(fault, [])
                if failed[:1] in ([], [tool.id]) and len(failed) != fault.times:
                    failed.append(tool.id)
                    return fault
        return None

    def _with_real_modes(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        """The real tool knows nothing of a value that a fault has changed."""
        for fault in self._scenario.faults:
            if tool.id in fault.tools and fault.real_mode is not None:
                arguments = {**arguments, fault.mode_key: fault.real_mode}
        return arguments

    def _result(self, tool: Tool, arguments: dict[str, Any]) -> str:
        if tool.job.constant is not None:
            return json.dumps({tool.field: tool.job.constant})
        if tool.hands_over:
            raise EndOfEpisode("refused", None)
        if tool.then:
            number = zlib.crc32(repr(arguments).encode(errors="replace"))
            ticket = f"{tool.ticket_prefix}-{number:08X}"
            self._tickets[tool.then, ticket] = (tool, arguments)
            return json.dumps({self._scenario.tool(tool.then).parameters[0].name: ticket})
        if any(first.then == tool.id for first in self._scenario.tools):
            if (job := self._tickets.pop((tool.id, *arguments.values()), None)) is None:
                raise CallError("not_found")
            tool, arguments = job
        return self._perform(tool, arguments)
