"""The turns that a program has been handed, and how they are known again in its next request."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from openagent_jax.messages import ToolCall, calls_of
from sandbox.core.arguments import read_arguments
from sandbox.core.router import PendingCall
from sandbox.formats.apis.api import Api, Entry
from sandbox.protocols.markup import without_thoughts

Mark = tuple[object, ...]


@dataclass(eq=False)
class HandedTurn:
    """A turn of the model's that went to the program, maybe changed, or after hidden ones."""

    entries: Sequence[Entry]  # as the model knows them: hidden turns and replies, then this turn
    prompt: str  # the system prompt under which the model made it
    # For each of its calls: our reply, or None if the program gives it.
    replies: list[Entry | None] = field(default_factory=list)
    is_changed: bool = False
    is_claimed: bool = False  # whether a later request has been taken to follow it
    is_continued: bool = False  # whether a later request has been read

    def restored(self, api: Api, sent_back: Entry, prompt: str) -> Sequence[Entry]:
        """The turn as the model made it, with its thinking only if the program sends that back.

        A server may bind thinking to the prompt, which a program that leaves it out may change.
        """

        def has_thoughts(entry: Entry) -> bool:
            return list(api.without_thoughts(entry).items) != list(entry.items)

        had_none_to_drop = not has_thoughts(self.entries[-1])
        if has_thoughts(sent_back) or (had_none_to_drop and prompt == self.prompt):
            return self.entries
        return [api.without_thoughts(e) if e.role == "assistant" else e for e in self.entries]


@dataclass(eq=False)
class Step:
    """One call in a handed turn, or its words if it has no call."""

    turn: HandedTurn
    position: int = 0  # of the call within the model's turn
    written: ToolCall | None = None  # the call as the model made it
    pending: PendingCall | None = None
    marks: Sequence[Mark] = ()

    @property
    def call(self) -> ToolCall | None:
        """The call as the program gets it."""
        if self.written is None or self.pending is None:
            return None
        real = ToolCall(self.pending.name, self.pending.arguments, self.written.id)
        return self.written if with_object(self.written) == real else real

    def as_models_reply(self, api: Api, reply: Entry) -> Entry:
        """The reply to the call as the model made it, under its own name and id."""
        assert self.written is not None
        if reply.is_retold:
            return api.reply(self.written, reply.text, is_error=False)
        return api.answering(reply, self.written)


class HandedTurns:
    """Those of one conversation."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._by_mark: dict[Mark, list[int]] = {}

    def add(self, steps: Sequence[Step], asked: str, text: str) -> None:
        for step in steps:
            step.marks = _marks_of(asked, text, step.call)
            for mark in step.marks:
                self._by_mark.setdefault(mark, []).append(len(self.steps))
            self.steps.append(step)

    def find_in(self, history: Sequence[Entry]) -> Iterator[tuple[Entry, Step | None]]:
        """Each entry, with the first step that it holds or the step that it answers, if any."""
        asked = ""
        next_step = 0
        awaited: list[tuple[str, Step]] = []  # each with the id that the program knows it by
        for entry in history:
            found = []
            if entry.role == "user":
                asked = entry.text
            elif entry.role == "tool":
                found = _take_answered(awaited, entry)
            elif entry.role == "assistant":
                ids = [call.id for call in calls_of(entry.message)] or [""]
                for call_id, marks in zip(ids, marks_in(entry, asked), strict=True):
                    known = (at for mark in marks for at in self._by_mark.get(mark, ()))
                    if (at := next((at for at in known if at >= next_step), None)) is not None:
                        found.append((call_id, self.steps[at]))
                        next_step = at + 1
                awaited += [(call_id, step) for call_id, step in found if step.pending]
            yield entry, found[0][1] if found else None

    def new_among(self, latest: HandedTurn | None, since: Sequence[Entry]) -> list[Entry]:
        """What follows the latest turn of ours in a history, unless the request is a repeat."""
        edited = [at for at, entry in enumerate(since) if entry.role == "assistant"]
        if edited and latest and latest.is_continued:  # the program has reworded our last turn
            latest = self.steps[-1].turn
            since = since[edited[-1] + 1 :]
        if latest is None or latest.is_continued:
            return []
        latest.is_continued = True
        return [entry for entry in since if entry.role != "tool"]  # which would be no function's


def marks_in(entry: Entry, asked: str) -> list[list[Mark]]:
    """The marks of each step in an assistant's turn."""
    of_calls = [_marks_of(asked, "", call) for call in calls_of(entry.message)]
    return of_calls or [_marks_of(asked, entry.text, None)]


def last_question(history: Sequence[Entry]) -> str:
    return next((entry.text for entry in reversed(history) if entry.role == "user"), "")


def _marks_of(asked: str, text: str, call: ToolCall | None) -> list[Mark]:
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


def with_object(call: ToolCall) -> ToolCall:
    """The call with its arguments as an object, which each API then writes in its own way."""
    return call._replace(arguments=read_arguments(call.arguments) or {})


def _take_answered(awaited: list[tuple[str, Step]], reply: Entry) -> list[tuple[str, Step]]:
    """Removes the step that a reply is to, and gives it. Without ids, names and the order tell."""
    with_id = [each for each in awaited if each[0] == reply.message.get("tool_call_id")]
    fitting = with_id or [each for each in awaited if not each[0]]
    name = reply.message.get("name")
    named = [(call_id, step) for call_id, step in fitting if step.call and step.call.name == name]
    found = (named or fitting)[:1]
    if found:
        awaited.remove(found[0])
    return found
