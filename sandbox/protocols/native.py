"""The native protocol: the model's own tool calling, with plain text for the user."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from openagent_jax.agent import TurnEnd
from openagent_jax.excerpts import start_of
from openagent_jax.messages import Message, ToolCall
from sandbox.core.arguments import read_arguments
from sandbox.core.conversation import Conversation, Exchange, Said, Turn, is_assistants
from sandbox.core.protocol import Attempt, Move, Protocol
from sandbox.core.tool import Spec
from sandbox.protocols import hermes, markup
from sandbox.protocols.rules import ending_rules
from sandbox.protocols.speech import read_speech

_UNREADABLE_KEPT = 2000  # characters


class NativeProtocol(Protocol):
    turn_end = TurnEnd((), markup.THOUGHT_MARKS)  # only the model ends its turn
    passes_tools = True
    has_call_key = False
    plain_speech = True

    def __init__(self, name: str, read_calls: Callable[[str], hermes.ParsedTurn]) -> None:
        """`read_calls` reads the call syntax of a model that has no server to do that."""
        self.name = name
        self._read_calls = read_calls

    def system_prompt(self, specs: Sequence[Spec], call_key: str, own: str | None) -> str:
        if own is not None:  # it stays as it is, since that is what its owner serves
            return own
        ending = ending_rules(self.refusal_rule, is_papers_prompt=True)
        return f"You answer questions by calling tools.\n{ending}"

    def offered(self, specs: Sequence[Spec]) -> list[dict[str, Any]]:
        return [{"type": "function", "function": spec} for spec in specs]

    def messages(self, conversation: Conversation) -> list[Message]:
        system = self.system_prompt((), "", conversation.system)
        messages = []
        if system:
            messages.append({"role": "system", "content": system, **conversation.system_extra})
        for at, turn in enumerate(conversation.turns):
            if isinstance(turn, Said):
                messages.append({"role": turn.role, "content": turn.text, **turn.extra})
            elif not turn.joins:
                messages.extend(_calling_turn(conversation, at))
        return messages

    def assistants_turns(self, conversation: Conversation) -> list[list[Turn]]:
        return [turns for turns in conversation.by_message() if is_assistants(turns[0])]

    def read(
        self, text: str, calls: Sequence[ToolCall] | None, call_key: str, position: int
    ) -> Move:
        exact = True
        if calls is None:
            text, calls, exact = self._read_calls(text)
        if not calls:
            return _spoken(text)
        attempts = []
        for number, call in enumerate(calls):
            arguments = read_arguments(call.arguments)
            call_id = call.id or f"call{position + 1:03}{number:02}"
            attempts.append(Attempt(call.name, arguments, arguments is not None, call_id))
        listed = list(map(_for_history, attempts, calls))
        message = Message(role="assistant", content=text or None, tool_calls=listed)
        return Move(message, exact and all(each.readable for each in attempts), attempts)

    def kept(self, text: str) -> str:
        return text

    def reply_message(self, attempt: Attempt, reply: str) -> Message:
        return Message(role="tool", tool_call_id=attempt.id, content=reply)


def _spoken(text: str) -> Move:
    message = Message(role="assistant", content=text)
    turn = markup.read_turn(text)
    if turn.tag in ("answer", "refuse"):
        return Move(message, turn.exact, speech=read_speech(text, turn.tag, turn.body))
    words = markup.without_thoughts(text).strip()
    return Move(message, bool(words), speech=read_speech(text, None, words))


def _for_history(attempt: Attempt, written: ToolCall) -> dict[str, Any]:
    """Servers reject a history with a nameless or unreadable call, so that is kept beside it."""
    name = attempt.name or "unreadable"
    call = ToolCall(name, attempt.arguments or {}, attempt.id, written.extra).to_json()
    if not attempt.readable:
        call["unreadable"] = start_of(str(written.arguments), _UNREADABLE_KEPT)
    return call


def _calling_turn(conversation: Conversation, start: int) -> Iterator[Message]:
    """The assistant's message with the calls from `start` on, and then their replies."""
    exchanges: list[Exchange] = []
    for at in range(start, len(conversation.turns)):
        turn = conversation.turns[at]
        if not isinstance(turn, Exchange) or (exchanges and not turn.joins):
            break
        exchanges.append(turn)
    calls = [
        ToolCall(each.name, each.arguments, each.id or _new_id(conversation, at))
        for at, each in enumerate(exchanges, start)
    ]
    first = exchanges[0]
    listed = [call.to_json() for call in calls]
    yield {"role": "assistant", "content": first.text or None, "tool_calls": listed, **first.extra}
    for call, exchange in zip(calls, exchanges, strict=True):
        if exchange.reply is None:
            continue
        reply = {"role": "tool", "tool_call_id": call.id, "content": exchange.reply}
        reply.update(exchange.reply_extra)
        if "name" in reply:  # the tool may have been renamed
            reply["name"] = call.name
        yield reply


def _new_id(conversation: Conversation, at: int) -> str:
    """An id for the call at this position, which no other call has or will get."""
    ids = (f"call{number:05}" for number in itertools.count(at, len(conversation.turns)))
    return next(each for each in ids if each not in conversation.call_ids)


NATIVE = NativeProtocol("native", hermes.read_calls)
