"""LangChain's messages in OpenAI's chat format."""

from typing import Any

from openagent_jax.messages import Message
from sandbox.formats.apis.contents import plain_content

_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool"}
_CALL_BLOCKS = ("tool_use", "tool_call", "function_call")  # they repeat `tool_calls`


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    """A message's fields, whether `dumpd`, `messages_to_dict` or `model_dump` wrote it."""
    return entry.get("kwargs") or entry.get("data") or entry


def _kind(entry: dict[str, Any]) -> str:
    name = entry["id"][-1] if "lc" in entry else entry.get("type")  # a class's name, or a type
    return str(name).removesuffix("Chunk").removesuffix("Message").lower()


def is_langchain_message(entry: dict[str, Any]) -> bool:
    if "role" in entry:  # Langfuse gives each a role
        return "additional_kwargs" in entry or "invalid_tool_calls" in entry
    return _kind(entry) in _ROLES


def from_langchain(entry: dict[str, Any]) -> Message:
    fields = _fields(entry)
    role = entry.get("role") or _ROLES[_kind(entry)]
    content = fields.get("content")
    if role == "assistant" and isinstance(content, list):
        said = (p for p in content if isinstance(p, str) or p.get("type") not in _CALL_BLOCKS)
        content = plain_content(list(said))
    message = Message(role=role, content=content)
    if role == "assistant":
        as_sent = fields.get("additional_kwargs") or {}
        calls = [*(fields.get("tool_calls") or ()), *(fields.get("invalid_tool_calls") or ())]
        message["tool_calls"] = calls or as_sent.get("tool_calls")
        message["function_call"] = as_sent.get("function_call")
    if role == "tool":
        message["tool_call_id"] = fields.get("tool_call_id")
    if fields.get("status") == "error":
        message["status"] = "error"
    return message
