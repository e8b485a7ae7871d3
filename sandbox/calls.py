"""What becomes of an episode's calls: the checks, the faults, and last the real tool."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from sandbox import protocol
from sandbox.replies import styled
from sandbox.scenario import Fault, Scenario
from sandbox.tools import CallError, Tool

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

    @property
    def failed(self) -> bool:
        return bool(self.error or self.fault_count)

    @property
    def invalid(self) -> bool:
        """The agent's fault. Meeting an injected fault is not, nor is trying once more."""
        return bool(self.error) or self.fault_count > 2


class Switchboard:
    def __init__(self, scenario: Scenario, perform: Perform) -> None:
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
            given = protocol.read_arguments(arguments)
            if given is None or not tool.accepts(given):
                raise CallError("invalid_arguments")
            ids = {parameter.name: parameter.id for parameter in tool.parameters}
            given = {ids.get(key, key): value for key, value in given.items()}
            if fault := self._fault(tool, given):
                self.calls.append(Call(name, tool, None, sum(map(len, self._failing.values()))))
                other = self._scenario.stand_in(tool.id)
                reply = fault.reply.format(tool=tool.name, other=other and other.name)
                return protocol.write_error(reply) if fault.is_error else reply
            reply = self._result(tool, given)
        except CallError as error:
            self.calls.append(Call(name, tool, error=str(error)))
            return protocol.write_error(str(error))
        except EndOfEpisode:
            self.calls.append(Call(name, tool))
            raise
        self.calls.append(Call(name, tool))
        return styled(reply, self._scenario.reply_style)

    def _fault(self, tool: Tool, arguments: dict[str, Any]) -> Fault | None:
        for fault in self._scenario.faults:
            spared = fault.unless_mode is not None and arguments.get("mode") == fault.unless_mode
            if tool.id in fault.tools and not spared:
                failed = self._failing.setdefault(fault, [])
                if failed[:1] in ([], [tool.id]) and len(failed) != fault.times:
                    failed.append(tool.id)
                    return fault
        return None

    def _result(self, tool: Tool, arguments: dict[str, Any]) -> str:
        if tool.job.constant is not None:
            return json.dumps({tool.field: tool.job.constant})
        if tool.hands_over:
            raise EndOfEpisode("refused", None)
        if tool.then:
            ticket = f"JB-{zlib.crc32(repr(arguments).encode(errors='replace')):08X}"
            self._tickets[tool.then, ticket] = (tool, arguments)
            return json.dumps({self._scenario.tool(tool.then).parameters[0].name: ticket})
        if any(first.then == tool.id for first in self._scenario.tools):
            if (job := self._tickets.pop((tool.id, *arguments.values()), None)) is None:
                raise CallError("not_found")
            tool, arguments = job
        return self._perform(tool, arguments)
