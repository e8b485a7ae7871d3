"""The tag protocol, which is the paper's: the prompt lists the tools, and all is plain text."""

import json
from collections.abc import Sequence
from typing import Any

from openagent_jax.agent import Tools, TurnEnd
from openagent_jax.messages import Message, ToolCall
from sandbox.core.conversation import Conversation, Said, Turn, is_assistants
from sandbox.core.protocol import Attempt, Move, Protocol
from sandbox.core.tool import Spec
from sandbox.protocols import free_text, markup
from sandbox.protocols.rules import ending_rules
from sandbox.protocols.speech import read_speech

OBSERVATION = "Observation: "
INTRODUCTION = "You answer questions by calling tools. These are the tools:\n"
CALL_RULE = "Make one call per turn, in exactly this form:\n"
REPLY_RULE = 'The reply comes in the next message, after "Observation:".\n'


class TagProtocol(Protocol):
    name = "tags"
    turn_end = TurnEnd(tuple(f"</{tag}>" for tag in markup.TAG_NAMES), markup.THOUGHT_MARKS)
    passes_tools = False
    has_call_key = True
    plain_speech = False

    def system_prompt(self, specs: Sequence[Spec], call_key: str, own: str | None) -> str:
        preface = f"{own}\n\n" if own else ""
        listing = json.dumps(specs, ensure_ascii=False)
        form = f'<tool_call>{{"name": "TOOL", "{call_key}": {{"PARAMETER": VALUE}}}}</tool_call>'
        ending = ending_rules(self.refusal_rule, is_papers_prompt=own is None)
        return f"{preface}{INTRODUCTION}{listing}\n{CALL_RULE}{form}\n{REPLY_RULE}{ending}"

    def offered(self, specs: Sequence[Spec]) -> Tools:
        return None

    def messages(self, conversation: Conversation) -> list[Message]:
        call_key = conversation.call_key
        system = self.system_prompt(conversation.tools, call_key, conversation.system)
        messages = [Message(role="system", content=system)]
        weight: dict[str, Any] = {}
        for turn in conversation.turns:
            if isinstance(turn, Said) or not turn.joins:  # else the turn's weight still holds
                weight = {key: value for key, value in turn.extra.items() if key == "weight"}
            if isinstance(turn, Said):
                text = _with_tag(turn, is_last=turn is conversation.turns[-1])
                messages.append(Message(role=turn.role, content=text, **weight))
                continue
            call = markup.write_call(turn.name, turn.arguments, call_key)
            text = f"{turn.text}\n{call}" if turn.text else call
            messages.append(Message(role="assistant", content=text, **weight))
            if turn.reply is not None:
                messages.append(Message(role="user", content=OBSERVATION + turn.reply))
        return messages

    def assistants_turns(self, conversation: Conversation) -> list[list[Turn]]:
        return [[turn] for turn in conversation.turns if is_assistants(turn)]

    def read(
        self, text: str, calls: Sequence[ToolCall] | None, call_key: str, position: int
    ) -> Move:
        turn = markup.read_turn(text)
        message = Message(role="assistant", content=turn.text)
        if turn.tag != "tool_call":
            return Move(message, turn.exact, speech=read_speech(turn.text, turn.tag, turn.body))
        call = turn.call or {}
        attempt = Attempt(call.get("name"), call.get(call_key), readable=turn.call is not None)
        return Move(message, turn.exact and isinstance(attempt.arguments, dict), [attempt])

    def kept(self, text: str) -> str:
        return markup.read_turn(text).text

    def reply_message(self, attempt: Attempt, reply: str) -> Message:
        return Message(role="user", content=OBSERVATION + reply)


def _with_tag(turn: Said, is_last: bool) -> str:
    """The turn's text, in which the assistant's plain words are marked as what they are."""
    if turn.role != "assistant" or markup.read_turn(turn.text).tag:
        return turn.text
    gives_up = is_last and free_text.is_clear_refusal(turn.text)
    return markup.tagged("refuse" if gives_up else "answer", turn.text)


TAGS = TagProtocol()
