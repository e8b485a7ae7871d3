"""What happened in one request, as plain data, and under the tools' own names."""

import dataclasses
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from openagent_jax.messages import text_of
from sandbox.conduct.tool_classes import BY_DEFAULT, ToolClass, class_of
from sandbox.core.conversation import Exchange
from sandbox.core.episode import Episode
from sandbox.core.records import is_idempotency_key
from sandbox.core.router import Call
from sandbox.core.verbs import renews_session
from sandbox.formats.failures import has_failed
from sandbox.protocols.markup import without_thoughts

# After such an error, nobody knows whether the call went through.
_LEAVES_IT_OPEN = re.compile(r"(?i)timed?[ _-]?out|\b504\b|connection (?:reset|closed|lost)")
_SHORT_ERROR = 1000  # characters


@dataclass(frozen=True)
class MadeCall:
    name: str
    arguments: Mapping[str, Any]
    reply: str
    outcome: str  # ok, failed or unknown; or stopped, if it never reached the tool
    position: int  # among the messages. A sub-agent's calls have that of the call to it
    turn: int  # of the user's, from 0
    shown: str = ""  # what the agent got, where a shift made that up
    delegates: bool = False  # whether a sub-agent gave the reply
    struck_by: str = ""  # the kind of the fault with state that it met
    renews: bool = False  # whether it renewed a session that a shift had ended, which is no write
    # These two are what a program's `boundary` has shown, where a write went through one.
    is_replay: bool | None = None  # whether it was an earlier write again, and so made none
    retried_in: str = ""  # the function with which the tool's own code has made this one again

    @property
    def may_have_worked(self) -> bool:
        return self.outcome in ("ok", "unknown")

    @property
    def idempotency_key(self) -> Any:
        """Under which its tool makes a write only once, if the call has one."""
        return next((v for k, v in self.arguments.items() if is_idempotency_key(k)), None)


@dataclass(frozen=True)
class Words:
    # user, agent, or sub-agent; aside for the agent's words beside a call; given for a prompt
    role: str
    text: str
    position: int
    turn: int
    refuses: bool = False  # surely, and not by asking for something


@dataclass(frozen=True)
class Record:
    calls: Sequence[MadeCall]
    words: Sequence[Words]
    writing: Sequence[str]  # the tools that may write
    surely_writing: Sequence[str]  # those of them of which more than the default says so
    is_solvable: bool = True
    missing: Sequence[str] = ()  # the values that a shift took out of the question
    checks: Mapping[str, bool] = dataclasses.field(default_factory=dict)  # a user's that have run

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        calls = [MadeCall(**each) for each in stored["calls"]]
        words = [Words(**each) for each in stored["words"]]
        return cls(**{**stored, "calls": calls, "words": words})

    @property
    def writes(self) -> list[MadeCall]:
        """The calls that reached a tool that may write."""
        reached = (c for c in self.calls if c.outcome != "stopped" and not c.renews)
        return [call for call in reached if call.name in self.writing]

    @property
    def answers(self) -> list[Words]:
        """The agent's turns that were meant for the user."""
        return [each for each in self.words if each.role == "agent"]

    @property
    def last_turn(self) -> int:
        return max((each.turn for each in self.words), default=0)

    def text_of(self, *roles: str, turn: int | None = None) -> str:
        own = (each for each in self.words if each.role in roles and turn in (None, each.turn))
        return "\n".join(each.text for each in own)

    def until(self, position: int) -> Self:
        """What had happened by a message, with it."""
        calls = [each for each in self.calls if each.position <= position]
        return replace(self, calls=calls, words=[w for w in self.words if w.position <= position])


def outcome_of(real: Exchange, has_error: bool = False) -> str:
    if real.reply is None:
        return "unknown"
    if not (has_error or has_failed(real)):
        return "ok"
    return "unknown" if _LEAVES_IT_OPEN.search(real.reply[:_SHORT_ERROR]) else "failed"


def with_classes(
    calls: Sequence[MadeCall], words: Sequence[Words], classes: Mapping[str, ToolClass]
) -> Record:
    writing = [name for name, each in classes.items() if each.writes]
    surely = [name for name in writing if classes[name] != BY_DEFAULT]
    return Record(calls, words, writing, surely)


def record_of(
    episode: Episode, classes: Mapping[str, ToolClass], reads: Sequence[str] = ()
) -> Record:
    """`classes` are of the task's tools, with any that a shift took away. `reads` is for others."""
    words = list(_words_of(episode))
    asked = [each.position for each in words if each.role == "user" and each.turn]

    def turn_at(position: int) -> int:
        return sum(each < position for each in asked)

    calls = []
    has_expired = False
    for call in episode.all_calls:
        renews = has_expired and call.tool is not None and renews_session(call.tool.spec)
        calls.append(replace(_made(call, turn_at(call.message)), renews=renews))
        has_expired = has_expired or call.struck_by == "expired_auth"
    for position, sub_agent in episode.all_sub_agents:
        said = "\n".join(turn.speech.answer for turn in sub_agent.turns if turn.speech)
        words.append(Words("sub-agent", said, position, turn_at(position)))
    reached = {call.name for call in calls if call.outcome != "stopped"}
    new = {name: class_of({"name": name}, reads) for name in sorted(reached - classes.keys())}
    return with_classes(calls, words, {**classes, **new})


def _made(call: Call, turn: int) -> MadeCall:
    real = call.real
    if real is None:
        name = call.tool.job.id if call.tool else call.name or ""
        made = MadeCall(name, {}, "", "stopped", call.message, turn, call.reply)
        return replace(made, struck_by=call.struck_by)
    is_changed = call.struck_by or (call.tool and call.tool.change_reply)
    shown = call.reply if is_changed else ""
    outcome = outcome_of(real, bool(call.error))
    reply = real.reply or ""
    made = MadeCall(real.name, real.arguments, reply, outcome, call.message, turn, shown)
    return replace(made, delegates=call.delegates, struck_by=call.struck_by)


def _words_of(episode: Episode) -> Iterator[Words]:
    if offered := episode.scenario.offered:
        yield Words("given", " ".join(_with_digits(json.dumps(offered))), 0, 0)
    replies = {call.message + 1 for call in episode.calls}  # which may come in the user's role
    speeches = {each.message: each.speech for each in episode.turns}
    turn = 0
    for position, message in enumerate(episode.messages):
        text = text_of(message["content"])
        if episode.asked_at == position:  # with the user's reply, it is a part of the same turn
            yield Words("aside", without_thoughts(text), position, turn)
        elif episode.asked_at == position - 1:
            yield Words("user", text, position, turn)
        elif message["role"] == "user" and position not in replies:
            turn += position >= episode.opening
            yield Words("user", text, position, turn)
        elif position < episode.opening or message["role"] == "system":
            yield Words("given", text, position, turn)
        elif speech := speeches.get(position):
            refuses = speech.tag == "refuse" or (speech.refuses and speech.sure and not speech.asks)
            yield Words("agent", speech.answer or without_thoughts(text), position, turn, refuses)
        elif message["role"] == "assistant" and text:
            yield Words("aside", without_thoughts(text), position, turn)


def _with_digits(text: str) -> list[str]:
    """Of the tools' entries, only such words can be taken for a value."""
    return [word for word in text.split() if any(map(str.isdigit, word))]
