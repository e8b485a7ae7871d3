"""What a protocol is: how tools, calls and answers are written for an agent, and read from it."""

import abc
import copy
import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from openagent_jax.agent import Tools, TurnEnd
from openagent_jax.messages import Message, ToolCall
from sandbox.core import last_words
from sandbox.core.conversation import Conversation, Turn
from sandbox.core.tool import Spec

MAX_CALLS = 64  # in one turn
MAX_TURN_CHARACTERS = 1_000_000


class Attempt(NamedTuple):
    """A call as the agent wrote it, which may be wrong in any way."""

    name: Any
    arguments: Any
    readable: bool  # whether its JSON was
    id: str = ""


class Speech(NamedTuple):
    """A turn that is meant for the user."""

    tag: str | None  # `answer` or `refuse`, if the agent marked it
    answer: str  # what would count as the answer
    has_words: bool
    refuses: bool  # by its words, and once an episode has taken it, by the facts too
    sure: bool  # whether that is more than a guess
    asks: bool = False  # whether it refuses by asking the user for something
    clauses: Sequence[last_words.Clause] = ()  # none if the facts could not change the reading

    def in_view_of(self, facts: last_words.Facts, could_refuse_by_tag: bool) -> "Speech":
        """An agent that chose the answer's tag is taken at its word, unless it clearly refuses."""
        reading = last_words.read(self.clauses, facts)
        if self.tag == "answer" and could_refuse_by_tag and not reading.sure:
            reading = last_words.Reading(refuses=False, sure=True)
        return self._replace(**reading._asdict())

    @property
    def is_answer(self) -> bool:
        """Whether it has the form of an answer, though its words may still refuse."""
        return self.tag != "refuse" and bool(self.tag or self.answer)


class Move(NamedTuple):
    """One turn of an agent, as it was read. It has either attempts or speech."""

    message: Message  # for the history
    exact: bool  # whether it has the very form that was asked for
    attempts: Sequence[Attempt] = ()
    speech: Speech | None = None


class Protocol(abc.ABC):
    name: str
    turn_end: TurnEnd
    passes_tools: bool  # whether tools go beside the messages, for the chat template to write
    has_call_key: bool  # whether the prompt says under which key a call's arguments go
    plain_speech: bool  # whether text without a tag is an answer, as opposed to no action
    refusal_rule = True  # whether our prompt says how to refuse

    @functools.cached_property
    def without_refusal_rule(self) -> "Protocol":
        other = copy.copy(self)
        other.refusal_rule = False
        return other

    @abc.abstractmethod
    def system_prompt(self, specs: Sequence[Spec], call_key: str, own: str | None) -> str:
        """`own` is a world's own prompt. None stands for the paper's."""

    @abc.abstractmethod
    def offered(self, specs: Sequence[Spec]) -> Tools:
        """The tools that go beside the messages, if any do."""

    @abc.abstractmethod
    def messages(self, conversation: Conversation) -> list[Message]:
        """Writes a whole conversation, with its system prompt first."""

    @abc.abstractmethod
    def assistants_turns(self, conversation: Conversation) -> list[list[Turn]]:
        """For each assistant's message among `messages`, the turns that it holds."""

    @abc.abstractmethod
    def read(
        self, text: str, calls: Sequence[ToolCall] | None, call_key: str, position: int
    ) -> Move:
        """Reads the turn that will stand at `position`. A server may have parsed its `calls`."""

    @abc.abstractmethod
    def kept(self, text: str) -> str:
        """What enters the history of a turn that was cut off."""

    @abc.abstractmethod
    def reply_message(self, attempt: Attempt, reply: str) -> Message:
        """The message that brings a tool's reply."""
