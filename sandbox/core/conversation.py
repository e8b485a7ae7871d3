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
    system: str | None = None  # a user's prompt, which may be empty; None for the paper's
    reads: frozenset[str] | None = None  # the tools that are known to change nothing; None for all
    extra: Mapping[str, Any] = _extra()
    system_extra: Mapping[str, Any] = _extra()
    call_key: str = "arguments"  # under which the tag protocol writes a call's arguments
    tagged: bool = False  # whether it was read from the tag protocol, and is written so again

    @property
    def has_assistant_turn(self) -> bool:
        return any(isinstance(turn, Exchange) or turn.role == "assistant" for turn in self.turns)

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

    def only_reads(self, tool: str) -> bool:
        return self.reads is None or tool in self.reads
