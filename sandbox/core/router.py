"""What becomes of an episode's calls: the checks, the faults, and last the real tool."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sandbox.core.arguments import read_arguments
from sandbox.core.conversation import Exchange
from sandbox.core.fault import Fault, error_reply
from sandbox.core.replies import shown_reply
from sandbox.core.scenario import Scenario
from sandbox.core.tool import CallError, Tool

# Does a tool's job, with arguments by parameter id. May raise `CallError` or `LostError`.
Perform = Callable[[Tool, dict[str, Any]], str]
_EXCUSED_FAILURES = 2  # meeting a fault is not the agent's doing, nor is trying once more


class EndOfEpisode(Exception):
    """Raised by whatever ends an episode in the middle of a turn."""

    def __init__(self, ending: str, answer: str | None = None) -> None:
        super().__init__(ending)
        self.ending = ending
        self.answer = answer


@dataclass(frozen=True)
class Call:
    """What became of a call."""

    name: str | None  # as the agent wrote it
    tool: Tool | None  # None if no listed tool was named
    arguments: Any = None  # as the agent wrote them
    message: int = 0  # the position of its turn among the messages
    reply: str = ""
    error: str | None = None  # what the agent was told of a bad call
    fault_count: int = 0  # n if it was the nth call to run into a fault
    ticket: Mapping[str, str] = field(default_factory=dict)  # what a split tool gave
    real: Exchange | None = None  # what an agent program's own tool got, and gave

    @property
    def failed(self) -> bool:
        return bool(self.error or self.fault_count)

    @property
    def invalid(self) -> bool:
        """Whether its failure is the agent's fault."""
        return bool(self.error) or self.fault_count > _EXCUSED_FAILURES


class ToolRouter:
    """Answers the calls of one episode, and keeps the record of them."""

    def __init__(
        self,
        scenario: Scenario,
        perform: Perform,
        is_checked: Callable[[Tool], bool] = lambda tool: True,
    ) -> None:
        """`is_checked` tells whether a call to a tool has to fit its schema."""
        self.calls: list[Call] = []
        self._scenario = scenario
        self._perform = perform
        self._is_checked = is_checked
        self._failures: dict[Fault, list[str]] = {}  # the tool's id, once for each failure
        self._tickets: dict[tuple[str, ...], list[tuple[Tool, dict[str, Any]]]] = {}

    def call(self, name: Any, arguments: Any, readable: bool = True, message: int = 0) -> str:
        """Gives the reply. A call that is wrong or meets a fault never reaches the real tool."""
        name = name if isinstance(name, str) else None
        tool = next((tool for tool in self._scenario.tools if tool.name == name), None)
        call = Call(name, tool, arguments, message)
        try:
            if not readable:
                raise CallError("invalid_json")
            call = self._answered(call)
        except CallError as error:
            call = replace(call, error=str(error), reply=error_reply(str(error)))
        except EndOfEpisode:
            self.calls.append(call)
            raise
        self.calls.append(call)
        return call.reply

    def _answered(self, call: Call) -> Call:
        tool = call.tool
        if tool is None:
            raise CallError("unknown_tool")
        arguments = self._by_parameter_id(tool, call.arguments)
        if fault := self._meet_fault(tool, arguments):
            reply = fault.written(tool, self._scenario.stand_in(tool.id))
            count = sum(map(len, self._failures.values()))
            return replace(call, reply=reply, fault_count=count)
        reply = self._result(tool, self._with_real_values(tool, arguments))
        ticket = json.loads(reply) if tool.then else {}
        return replace(call, reply=shown_reply(reply, tool, self._scenario), ticket=ticket)

    def _by_parameter_id(self, tool: Tool, written: Any) -> dict[str, Any]:
        arguments = read_arguments(written)
        if arguments is None or (self._is_checked(tool) and not tool.accepts(arguments)):
            raise CallError("invalid_arguments")
        ids = {parameter.name: parameter.id for parameter in tool.parameters}
        return {ids.get(key, key): value for key, value in arguments.items()}

    def _meet_fault(self, tool: Tool, arguments: dict[str, Any]) -> Fault | None:
        """Counts the fault that this call runs into, and gives it."""
        for fault in self._scenario.faults:
            value = arguments.get(fault.parameter)
            has_new_value = fault.new_value is not None and value == fault.new_value
            if tool.id not in fault.tools or has_new_value:
                continue
            failures = self._failures.setdefault(fault, [])
            is_the_failing_one = not failures or failures[0] == tool.id
            has_passed = len(failures) == fault.times
            if is_the_failing_one and not has_passed:
                failures.append(tool.id)
                return fault
        return None

    def _with_real_values(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        """Undoes a value that a fault has changed, since the real tool knows nothing of that."""
        for fault in self._scenario.faults:
            if tool.id in fault.tools and fault.real_value is not None:
                arguments = {**arguments, fault.parameter: fault.real_value}
        return arguments

    def _result(self, tool: Tool, arguments: dict[str, Any]) -> str:
        if tool.job.constant is not None:
            return json.dumps({tool.field: tool.job.constant})
        if tool.hands_over:
            raise EndOfEpisode("refused")
        if tool.then:
            return self._issue_ticket(tool, self._scenario.tool(tool.then), arguments)
        if any(first.then == tool.id for first in self._scenario.tools):
            queued = self._tickets.get((tool.id, *arguments.values()))
            if not queued:
                raise CallError("not_found")
            tool, arguments = queued.pop()
        return self._perform(tool, arguments)

    def _issue_ticket(self, first: Tool, second: Tool, arguments: dict[str, Any]) -> str:
        """The reply of a split tool's first half."""
        number = zlib.crc32(repr(arguments).encode(errors="replace"))
        ticket = f"{first.ticket_prefix}-{number:08X}"
        # Equal calls get the same ticket, which is then good as many times.
        self._tickets.setdefault((second.id, ticket), []).append((first, arguments))
        return json.dumps({second.parameters[0].name: ticket})
