"""The ways in which model families write tool calls, read as a server would read them.

The model's own chat template writes them, so only the reading is ours.
"""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from openagent_jax.messages import Message, ToolCall

Turn = tuple[str, tuple[ToolCall, ...]]  # the words, and the calls. An unreadable one has no name

_PYTHON_TAG = "<|python_tag|>"
_TOOL_CALLS = "[TOOL_CALLS]"
_LLAMA_CALL = re.compile(r'\{\s*(?:"type":\s*"function",\s*)?"(?:name|parameters)"\s*:')
_BETWEEN_CALLS = re.compile(r"[;\s]*")
_DECODER = json.JSONDecoder()


class CallSyntax(NamedTuple):
    name: str  # that of vLLM's parser for it
    marks: tuple[str, ...] = ()  # the control tokens that the assistant may write
    ends: tuple[str, ...] = ()  # control tokens that end its turn, besides the template's
    read: Callable[[str], Turn] | None = None  # None where the protocol reads the text itself


def _call(written: Any, key: str) -> ToolCall:
    """Arguments stay text, as a server gives them, so that the protocol checks them."""
    if not isinstance(written, dict) or not isinstance(written.get("name"), str):
        raise ValueError("not a call")
    arguments = written.get(key, written.get("arguments"))
    text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    call_id = written.get("id")
    return ToolCall(written["name"], text, call_id if isinstance(call_id, str) else "")


def _read_llama(text: str) -> Turn:
    """A turn that is `{"name": ..., "parameters": ...}`, or several with semicolons between."""
    words, tag, rest = text.partition(_PYTHON_TAG)
    if not tag:
        words = ""
        rest = text
    rest = rest.strip()
    # An answer may be JSON too, even with a name in it.
    has_arguments = '"parameters"' in rest or '"arguments"' in rest
    if not tag and not (_LLAMA_CALL.match(rest) and has_arguments):
        return text, ()
    calls: list[ToolCall] = []
    at = 0
    while at < len(rest) or not calls:
        try:
            written, end = _DECODER.raw_decode(rest, at)
            calls.append(_call(written, "parameters"))
        except (ValueError, RecursionError):
            calls.append(ToolCall("", rest[at:]))
            break
        gap = _BETWEEN_CALLS.match(rest, end)
        at = gap.end() if gap else end
    return words.strip(), tuple(calls)


def one_call_a_turn(messages: Sequence[Message]) -> tuple[list[Message], list[int]]:
    """Gives each call a turn of its own, before its reply, as Llama's template demands.

    Also gives, for each new turn, the number of the turn that it came from.
    """
    found: list[Message] = []
    origins: list[int] = []
    number = -1
    later: list[Message] = []  # turns for the last one's other calls
    for message in messages:
        if message["role"] == "assistant":
            number += 1
            turns = [message | {"tool_calls": [call]} for call in message.get("tool_calls") or ()]
            first, *later = turns or [message]
            found.append(first)
            origins.append(number)
            continue
        if message["role"] == "tool" and found[-1:] and found[-1]["role"] == "tool" and later:
            found.append(later.pop(0))
            origins.append(number)
        found.append(message)
    return found, origins


def _read_mistral(text: str) -> Turn:
    """`[TOOL_CALLS]` and a JSON list, or in later models `[TOOL_CALLS]name[ARGS]{...}` for each."""
    words, *parts = text.split(_TOOL_CALLS)
    calls = [call for part in parts for call in _mistral_calls(part.strip())]
    return words.strip() if calls else text, tuple(calls)


def _mistral_calls(part: str) -> list[ToolCall]:
    head, mark, arguments = part.partition("[ARGS]")
    if mark and not part.startswith("["):
        name, _, call_id = head.partition("[CALL_ID]")
        return [ToolCall(name.strip(), arguments, call_id.strip())]
    try:
        listed, _ = _DECODER.raw_decode(part)
        if isinstance(listed, list) and listed:
            return [_call(written, "arguments") for written in listed]
    except (ValueError, RecursionError):
        pass
    return [ToolCall("", part)]


HERMES = CallSyntax("hermes")
LLAMA = CallSyntax("llama3_json", (), ("<|eom_id|>",), _read_llama)
MISTRAL = CallSyntax("mistral", (_TOOL_CALLS, "[CALL_ID]", "[ARGS]"), (), _read_mistral)
SYNTAXES = (LLAMA, MISTRAL)
