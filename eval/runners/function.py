"""A user's function as an agent."""

import copy
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from openagent_jax import awaiting, plugins
from openagent_jax.agent import CRASH, Reply, Tools
from openagent_jax.errors import LostError
from openagent_jax.excerpts import end_of
from openagent_jax.messages import Message, calls_of, text_of

_WATCHED = 100  # messages at either end of a conversation
LONGEST_TRACEBACK = 6000  # characters


def _copy(message: Message) -> Message:
    """Most messages hold only text, for which a deep copy would take several times as long."""
    is_flat = all(isinstance(value, str) for value in message.values())
    return dict(message) if is_flat else copy.deepcopy(message)


class FunctionAgent:
    """Implements `Agent` with a function from a conversation to the next turn.

    The function gets copies, which it may change. Only what is new or changed is copied again.
    """

    capacity = 1  # one episode after another, so that a function may keep state

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._replies: list[Reply] = []
        self._messages: list[Message] = []
        self._tools: Tools = None
        self._key: int | None = None
        self._changes_messages = False

    def submit(self, key: int, messages: Sequence[Message], tools: Tools = None) -> None:
        try:
            self._replies.append(self._reply(key, messages, tools))
        except (Exception, SystemExit) as error:
            blame = "" if isinstance(error, LostError) else CRASH
            cause = blame + plugins.cause(error)
            self._replies.append(Reply(key, cause, "error", traceback=_traceback(error)))

    def _reply(self, key: int, messages: Sequence[Message], tools: Tools) -> Reply:
        if key == self._key and not self._changes_messages:
            self._changes_messages = self._has_changed_an_end(messages)
        if key != self._key or self._changes_messages:
            self._key = key
            pairs = zip(self._messages, messages, strict=False)
            self._messages = [own if own == true else _copy(true) for own, true in pairs]
        self._messages += map(_copy, messages[len(self._messages) :])
        if self._tools != tools:
            self._tools = copy.deepcopy(tools)
        keywords = {} if tools is None else {"tools": self._tools}
        turn = self._function(list(self._messages), **keywords)
        turn = turn.model_dump() if hasattr(turn, "model_dump") else turn  # the SDK's message
        if isinstance(turn, str):
            return Reply(key, turn)
        if isinstance(turn, dict) and tools is not None:
            return Reply(key, text_of(turn.get("content")), calls=tuple(calls_of(turn)))
        raise TypeError(f"the agent returned {type(turn).__name__}, not text")

    def _has_changed_an_end(self, messages: Sequence[Message]) -> bool:
        """Comparing all copies at every turn would take time that is quadratic in the turns."""
        count = len(self._messages)
        ends = (slice(min(_WATCHED, count)), slice(max(0, count - _WATCHED), count))
        return any(self._messages[end] != messages[end] for end in ends)

    def poll(self) -> list[Reply]:
        replies = self._replies
        self._replies = []
        return replies

    def release(self, key: int) -> None:
        """The copies are kept, since the next conversation may start with the same messages."""
        self._key = None


def _traceback(error: BaseException) -> str:
    """As Python would print it, without our own frames."""
    trace = traceback.TracebackException.from_exception(error)
    ours = (__file__, awaiting.__file__)
    trace.stack[:] = [frame for frame in trace.stack if frame.filename not in ours]
    return end_of("".join(trace.format()).rstrip(), LONGEST_TRACEBACK)
