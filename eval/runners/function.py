"""A user's function as an agent."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

from openagent_jax import plugins
from openagent_jax.agent import Reply, Tools
from openagent_jax.messages import Message, calls_of, text_of


class FunctionAgent:
    """Implements `Agent` with a function from a conversation to the next turn's text."""

    capacity = 1  # one episode after another, so that a function may keep state

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._replies: list[Reply] = []
        self._tools: Tools = None  # the copy that the agent was last given

    def submit(self, key: int, messages: Sequence[Message], tools: Tools = None) -> None:
        try:
            if tools is None:
                turn = self._function([message.copy() for message in messages])
            else:
                turn = self._function(copy.deepcopy(messages), tools=self._own_copy(tools))
            turn = turn.model_dump() if hasattr(turn, "model_dump") else turn  # the SDK's message
            if isinstance(turn, str):
                self._replies.append(Reply(key, turn))
            elif isinstance(turn, dict) and tools is not None:
                text = text_of(turn.get("content"))
                calls = tuple(calls_of(turn))
                self._replies.append(Reply(key, text, calls=calls))
            else:
                raise TypeError(f"the agent returned {type(turn).__name__}, not text")
        except (Exception, SystemExit) as error:
            self._replies.append(Reply(key, plugins.cause(error), "error"))

    def _own_copy(self, tools: Tools) -> Tools:
        """A copy that the agent may change. Comparing costs far less than copying on every turn."""
        if self._tools != tools:
            self._tools = copy.deepcopy(tools)
        return self._tools

    def poll(self) -> list[Reply]:
        replies = self._replies
        self._replies = []
        return replies

    def release(self, key: int) -> None:
        """Nothing is kept between turns."""
