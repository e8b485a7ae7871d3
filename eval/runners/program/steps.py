"""The turns that a program has been handed, and how they are known again in its next request."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from openagent_jax.messages import Message, ToolCall, calls_of
from sandbox.core.arguments import read_arguments
from sandbox.formats.apis.api import Entry
from sandbox.protocols.markup import without_thoughts

Mark = tuple[object, ...]


@dataclass(eq=False)
class HandedTurn:
    """A turn of the model's that went to the program, maybe changed, or after hidden ones."""

    entries: Sequence[Entry]  # as the model knows them: hidden turns and replies, then this turn
    replies: list[Entry | None]  # for each of its calls: our reply, or None if the program gives it
    is_changed: bool
    setting: str  # the system prompt under which the model made it
    is_claimed: bool = False  # whether a later request has been taken to follow it
    is_continued: bool = False  # whether a later request has been read


@dataclass(eq=False)
class Step:
    """One call in a handed turn, or its words if it has no call."""

    turn: HandedTurn
    marks: Sequence[Mark]
    call: ToolCall | None = None  # as the program got it
    written: ToolCall | None = None  # as the model made it
    position: int = 0  # of the call within the model's turn
    record: int = 0  # and among the calls of the whole conversation
    reply: Message = field(default_factory=dict)  # its place in the transcript

    @property
    def name(self) -> str:
        return self.call.name if self.call else ""


def marks_of(asked: str, text: str, call: ToolCall | None) -> list[Mark]:
    """What a step is known by, the surest first. `asked` is the user's last message before it.

    Some servers give every call the same id, and some programs rewrite ids or earlier questions.
    """
    if call is None:
        return [(asked, without_thoughts(text).strip())]
    arguments = read_arguments(call.arguments)
    written = json.dumps(call.arguments if arguments is None else arguments, sort_keys=True)
    return [
        (asked, call.id, call.name, written),
        (None, call.id, call.name, written),
        (asked, None, call.name, written),
        (asked, call.id, call.name),
    ]


def marks_in(entry: Entry, asked: str) -> list[list[Mark]]:
    """The marks of each step in an assistant's turn."""
    of_calls = [marks_of(asked, "", call) for call in calls_of(entry.message)]
    return of_calls or [marks_of(asked, entry.text, None)]


def last_question(history: Sequence[Entry]) -> str:
    return next((entry.text for entry in reversed(history) if entry.role == "user"), "")
