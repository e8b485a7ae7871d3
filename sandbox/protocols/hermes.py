"""The call syntax of Qwen's and Hermes's chat templates: JSON between `<tool_call>` tags.

SmolLM2 puts a list of calls between one pair of them.
"""

from typing import Any, NamedTuple

from openagent_jax.messages import ToolCall
from sandbox.core.arguments import read_objects
from sandbox.core.protocol import MAX_CALLS
from sandbox.protocols import markup

_OPENING = "<tool_call>"
_CLOSING = "</tool_call>"


class ParsedTurn(NamedTuple):
    words: str
    calls: tuple[ToolCall, ...]
    exact: bool  # whether every call has the very form of the syntax


def _call(written: dict[str, Any]) -> ToolCall:
    name = written.get("name")
    return ToolCall(name if isinstance(name, str) else "", written.get("arguments"))


def read_calls(text: str) -> ParsedTurn:
    """Takes a model's raw turn apart. An unreadable call has no name, and its text as arguments."""
    words, *parts = markup.without_thoughts(text).split(_OPENING, MAX_CALLS + 1)
    calls: list[ToolCall] = []
    exact = True
    for part in parts:
        body, closing, rest = part.partition(_CLOSING)
        if (listed := read_objects(body)) is not None:
            calls += map(_call, listed)
            exact = exact and bool(closing) and not rest.strip()
            continue
        turn = markup.read_turn(_OPENING + part)
        exact = exact and turn.exact
        calls.append(_call(turn.call) if turn.call else ToolCall("", part))
    return ParsedTurn(text[: len(words)].strip(), tuple(calls), exact)
