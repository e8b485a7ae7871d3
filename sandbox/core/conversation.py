"""A recorded conversation, apart from any protocol. PAFT's operators work on these."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from openagent_jax.messages import Message, ToolCall
from sandbox.protocols import free_text, native, tags

Spec = dict[str, Any]  # name, description, parameters


def _extra() -> Any:
    """The keys of a user's record that mean nothing to us, and are handed on."""
    return field(default_factory=dict, compare=False)


def _deciding() -> Any:
    """In a turn that PAFT wrote, the parts besides its opening word on which success turns."""
    return field(default=None, compare=False)


@dataclass(frozen=True)
class Said:
    role: str
    text: str
    extra: Mapping[str, Any] = _extra()
    deciding: tuple[str, ...] | None = _deciding()


@dataclass(frozen=True)
class Exchange:
    """A call and its reply."""

    name: str
    arguments: dict[str, Any]
    reply: str | None  # None where a record ends on the call
    text: str = ""  # that the assistant wrote before the call
    joins: bool = False  # whether it was made in the same turn as the call before it
    id: str = ""
    extra: Mapping[str, Any] = _extra()
    reply_extra: Mapping[str, Any] = _extra()
    deciding: tuple[str, ...] | None = _deciding()


Turn = Said | Exchange


@dataclass(frozen=True)
class Conversation:
    tools: tuple[Spec, ...]
    turns: tuple[Turn, ...]
    perturbation: str | None = None
    system: str | None = None  # a user's prompt, which may be empty; None for the sandbox's
    reads: frozenset[str] | None = None  # the tools that are known to change nothing; None for all
    extra: Mapping[str, Any] = _extra()
    system_extra: Mapping[str, Any] = _extra()
    call_key: str = "arguments"  # under which the tag protocol writes a call's arguments
    tagged: bool = False  # whether it was read from the tag protocol, and is written so again

    @property
    def has_assistant_turn(self) -> bool:
        return any(isinstance(turn, Exchange) or turn.role == "assistant" for turn in self.turns)

    def deciding_parts(self, native: bool) -> list[tuple[str, ...] | None]:
        """For each of the assistant's messages, the parts that decide, if PAFT wrote it."""
        found: list[tuple[str, ...] | None] = []
        for turn in self.turns:
            if isinstance(turn, Exchange) and turn.joins and native:
                found[-1] = turn.deciding and (*(found[-1] or ()), *turn.deciding)
            elif isinstance(turn, Exchange) or turn.role == "assistant":
                found.append(turn.deciding)
        return found

    def calls(self) -> list[tuple[int, Exchange]]:
        """The exchanges, each with its position among the turns."""
        return [(at, turn) for at, turn in enumerate(self.turns) if isinstance(turn, Exchange)]

    def only_reads(self, tool: str) -> bool:
        return self.reads is None or tool in self.reads

    def messages(self, refusal_rule: bool = True) -> list[Message]:
        """The conversation in the tag protocol."""
        system = tags.system_prompt(self.tools, self.call_key, refusal_rule, self.system)
        lines, weight = [Message(role="system", content=system)], dict[str, Any]()
        for turn in self.turns:
            if isinstance(turn, Said) or not turn.joins:
                weight = {key: value for key, value in turn.extra.items() if key == "weight"}
            if isinstance(turn, Exchange):
                call = tags.write_call(turn.name, turn.arguments, self.call_key)
                text = f"{turn.text}\n{call}" if turn.text else call
                lines.append(Message(role="assistant", content=text, **weight))
                if turn.reply is not None:
                    lines.append(Message(role="user", content=tags.OBSERVATION + turn.reply))
                continue
            text = turn.text
            if turn.role == "assistant" and not tags.read_turn(text).tag:
                gives_up = turn is self.turns[-1] and free_text.is_clear_refusal(text)
                text = tags.tagged("refuse" if gives_up else "answer", text)
            lines.append(Message(role=turn.role, content=text, **weight))
        return lines

    def native_messages(self, refusal_rule: bool = True) -> list[Message]:
        system = native.system_prompt(self.system, refusal_rule)
        opening = {"role": "system", "content": system, **self.system_extra}
        return [*([opening] if system else []), *self._native_turns()]

    def _native_turns(self) -> Iterator[Message]:
        recorded_ids = {call.id for _, call in self.calls()}

        def new_id(at: int) -> str:
            numbered = (f"call{n:05}" for n in itertools.count(at, len(self.turns)))
            return next(each for each in numbered if each not in recorded_ids)

        for at, turn in enumerate(self.turns):
            if isinstance(turn, Said):
                yield {"role": turn.role, "content": turn.text, **turn.extra}
            elif not turn.joins:
                made = [turn]
                while isinstance(then := self._turn(at + len(made)), Exchange) and then.joins:
                    made.append(then)
                calls = [
                    ToolCall(call.name, call.arguments, call.id or new_id(at + n))
                    for n, call in enumerate(made)
                ]
                listed = {"tool_calls": [call.to_json() for call in calls]}
                yield {"role": "assistant", "content": turn.text or None, **listed, **turn.extra}
                for call, exchange in zip(calls, made, strict=True):
                    if exchange.reply is not None:
                        reply = {"tool_call_id": call.id, "content": exchange.reply}
                        named = {"name": call.name} if "name" in exchange.reply_extra else {}
                        yield {"role": "tool", **reply, **exchange.reply_extra, **named}

    def _turn(self, at: int) -> Turn | None:
        return self.turns[at] if at < len(self.turns) else None

    def to_json(self, tags: bool = True) -> dict[str, Any]:
        """One line of OpenAI's chat format."""
        return {
            "messages": self.messages() if tags or self.tagged else self.native_messages(),
            "tools": native.offered(self.tools),
            **self.extra,
            "perturbation": self.perturbation,
        }
