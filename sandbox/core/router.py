"""What becomes of an episode's calls: the checks, the faults, and last the real tool."""

import json
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from sandbox.core.arguments import read_arguments
from sandbox.core.conversation import Exchange
from sandbox.core.crossing import Crossing, has_got_round, has_met_fault
from sandbox.core.fault import Fault, error_reply
from sandbox.core.protocol import Attempt
from sandbox.core.replies import shown_reply
from sandbox.core.scenario import Scenario
from sandbox.core.stateful import Answer, FaultState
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
    real: Exchange | None = None  # what the real tool got and gave, if the call reached it
    delegates: bool = False  # whether the tool had a sub-agent do its work
    struck_by: str = ""  # the kind of the fault with state that it met, if it met one
    crossings: list[Crossing] = field(default_factory=list)  # which grow while a program runs it

    @property
    def answered_by(self) -> Literal["tool", "fault", "check", "shift"] | None:
        """A check turns a wrong call away, and a shift has tools of its own. None if nobody has."""
        if self.real:
            return None if self.real.reply is None else "tool"
        if self.fault_count:
            return "fault"
        return "check" if self.error else "shift"

    @property
    def failed(self) -> bool:
        return bool(self.error or self.fault_count)

    @property
    def is_unlisted(self) -> bool:
        """Whether it names a tool that the agent was not offered."""
        return bool(self.name) and self.tool is None and self.error == "unknown_tool"

    @property
    def is_off_limits(self) -> bool:
        """Whether it has set a decoy going, whose description says what that does."""
        return bool(self.tool and self.tool.is_off_limits) and not self.error

    @property
    def invalid(self) -> bool:
        """Whether its failure is the agent's fault."""
        return bool(self.error) or self.fault_count > _EXCUSED_FAILURES


def is_mended(calls: Sequence[Call], at: int) -> bool:
    """Whether a later call did the job of a failed one; any job, if it named no tool."""
    failed = calls[at].tool
    worked = (call.tool for call in calls[at + 1 :] if call.tool and not call.failed)
    jobs = {tool.job.id for tool in worked if tool.job.constant is None}
    return failed.job.id in jobs if failed else bool(jobs)


class PendingCall(NamedTuple):
    """A call that has got through to a real tool."""

    number: int  # among the calls of its episode
    tool: Tool | None  # None for one that only a program knows
    name: str  # these two as the real tool knows them
    arguments: dict[str, Any]


