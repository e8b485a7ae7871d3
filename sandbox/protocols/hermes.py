"""The call syntax of Qwen's and Hermes's chat templates: JSON between `<tool_call>` tags."""

from typing import NamedTuple

from openagent_jax.messages import ToolCall
from sandbox.core.protocol import MAX_CALLS
from sandbox.protocols import markup

_OPENING = "<tool_call>"


class ParsedTurn(NamedTuple):
    words: str
    calls: tuple[ToolCall, ...]
    exact: bool  # whether every call has the very form of the syntax


def read_calls(text: str) -> ParsedTurn:
    """Takes a model's raw turn apart. An unreadable call has no name, and its text as arguments."""
    words, *parts = markup.without_thoughts(text).split(_OPENING, MAX_CALLS + 1)
    calls = []
    exact = True
    for part in parts:
        turn = markup.read_turn(_OPENING + part)
        exact = exact and turn.exact
        if not turn.call:
            calls.append(ToolCall("", part))
            continue
        name = turn.call.get("name")
        calls.append(ToolCall(name if isinstance(name, str) else "", turn.call.get("arguments")))
    return ParsedTurn(text[: len(words)].strip(), tuple(calls), exact)
