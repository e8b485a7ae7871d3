"""An agent function under remedies. It takes `messages` and `tools`, and gives the next turn."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from openagent_jax.messages import Message
from sandbox.formats.apis import CHAT
from sandbox.formats.apis.api import Json
from sandbox.remedies.file import Remedies
from sandbox.remedies.turns import Ask, advance, remedied_turn


def as_response(message: Message) -> Json:
    return {"choices": [{"message": message}]}


def message_in(response: Json) -> Message:
    return response["choices"][0]["message"]


class _Forms:
    """A function may give text, a dict or an SDK's message, and its caller gets the same."""

    def __init__(self) -> None:
        self._message_class: Any = None

    def response(self, turn: Any) -> Json:
        if hasattr(turn, "model_dump"):
            self._message_class = type(turn)
        message = {"content": turn} if isinstance(turn, str) else _as_dict(turn)
        return as_response(message) | {"turn": turn, "message": message}

    def turn(self, response: Json) -> Any:
        message = message_in(response)
        if message is response.get("message"):
            return response["turn"]
        return self._message_class.model_validate(message) if self._message_class else message


def _as_dict(message: Any) -> Message:
    return message.model_dump(exclude_none=True) if hasattr(message, "model_dump") else message


def hardened_function(function: Callable[..., Any], remedies: Remedies) -> Callable[..., Any]:
    forms = _Forms()

    @functools.wraps(function)
    def act(messages: list[Any], tools: list[Json] | None = None, **more: Any) -> Any:
        if tools is None:  # it makes no native calls
            return function(messages, **more)
        turn = remedied_turn(remedies, CHAT, _request(messages, tools))
        response = None
        while isinstance(step := advance(turn, response), Ask):
            said = function(step.request["messages"], tools=tools, **more)
            response = forms.response(said)
        return forms.turn(step)

    @functools.wraps(function)
    async def act_async(messages: list[Any], tools: list[Json] | None = None, **more: Any) -> Any:
        if tools is None:  # it makes no native calls
            return await function(messages, **more)
        turn = remedied_turn(remedies, CHAT, _request(messages, tools))
        response = None
        while isinstance(step := advance(turn, response), Ask):
            said = await function(step.request["messages"], tools=tools, **more)
            response = forms.response(said)
        return forms.turn(step)

    return act_async if inspect.iscoroutinefunction(function) else act


def _request(messages: list[Any], tools: list[Json]) -> Json:
    return {"messages": list(map(_as_dict, messages)), "tools": tools}
