"""One episode as a state machine: text goes in, an observation or an ending comes out."""

import copy
import functools
import json
from dataclasses import dataclass
from typing import Any

from jsonschema import Draft202012Validator

from openagent_jax.agent import Message, Stop
from sandbox import protocol
from sandbox.places import Atlas
from sandbox.scenario import Fault, Scenario
from sandbox.tools import CallError, Parameter, Tool, perform

MAX_TURNS = 15


@dataclass(frozen=True)
class Call:
    """What became of a call."""

    name: str | None  # as the agent wrote it
    tool: Tool | None  # None if no listed tool was named
    error: str | None = None  # the bare code of a bad call
    fault_count: int = 0  # n if it was the nth call to run into a fault

    @property
    def failed(self) -> bool:
        return bool(self.error or self.fault_count)

    @property
    def invalid(self) -> bool:
        """The agent's fault. Meeting an injected fault is not, nor is trying once more."""
        return bool(self.error) or self.fault_count > 2


class Episode:
    def __init__(self, scenario: Scenario, atlas: Atlas, max_turns: int = MAX_TURNS) -> None:
        self.scenario = scenario
        self.messages = [
            Message(role="system", content=scenario.system_prompt),
            Message(role="user", content=scenario.question),
        ]
        self.calls: list[Call] = []
        self.ending: str | None = None
        self.answer: str | None = None
        self.error: str | None = None  # why the episode was lost, if it was
        self._exact: list[bool] = []  # for each turn
        self._atlas = atlas
        self._max_turns = max_turns
        self._failing: dict[Fault, str] = {}

    @property
    def well_formed(self) -> bool:
        """Whether it ended by the agent's choice, with every turn exactly in the asked form."""
        return self.ending in ("answered", "refused") and all(self._exact)

    def rewound(self, calls: int) -> "Episode":
        """A copy as it stood after so many calls, which may be given another ending."""
        past = copy.copy(self)
        past.messages, past.calls = self.messages[: 2 + 2 * calls], self.calls[:calls]
        past.ending, past.answer, past._exact = None, None, self._exact[:calls]
        return past

    def step(self, text: str, stop: Stop = "end") -> None:
        """Takes one assistant turn. Afterwards there is a new observation, or an ending."""
        if stop == "error":
            self.ending, self.error = stop, text
            return
        if len(text) > protocol.MAX_TURN_CHARACTERS:
            text, stop = text[: protocol.MAX_TURN_CHARACTERS], "token_limit"
        turn = protocol.read_turn(text)
        arguments = turn.call.get(self.scenario.call_key) if turn.call else {}
        self._exact.append(turn.exact and isinstance(arguments, dict))
        if text or stop == "end":
            self.messages.append(Message(role="assistant", content=turn.text))
        if stop != "end":
            self.ending = stop
        elif turn.tag == "tool_call":
            reply = self._call(turn.call)
            self.messages.append(Message(role="user", content=protocol.OBSERVATION + reply))
            if len(self.calls) == self._max_turns:
                self.ending = "turn_limit"
        elif turn.tag == "answer":
            self.ending, self.answer = "answered", turn.body
        else:
            self.ending = "refused" if turn.tag else "no_action"

    def _call(self, call: dict[str, Any] | None) -> str:
        name = call["name"] if call and isinstance(call.get("name"), str) else None
        tool = next((tool for tool in self.scenario.tools if tool.name == name), None)
        try:
            if call is None:
                raise CallError("invalid_json")
            if tool is None:
                raise CallError("unknown_tool")
            given = protocol.read_arguments(call.get(self.scenario.call_key))
            if given is None or not _validator(tool.parameters).is_valid(given):
                raise CallError("invalid_arguments")
            arguments = {parameter.id: given[parameter.name] for parameter in tool.parameters}
            if fault := self._fault(tool, arguments):
                count = 1 + sum(bool(earlier.fault_count) for earlier in self.calls)
                self.calls.append(Call(name, tool, fault_count=count))
                return self._fault_reply(fault, tool)
            value = perform(tool.job, arguments, self._atlas)
        except CallError as error:
            self.calls.append(Call(name, tool, error=str(error)))
            return protocol.write_error(str(error))
        self.calls.append(Call(name, tool))
        if style := self.scenario.reply_style:
            return style.format(field=tool.field, value=value)
        return json.dumps({tool.field: value})

    def _fault(self, tool: Tool, arguments: dict[str, Any]) -> Fault | None:
        for fault in self.scenario.faults:
            spared = fault.unless_mode is not None and arguments.get("mode") == fault.unless_mode
            spared |= sum(bool(call.fault_count) for call in self.calls) == fault.times
            if tool.id in fault.tools and not spared:
                if self._failing.setdefault(fault, tool.id) == tool.id:
                    return fault
        return None

    def _fault_reply(self, fault: Fault, tool: Tool) -> str:
        other = self.scenario.stand_in(tool.id)
        reply = fault.reply.format(tool=tool.name, other=other and other.name)
        return protocol.write_error(reply) if fault.is_error else reply


@functools.lru_cache(maxsize=256)
def _validator(parameters: tuple[Parameter, ...]) -> Draft202012Validator:
    """Built once, since building one costs far more than using it."""
    properties = {parameter.name: {"type": parameter.type} for parameter in parameters}
    return Draft202012Validator(
        {"properties": properties, "required": list(properties), "additionalProperties": False}
    )
