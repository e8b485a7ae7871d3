"""A recorded conversation, apart from any protocol. PAFT's operators work on these."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from openagent_jax.messages import Message, ToolCall
from sandbox import native, protocol
from sandbox.wordings.training import REFUSAL

Spec = dict[str, Any]  # name, description, parameters


def _extra() -> Any:
    """The keys of a user's record that mean nothing to us, and are handed on."""
    return field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Said:
    role: str
    text: str
    extra: Mapping[str, Any] = _extra()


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

    def calls(self) -> list[tuple[int, Exchange]]:
        """The exchanges, each with its position among the turns."""
        return [(at, turn) for at, turn in enumerate(self.turns) if isinstance(turn, Exchange)]

    def only_reads(self, tool: str) -> bool:
        return self.reads is None or tool in self.reads

    def messages(self, refusal_rule: bool = True, call_key: str = "arguments") -> list[Message]:
        """The conversation in the tag protocol."""
        system = protocol.system_prompt(self.tools, call_key, refusal_rule, self.system)
        lines, weight = [Message(role="system", content=system)], dict[str, Any]()
        for turn in self.turns:
            if isinstance(turn, Said) or not turn.joins:
                weight = {key: value for key, value in turn.extra.items() if key == "weight"}
            if isinstance(turn, Exchange):
                call = protocol.write_call(turn.name, turn.arguments, call_key)
                text = f"{turn.text}\n{call}" if turn.text else call
                lines.append(Message(role="assistant", content=text, **weight))
                if turn.reply is not None:
                    lines.append(Message(role="user", content=protocol.OBSERVATION + turn.reply))
                continue
            text = turn.text
            if turn.role == "assistant" and not protocol.read_turn(text).tag:
                text = protocol.tagged(native.read_ending(text).tag or "answer", text)
            lines.append(Message(role=turn.role, content=text, **weight))
        return lines

    def native_messages(self, refusal_rule: bool = True) -> list[Message]:
        system = native.system_prompt(self.system, refusal_rule)
        opening = {"role": "system", "content": system, **self.system_extra}
        return [*([opening] if system else []), *self._native_turns()]

    def _native_turns(self) -> Iterator[Message]:
        for at, turn in enumerate(self.turns):
            if isinstance(turn, Said):
                yield {"role": turn.role, "content": turn.text, **turn.extra}
            elif not turn.joins:
                made = [turn]
                while isinstance(then := self._turn(at + len(made)), Exchange) and then.joins:
                    made.append(then)
                calls = [
                    ToolCall(call.name, call.arguments, call.id or f"call{at + n:05}")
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
            "messages": self.messages() if tags else self.native_messages(),
            "tools": native.offered(self.tools),
            **self.extra,
            "perturbation": self.perturbation,
        }


def refusal(system: str | None, tags: bool = False) -> str:
    """What PAFT and GRPO teach. Under a user's own prompt, it has no tags to show a customer."""
    return protocol.tagged("refuse", REFUSAL) if tags or system is None else REFUSAL
