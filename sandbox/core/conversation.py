"""A recorded conversation, apart from any protocol. PAFT's operators work on these."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sandbox.core.tool import Spec


def _extra() -> Any:
    """The keys of a user's record that mean nothing to us, and are handed on."""
    return field(default_factory=dict, compare=False)


def _deciding() -> Any:
    """In a turn that PAFT wrote, the parts besides its opening word on which success turns."""
    return field(default=None, compare=False)


def _unlearned() -> Any:
    """In such a turn, the patterns of the slips that it goes on to mend."""
    return field(default=(), compare=False)


@dataclass(frozen=True)
class Said:
    role: str
    text: str
    extra: Mapping[str, Any] = _extra()
    deciding: tuple[str, ...] | None = _deciding()
    unlearned: tuple[str, ...] = _unlearned()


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
    unlearned: tuple[str, ...] = _unlearned()


Turn = Said | Exchange


def is_assistants(turn: Turn) -> bool:
    return isinstance(turn, Exchange) or turn.role == "assistant"


@dataclass(frozen=True)
class Conversation:
    tools: tuple[Spec, ...]
    turns: tuple[Turn, ...]
    perturbation: str | None = None
    system: str | None = None  # a user's prompt, which may be empty; None for the paper's
    reads: frozenset[str] | None = None  # the tools that are known to change nothing; None for all
    handover: frozenset[str] = frozenset()  # the tools that pass the request on to a person
    extra: Mapping[str, Any] = _extra()
    system_extra: Mapping[str, Any] = _extra()
    call_key: str = "arguments"  # under which the tag protocol writes a call's arguments
    tagged: bool = False  # whether it was read from the tag protocol, and is written so again

    @property
    def has_assistant_turn(self) -> bool:
        return any(map(is_assistants, self.turns))

    @property
    def question(self) -> str:
        """The user's first words."""
        asked = (turn.text for turn in self.turns if isinstance(turn, Said) and turn.role == "user")
        return next(asked, "")

    @functools.cached_property
    def call_ids(self) -> frozenset[str]:
        return frozenset(call.id for _, call in self.calls())

    def calls(self) -> list[tuple[int, Exchange]]:
        """The exchanges, each with its position among the turns."""
        return [(at, turn) for at, turn in enumerate(self.turns) if isinstance(turn, Exchange)]

    def by_message(self) -> list[list[Turn]]:
        """The turns, with the calls that were made at once put together."""
        messages: list[list[Turn]] = []
        for turn in self.turns:
            if messages and isinstance(turn, Exchange) and turn.joins:
                messages[-1].append(turn)
            else:
                messages.append([turn])
        return messages

    def only_reads(self, tool: str) -> bool:
        return self.reads is None or tool in self.reads
