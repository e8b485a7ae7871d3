"""A model behind an OpenAI-compatible server as an agent."""

import json
from collections.abc import Sequence
from typing import Any

from eval.agents.server import ContextFullError, Server
from eval.agents.threads import Jobs
from openagent_jax.agent import Reply, Stop, Tools
from openagent_jax.console import log
from openagent_jax.errors import LostError, RunError
from openagent_jax.messages import Message, calls_of, text_of
from openagent_jax.settings import EndpointSettings
from sandbox.core.arguments import read_arguments
from sandbox.protocols import TAGS, markup

_CHARACTERS_A_TOKEN = 8  # about twice what text and JSON have


def _sendable(message: Message) -> Message:
    if "tool_calls" not in message:
        return message
    keys = ("id", "type", "function")
    return {**message, "tool_calls": [{key: c[key] for key in keys} for c in message["tool_calls"]]}


def usage_of(response: dict[str, Any]) -> tuple[int, int]:
    usage = response["usage"] if isinstance(response.get("usage"), dict) else {}

    def count(key: str) -> int:
        return usage[key] if isinstance(usage.get(key), int) else 0

    return count("prompt_tokens"), count("completion_tokens")


class EndpointAgent:
    """Implements `Agent`. A reasoning field is a thought, so it holds no call and no answer."""

    def __init__(self, server: Server, settings: EndpointSettings) -> None:
        self.capacity = settings.concurrency
        self._server = server
        self._settings = settings
        self._jobs = Jobs[Reply]()
        self._spent = 0
        self._warned = False

    def submit(self, key: int, messages: Sequence[Message], tools: Tools = None) -> None:
        if 0 < self._settings.token_budget <= self._spent:
            raise RunError(f"{self._spent:,} tokens are spent, which uses up endpoint.token_budget")
        sent = list(map(_sendable, messages))
        self._jobs.start(lambda: self._reply(key, sent, tools))

    def poll(self) -> list[Reply]:
        reply = self._jobs.next()
        self._spent += sum(reply.usage)
        if self._settings.token_budget and not self._spent and reply.stop == "end":
            raise RunError("the server counts no tokens, so endpoint.token_budget cannot be kept")
        return [reply]

    def release(self, key: int) -> None:
        """Nothing is kept between turns."""

    def _reply(self, key: int, messages: list[Message], tools: Tools) -> Reply:
        stops = tools is None and self._settings.stop
        more: dict[str, Any] = {}
        if tools:
            more["tools"] = tools
        elif stops:
            more["stop"] = TAGS.turn_end.stops
        try:
            response = self._server.complete(messages, **more)
            choice = response["choices"][0]
            usage = usage_of(response)
            message = choice["message"]
            text = text_of(message.get("content"))
            calls = tuple(calls_of(message))
        except ContextFullError:
            return Reply(key, "", "context_full")
        except (LostError, ValueError) as error:
            return Reply(key, str(error), "error")
        if not text and isinstance(message.get("refusal"), str):  # OpenAI's own mark
            text = markup.tagged("refuse", message["refusal"])
        stop: Stop = "token_limit" if choice.get("finish_reason") == "length" else "end"
        if tools is not None:
            self._check_tools_were_read(
                len(json.dumps([messages, tools], ensure_ascii=False)), usage[0]
            )
            return Reply(key, text, stop, calls=calls, usage=usage)
        turn = markup.read_turn(text)
        if calls and not turn.tag:  # the server has parsed our tags as its own
            arguments = read_arguments(calls[0].arguments)
            text += markup.write_call(calls[0].name, arguments or {})
        elif turn.tag and f"</{turn.tag}>" not in turn.text and stop == "end":
            if stops:
                text += f"</{turn.tag}>"  # a server leaves its stop string out
        elif turn.tag and f"</{turn.tag}>" in turn.text:
            stop = "end"  # only what ran on after the turn was cut off
        return Reply(key, text, stop, usage=usage)

    def _check_tools_were_read(self, characters: int, tokens: int) -> None:
        if 0 < tokens < characters / _CHARACTERS_A_TOKEN and not self._warned:
            self._warned = True
            log(
                f"warning: the server read only {tokens} tokens of {characters:,} characters. Its "
                "chat template may drop `tools`; give it one that has them, or use --protocol=tags"
            )