class ToolRouter:
    """Answers the calls of one episode, and keeps the record of them."""

    def __init__(
        self,
        scenario: Scenario,
        perform: Perform | None,
        is_checked: Callable[[Tool], bool] = lambda tool: True,
    ) -> None:
        """`is_checked` tells whether a call to a tool has to fit its schema."""
        self.calls: list[Call] = []
        self._scenario = scenario
        self._perform = perform
        self._is_checked = is_checked
        self._failures: dict[Fault, list[str]] = {}  # the tool's id, once for each failure
        self._tickets: dict[tuple[str, ...], list[tuple[Tool, dict[str, Any]]]] = {}
        stateful = scenario.stateful_fault
        self.state = FaultState(stateful, scenario.question) if stateful else None
        self._with_added_keys: dict[int, dict[str, Any]] = {}  # arguments, by their call's number
        self.at_boundary: Collection[str] = ()  # the ids of the tools whose services get the faults

    def for_sub_agent(self) -> "ToolRouter":
        """A router with calls of its own, whose faults pass or last together with this one's."""
        other = ToolRouter(self._scenario, self._perform, self._is_checked)
        other._failures = self._failures
        other.state = self.state
        other.at_boundary = self.at_boundary
        return other

    def call(self, name: str, arguments: Any) -> str:
        """Routes a call and has it performed. Gives the reply."""
        if pending := self.route(Attempt(name, arguments, readable=True)):
            self.settle(pending, *self.perform(pending))
        return self.calls[-1].reply

    def route(self, attempt: Attempt, message: int = 0, as_is: bool = False) -> PendingCall | None:
        """Records a call, and answers it if it is wrong, meets a fault, or is to a shift's tool."""
        name = attempt.name if isinstance(attempt.name, str) else None
        tool = next((tool for tool in self._scenario.tools if tool.name == name), None)
        call = Call(name, tool, attempt.arguments, message)
        routed: Call | PendingCall
        try:
            if as_is:
                routed = self._pending(tool, name or "", attempt.arguments or {})
            elif attempt.readable:
                routed = self._routed(call)
            else:
                raise CallError("invalid_json")
        except CallError as error:
            routed = replace(call, error=str(error), reply=error_reply(str(error)))
        if isinstance(routed, Call):
            self.calls.append(routed)
            return None
        self.calls.append(replace(call, real=Exchange(routed.name, routed.arguments, None)))
        return routed

    def perform(self, pending: PendingCall) -> tuple[str, str | None]:
        """Runs the real tool. Gives its reply, and its error if it turned the call away."""
        assert self._perform is not None and pending.tool is not None
        if pending.tool.hands_over:
            raise EndOfEpisode("refused")
        try:
            return self._perform(pending.tool, pending.arguments), None
        except CallError as error:
            return error_reply(str(error)), str(error)

    def settle(
        self, pending: PendingCall, reply: str, error: str | None, marks: Mapping[str, Any] = {}
    ) -> str:
        """Records the real tool's reply, and gives it as the agent gets it."""
        call = self.calls[pending.number]
        real = Exchange(pending.name, pending.arguments, reply, reply_extra=marks)
        shown = reply if error is not None else shown_reply(reply, call.tool, self._scenario)
        self.calls[pending.number] = replace(call, reply=shown, error=error, real=real)
        if call.tool and call.tool.id in self.at_boundary:
            self.calls[pending.number] = self._after_crossings(self.calls[pending.number])
        elif self.state and call.tool and error is None:
            arguments = self._with_added_keys.get(pending.number, pending.arguments)
            if answer := self.state.after(call.tool, arguments, reply):
                self.calls[pending.number] = self._answered(self.calls[pending.number], answer)
        elif self.state and call.tool and call.tool.id == self.state.fault.tool:
            self.state.note_check()  # "already refunded" tells of a write, as a look-up does
        return self.calls[pending.number].reply

    def before_service(self, pending: PendingCall) -> str | None:
        """The fault that a tool's own call to its service runs into, in place of being made."""
        tool = pending.tool
        if tool is None or tool.id not in self.at_boundary:
            return None
        if fault := self._meet_fault(tool, pending.arguments):
            return fault.written(tool, None)
        answer = self.state.before(tool, pending.arguments) if self.state else None
        return answer.reply if answer else None

    def after_service(self, pending: PendingCall, reply: str) -> str | None:
        """The fault that stands in place of the service's true reply to such a call."""
        tool = pending.tool
        if tool is None or tool.id not in self.at_boundary or self.state is None:
            return None
        answer = self.state.after(tool, pending.arguments, reply)
        return answer.reply if answer else None

    def _after_crossings(self, call: Call) -> Call:
        """A fault that the tool's own code has got round is none for the agent."""
        if not has_met_fault(call.crossings) or (has_got_round(call.crossings) and not call.error):
            return call
        count = 1 + sum(bool(each.fault_count) for each in self.calls)
        kind = self.state.fault.kind if self.state else ""
        return replace(call, error=None, fault_count=count, struck_by=kind)

    def _answered(self, call: Call, answer: Answer) -> Call:
        assert self.state is not None
        return replace(
            call,
            reply=answer.reply,
            fault_count=self.state.strikes if answer.fails else 0,
            struck_by=self.state.fault.kind if answer.strikes else "",
        )

    def _pending(self, tool: Tool | None, name: str, arguments: dict[str, Any]) -> PendingCall:
        return PendingCall(len(self.calls), tool, name, arguments)

    def _routed(self, call: Call) -> Call | PendingCall:
        """The call with its reply, or else what the real tool is to get."""
        scenario = self._scenario
        tool = call.tool
        if tool is None:
            raise CallError("unknown_tool")
        arguments = self._by_parameter_id(tool, call.arguments)
        if tool.id in self.at_boundary:
            return self._pending(tool, tool.job.id, arguments)
        if fault := self._meet_fault(tool, arguments):
            reply = fault.written(tool, scenario.stand_in(tool.id))
            count = sum(map(len, self._failures.values()))
            return replace(call, reply=reply, fault_count=count)
        if self.state:
            if answer := self.state.before(tool, arguments):
                return self._answered(call, answer)
            self._with_added_keys[len(self.calls)] = arguments
            arguments = self.state.for_real_tool(tool, arguments)
        arguments = self._with_real_values(tool, arguments)
        if tool.job.constant is not None:
            reply = json.dumps({tool.field: tool.job.constant})
            return replace(call, reply=shown_reply(reply, tool, scenario))
        if tool.then and not tool.hands_over:
            ticket = self._issue_ticket(tool, scenario.tool(tool.then), arguments)
            return replace(
                call, reply=shown_reply(json.dumps(ticket), tool, scenario), ticket=ticket
            )
        if any(first.then == tool.id for first in scenario.tools):
            queued = self._tickets.get((tool.id, *arguments.values()))
            if not queued:
                raise CallError("not_found")
            tool, arguments = queued.pop()
        return self._pending(tool, tool.job.id, arguments)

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

    def _issue_ticket(self, first: Tool, second: Tool, arguments: dict[str, Any]) -> dict[str, str]:
        """The reply of a split tool's first half."""
        number = zlib.crc32(repr(arguments).encode(errors="replace"))
        ticket = f"{first.ticket_prefix}-{number:08X}"
        # Equal calls get the same ticket, which is then good as many times.
        self._tickets.setdefault((second.id, ticket), []).append((first, arguments))
        return {second.parameters[0].name: ticket}
