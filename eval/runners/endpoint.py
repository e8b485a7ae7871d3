"""A model behind an OpenAI-compatible server as an agent."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from eval.costs import Budget
from eval.runners.server import LimitError, Server
from eval.runners.threads import Jobs
from openagent_jax.agent import Reply, Stop, Tools
from openagent_jax.console import log
from openagent_jax.errors import LostError, RunError
from openagent_jax.messages import Message, ToolCall, calls_of, text_of
from openagent_jax.settings import EndpointSettings
from sandbox.core.arguments import read_arguments
from sandbox.formats.apis import CHAT
from sandbox.formats.apis.api import Json
from sandbox.protocols import TAGS, markup
from sandbox.remedies.file import Remedies
from sandbox.remedies.turns import Ask, advance, remedied_turn

_CHARACTERS_A_TOKEN = 8  # about twice what text and JSON have
# The fields that we read. All others go back to the server, which may insist on that.
_OF_MESSAGE = ("role", "content", "tool_calls", "function_call", "refusal")
_OF_CALL = ("id", "type", "function", "index", "name", "arguments")


def _sendable(message: Message) -> Message:
    if "tool_calls" not in message:
        return message
    calls = [call.copy() for call in message["tool_calls"]]
    for call in calls:
        call.pop("unreadable", None)  # our own note
    return {**message, "tool_calls": calls}


def _unknown_fields(given: dict[str, Any], known: Sequence[str]) -> dict[str, Any]:
    return {
        key: value for key, value in given.items() if key not in known and value not in (None, [])
    }


def _calls_with_extras(message: Message) -> tuple[ToolCall, ...]:
    calls = calls_of(message)
    listed = message.get("tool_calls")
    if not (listed and isinstance(listed, list)):
        return tuple(calls)
    extras = (_unknown_fields(written, _OF_CALL) for written in listed)
    return tuple(call._replace(extra=extra) for call, extra in zip(calls, extras, strict=True))


@dataclass
class EndpointModel:
    """Implements `ServedModel`."""

    name: str
    budget: Budget
    server: Server

    def ask(self, prompt: str) -> str:
        response = self.server.complete([Message(role="user", content=prompt)])
        self.budget.spend(*CHAT.usage(response))
        try:
            return text_of(response["choices"][0]["message"].get("content"))
        except ValueError as error:
            raise LostError(str(error)) from None


class EndpointAgent:
    """Implements `Agent`. A reasoning field is a thought, so it holds no call and no answer."""

    def __init__(
        self,
        server: Server,
        settings: EndpointSettings,
        on_model: Callable[[str, str], str | None] = lambda asked, served: None,
        budget: Budget | None = None,
        remedies: Remedies | None = None,
        memory: dict[bytes, Json] | None = None,
    ) -> None:
        """`on_model` gets the model that was asked for, and that a response names, or "".

        It may give a reason to stop, and then that response is not used. A request whose
        response is in the `memory` is not made again.
        """
        self._remedies = remedies
        self._memory = memory
        self._on_model = on_model
        self.capacity = settings.concurrency
        self._server = server
        self._settings = settings
        self._jobs = Jobs[Reply]()
        self._budget = budget or Budget(settings, "endpoint")
        self._warned = False

    def submit(self, key: int, messages: Sequence[Message], tools: Tools = None) -> None:
        if reason := self._budget.why_stop():
            raise RunError(reason)
        sent = list(map(_sendable, messages))
        self._jobs.start(lambda: self._reply(key, sent, tools))

    def poll(self) -> list[Reply]:
        return [self._jobs.next()]

    def release(self, key: int) -> None:
        """Nothing is kept between turns."""

    def _turn(self, request: Json) -> Json:
        if self._remedies is None:
            return self._complete(request)
        turn = remedied_turn(self._remedies, CHAT, request)
        response = None
        while isinstance(step := advance(turn, response), Ask):
            response = self._remembered(step.request)
        return step

    def _remembered(self, request: Json) -> Json:
        if self._memory is None:
            return self._complete(request)
        key = hashlib.sha256(json.dumps(request).encode()).digest()
        return self._memory.get(key) or self._memory.setdefault(key, self._complete(request))

    def _complete(self, request: Json) -> Json:
        response = self._server.complete(**request)
        self._budget.spend(*CHAT.usage(response))
        return response

    def _reply(self, key: int, messages: list[Message], tools: Tools) -> Reply:
        stops = tools is None and self._settings.stop
        more: dict[str, Any] = {}
        if tools:
            more["tools"] = tools
        elif stops:
            more["stop"] = TAGS.turn_end.stops
        try:
            response = self._turn({"messages": messages, **more})
            usage = CHAT.usage(response)
            message = response["choices"][0]["message"]
            text = text_of(message.get("content"))
            calls = _calls_with_extras(message)
        except LimitError as error:
            return Reply(key, "", error.stop)
        except (LostError, ValueError) as error:
            return Reply(key, str(error), "error")
        if reason := self._on_model(self._server.model, CHAT.served_model(response)):
            raise RunError(reason)
        if not text and isinstance(message.get("refusal"), str):  # OpenAI's own mark
            text = markup.tagged("refuse", message["refusal"])
        extra = _unknown_fields(message, _OF_MESSAGE)
        stop: Stop = "token_limit" if CHAT.is_cut_off(response) else "end"
        if tools is not None:
            self._check_tools_were_read(
                len(json.dumps([messages, tools], ensure_ascii=False)), usage[0]
            )
            return Reply(key, text, stop, calls=calls, usage=usage, extra=extra)
        turn = markup.read_turn(text)
        if calls and not turn.tag:  # the server has parsed our tags as its own
            arguments = read_arguments(calls[0].arguments)
            text += markup.write_call(calls[0].name, arguments or {})
        elif turn.tag and f"</{turn.tag}>" not in turn.text and stop == "end":
            if stops:
                text += f"</{turn.tag}>"  # a server leaves its stop string out
        elif turn.tag and f"</{turn.tag}>" in turn.text:
            stop = "end"  # only what ran on after the turn was cut off
        return Reply(key, text, stop, usage=usage, extra=extra)

    def _check_tools_were_read(self, characters: int, tokens: int) -> None:
        if 0 < tokens < characters / _CHARACTERS_A_TOKEN and not self._warned:
            self._warned = True
            log(
                f"warning: the server read only {tokens} tokens of {characters:,} characters. Its "
                "chat template may drop `tools`; give it one that has them, or use --protocol=tags"
            )
