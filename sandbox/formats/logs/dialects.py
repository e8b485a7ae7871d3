"""A history, a response or a list of tools, from any API's form into OpenAI's chat format.

Each is told by its own shape, since a gateway may log one API's request with another's response.
"""

import json
from collections.abc import Iterator
from typing import Any

from openagent_jax.excerpts import start_of
from openagent_jax.messages import Message
from sandbox.core.conversation import Exchange
from sandbox.formats.apis import ANTHROPIC, CHAT, RESPONSES
from sandbox.formats.apis.api import Json, is_function, name_of, without
from sandbox.formats.failures import has_failed
from sandbox.formats.logs.envelopes import decoded
from sandbox.formats.logs.langchain import from_langchain, is_langchain_message

HOSTED_CALLS = "rows are read without the steps that the provider ran, such as a search"
_ANTHROPIC_CALLS = ("server_tool_use", "mcp_tool_use")  # that Anthropic's server answers
_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "redacted_thinking", *_ANTHROPIC_CALLS)
_READ_ITEMS = (None, "message", "function_call", "function_call_output")
_LOADING_TOOLS = ("tool_search_output", "additional_tools")


def _type_of(value: Any) -> Any:
    return value.get("type") if isinstance(value, dict) else None


def _block_types(items: list[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item.get("content"), list):
            yield from map(_type_of, item["content"])


def is_responses(items: list[Any]) -> bool:
    """Whether these are items of OpenAI's Responses. A chat message may have a `type` too."""
    if any(item.get("tool_calls") or item.get("function_call") for item in items):
        return False
    typed = (item for item in items if "type" in item and not is_langchain_message(item))
    return any(item["type"] == "message" or "content" not in item for item in typed)


def chat_messages(items: list[Any]) -> list[Message]:
    items = [item for item in items if not _is_definition(item)]
    items = [from_langchain(item) if is_langchain_message(item) else item for item in items]
    if any(kind in _ANTHROPIC_BLOCKS for kind in _block_types(items)):
        return [entry.message for entry in ANTHROPIC.history({"messages": items})]
    if is_responses(items):
        read = list(filter(_is_read, items))
        return [entry.message for entry in RESPONSES.history({"input": read})]
    return items


def _is_read(item: Json) -> bool:
    """Thoughts, and what the provider runs itself, can be left out. Other items cannot."""
    kind = item.get("type")
    if kind in _READ_ITEMS:
        return True
    is_unseen = kind == "item_reference" and not item["id"].startswith("rs_")  # a thought's id
    if is_unseen or (item.get("call_id") and not kind.startswith("tool_search")):
        raise ValueError(
            f"it has a {start_of(repr(kind), 40)}; only text and calls to functions can be read"
        )
    return False


def has_hosted_calls(items: list[Any]) -> bool:
    """Whether it has steps that the provider ran itself, which a chat message cannot hold."""
    if is_responses(items):
        return any(item.get("type") not in (*_READ_ITEMS, "reasoning") for item in items)
    return any(kind in _ANTHROPIC_CALLS for kind in _block_types(items))


def response_items(logged: Any) -> list[Any] | None:
    """What a response adds to the history: nothing for an error, and None for an unknown shape."""
    response = decoded(logged)
    if not response:
        return []
    if isinstance(response, str):
        return [{"role": "assistant", "content": response}]
    if isinstance(response, list):
        return _listed_items(response)
    if not isinstance(response, dict):
        return None
    if response.get("choices"):
        return [CHAT.turn(response).message]
    for key in ("output", "messages"):
        if isinstance(response.get(key), list):
            return response_items(response[key])
    if _type_of(response) == "message" or response.keys() == {"content"}:
        return [{"role": "assistant", "content": response["content"]}]
    if "role" in response or "call_id" in response or is_langchain_message(response):
        return [{key: value for key, value in response.items() if value is not None}]
    if has_failed(Exchange("", {}, json.dumps(response))):
        return []
    # Text that only happens to be JSON is the model's own answer.
    return [{"role": "assistant", "content": logged}] if isinstance(logged, str) else None


def chained_id(logged: Any) -> str | None:
    """The id by which a later request may go on from a response of OpenAI's Responses."""
    response = decoded(logged)
    if isinstance(response, list):
        response = response[-1].get("response")  # the last event of its stream
    return response.get("id") if isinstance(response, dict) and "output" in response else None


def _listed_items(response: list[Any]) -> list[Any] | None:
    """A list holds a stream's events, choices, one message's blocks, or the items themselves."""
    first = response[0]
    kind = str(_type_of(first))
    if not isinstance(first, dict):
        return None
    if kind == "message_start":
        return response_items(ANTHROPIC.assemble(response))
    if kind.startswith("response."):
        return response_items(RESPONSES.assemble(response))
    if "choices" in first:
        return response_items(CHAT.assemble(response))
    if "message" in first:
        return response_items({"choices": response})
    if kind in ("text", "thinking", *_ANTHROPIC_BLOCKS):
        return [{"role": "assistant", "content": response}]
    return response if first.keys() & {"role", "type", "from"} else None


def functions_of(tools: Any, items: list[Any]) -> Any:
    """A request's functions, and those that its history defines or that a tool search found."""
    tools = decoded(tools)
    loaded = [item["content"] for item in items if _is_definition(item)]
    loaded += [tool for item in items if _type_of(item) in _LOADING_TOOLS for tool in item["tools"]]
    if not loaded and not isinstance(tools, list):
        return tools
    listed = list(_functions(tools or []))
    names = set(map(name_of, listed))
    found = {name_of(tool): tool for tool in _functions(loaded)}
    return listed + [tool for name, tool in found.items() if name not in names]


def _functions(tools: list[Any]) -> Iterator[Any]:
    for tool in tools:
        if _type_of(tool) == "namespace":
            yield from _functions(tool["tools"])
        elif not isinstance(tool, dict):
            raise ValueError("a tool has no name")
        elif is_function(tool):
            yield without(tool, "defer_loading")


def _is_definition(item: Json) -> bool:
    """Langfuse's handler for LangChain logs each listed tool as a message."""
    content = item.get("content")
    if item.get("role") != "tool" or "tool_call_id" in item or not isinstance(content, dict):
        return False
    return _type_of(content) == "function" or "input_schema" in content
