"""Messages in OpenAI's chat format, and calls as a native chat template writes them."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from openagent_jax.excerpts import start_of

Message = dict[str, Any]  # role and content; also tool_calls, or tool_call_id
MAX_NESTING = 32
MAX_WEIGHT = 1_000_000


class ToolCall(NamedTuple):
    name: str
    arguments: Any  # an object, or text that should hold one
    id: str = ""
    extra: Mapping[str, Any] | None = None  # a server's own fields, which it wants back

    def to_json(self) -> dict[str, Any]:
        function = {"name": self.name, "arguments": json.dumps(self.arguments, ensure_ascii=False)}
        return {"id": self.id, "type": "function", "function": function, **(self.extra or {})}


def is_shallow(value: Any, limit: int = MAX_NESTING) -> bool:
    level = [value]
    for _ in range(limit + 1):
        nested = [item for item in level if isinstance(item, dict | list)]
        if not nested:
            return True
        level = [x for item in nested for x in (item.values() if isinstance(item, dict) else item)]
    return False


def text_of(content: Any) -> str:
    """The text of a content that is text, null or a list of parts. Others raise `ValueError`."""
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list):
        raise ValueError(f"a content is {type(content).__name__}, not text")
    texts = []
    for part in content:
        kind = part.get("type", "text") if isinstance(part, dict) else "text"
        text = part.get("text", part.get("refusal")) if isinstance(part, dict) else part
        if kind not in ("thinking", "reasoning"):
            if not isinstance(text, str):
                raise ValueError(f"a content has a part of type {kind!r}; only text can be read")
            texts.append(text)
    return "".join(texts)


def weight_of(message: Mapping[str, Any]) -> float:
    """How much a message counts in the loss. Raises `ValueError` for a weight that is none."""
    weight = message.get("weight")
    if weight is None:
        return 1.0
    if not isinstance(weight, int | float) or not 0 <= weight <= MAX_WEIGHT:
        raise ValueError(
            f"a `weight` is {start_of(repr(weight), 40)}, not a number from 0 to {MAX_WEIGHT:,}"
        )
    return float(weight)


def _arguments_of(function: Mapping[str, Any]) -> Any:
    """A call's arguments, under any of the keys that frameworks use. They are never just lost."""
    for key in ("arguments", "args", "parameters", "input"):
        if key in function:
            return function[key]
    for key, value in function.items():
        if isinstance(value, dict) and key != "extra_content":
            raise ValueError(
                f"a tool call has {start_of(repr(key), 40)} where `arguments` should be"
            )
    return None


def calls_of(message: Message) -> list[ToolCall]:
    """A message's calls, also in the older `function_call`. A nameless one raises `ValueError`."""
    listed = message.get("tool_calls") or message.get("function_call") or []
    calls = []
    for call in listed if isinstance(listed, list) else [listed]:
        function = call.get("function", call) if isinstance(call, dict) else None
        if not isinstance(function, dict) or not isinstance(function.get("name"), str):
            raise ValueError("a tool call has no name")
        arguments = _arguments_of(function)
        given = {} if arguments in (None, "") else arguments
        calls.append(ToolCall(function["name"], given, str(call.get("id") or "")))
    return calls


def as_written(message: Message) -> str:
    """An assistant's turn in the form that Qwen's and Hermes's templates give it."""
    calls = (
        json.dumps({"name": call.name, "arguments": json.loads(call.arguments)}, ensure_ascii=False)
        for call in calls_of(message)
    )
    parts = [message["content"], *(f"<tool_call>\n{call}\n</tool_call>" for call in calls)]
    return "\n".join(filter(None, parts))
