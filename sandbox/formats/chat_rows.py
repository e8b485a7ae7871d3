"""A row in OpenAI's chat format or ShareGPT's as a conversation, and a conversation as a row.

Whatever is wrong with a row is raised as a `ValueError`.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from openagent_jax.excerpts import start_of
from openagent_jax.messages import Message, calls_of, text_of, weight_of
from sandbox.core import schemas
from sandbox.core.arguments import read_arguments
from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.protocol import Protocol
from sandbox.core.tool import Spec
from sandbox.formats.apis.api import without
from sandbox.formats.rows import parse
from sandbox.protocols import NATIVE, protocol_for, tags

# Each role that a log may give a message, and ours for it.
_ROLES = {
    "human": "user",
    "gpt": "assistant",
    "model": "assistant",
    "developer": "system",
    "function_call": "call",
    "observation": "tool",
    "function": "tool",
    "function_response": "tool",
    "system": "system",
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
}
_READ = ("role", "content", "from", "value", "tool_calls", "function_call", "tool_call_id")
# Other formats keep a turn under these. Handed on as unknown keys, it would be lost.
_OTHER_CALL_KEYS = ("toolCalls", "toolInvocations", "functionCall", "tool_call")
_OTHER_CONTENT_KEYS = ("parts", "text", "message")
_PART_KEYS = {"type", "text", "cache_control", "annotations"}
_ROW_KEYS = ("messages", "conversations", "tools", "functions", "system", "perturbation")


def _listed(value: Any, what: str) -> list[Any]:
    """A list, which may be written out as a string."""
    if isinstance(value, str):
        try:
            value = parse(value) if value.strip() else None
        except ValueError as error:
            raise ValueError(f"{what}: {error}") from None
    if not isinstance(value, list | dict | None):
        raise ValueError(f"{what} must be a list")
    return [value] if isinstance(value, dict) else value or []


def read_specs(value: Any) -> tuple[Spec, ...]:
    specs: dict[str, Spec] = {}
    for spec in map(schemas.read_spec, _listed(value, "`tools`")):
        if specs.setdefault(spec["name"], spec) != spec:
            raise ValueError(f"two different tools are called {spec['name']}")
    return tuple(specs.values())


def tools_in_prompt(system: str) -> tuple[Spec, ...]:
    """Those that a system prompt of the tag protocol lists. Any other lists none."""
    _, _, listing = system.partition(tags.INTRODUCTION)
    try:
        return read_specs(listing.partition("\n")[0])
    except ValueError:
        return ()


def _message(entry: Any) -> Message:
    """In OpenAI's form, with its role made regular, and what else it has under `extra`."""
    given = entry.get("role", entry.get("from")) if isinstance(entry, dict) else None
    if (role := _ROLES.get(str(given).strip().lower())) is None:
        raise ValueError(
            f"a message has the role {start_of(repr(given), 40)}; we know {', '.join(_ROLES)}"
        )
    content = entry.get("content", entry.get("value"))
    for key in _OTHER_CALL_KEYS if content else (*_OTHER_CALL_KEYS, *_OTHER_CONTENT_KEYS):
        if entry.get(key):
            raise ValueError(f"a message has `{key}`, where we read `content` and `tool_calls`")
    extra = without(entry, *_READ)
    if given == "developer":
        extra["role"] = given
    if role in ("assistant", "call"):
        weight_of(entry)
    if role == "call":
        entry = {"tool_calls": _listed(content, "a function_call")}
        role = "assistant"
        content = ""
    elif role == "tool" and not _is_parts(content):
        content = json.dumps(content, ensure_ascii=False)
    return {**entry, "role": role, "content": text_of(content), "extra": extra}


def _is_parts(content: Any) -> bool:
    """Whether a content is text, whole or in parts. Else it is a reply that was logged as JSON."""
    if isinstance(content, list) and content:
        return all(
            isinstance(part, dict) and part.get("type") == "text" and part.keys() <= _PART_KEYS
            for part in content
        )
    return content is None or isinstance(content, str)


def _exchanges(message: Message, replies: list[Message], last: bool) -> Iterator[Exchange]:
    calls = calls_of(message)
    if len(replies) == 1 < len(calls) and "value" in replies[0]:  # ShareGPT has one reply for all
        parts = _listed(replies[0]["content"], "the observation of several calls")
        texts = (p if isinstance(p, str) else json.dumps(p, ensure_ascii=False) for p in parts)
        replies = [{**replies[0], "content": text} for text in texts]
    if len(replies) != len(calls) and (replies or not last):
        raise ValueError(f"{len(calls)} calls in one turn have {len(replies)} replies")
    # Ids can repeat, so they only ever order the replies within one turn.
    by_id = {str(reply.get("tool_call_id")): reply for reply in replies}
    if len(by_id) == len(calls) and by_id.keys() == {call.id for call in calls}:
        replies = [by_id[call.id] for call in calls]
    for at, call in enumerate(calls):
        if (arguments := read_arguments(call.arguments)) is None:
            raise ValueError(f"the arguments of a call to {call.name} are not a JSON object")
        found = Exchange(call.name, arguments, None, joins=at > 0, id=call.id)
        if replies:
            found = replace(found, reply=replies[at]["content"], reply_extra=replies[at]["extra"])
        yield found if at else replace(found, text=message["content"], extra=message["extra"])


def _turns(messages: list[Message]) -> Iterator[Turn]:
    at = 0
    while at < len(messages):
        message = messages[at]
        at += 1
        first_reply = at
        if message["role"] == "tool":
            raise ValueError("a tool's reply follows no call")
        if message["role"] != "assistant" or not calls_of(message):
            yield Said(message["role"], message["content"], message["extra"])
            continue
        while at < len(messages) and messages[at]["role"] == "tool":
            at += 1
        yield from _exchanges(message, messages[first_reply:at], at == len(messages))


def lists_tools(row: Any) -> bool:
    return isinstance(row, dict) and any(row.get(key) is not None for key in ("tools", "functions"))


def read_conversation(row: Any) -> Conversation:
    row = {"messages": row} if isinstance(row, list) else row
    listed = row.get("messages") or row.get("conversations") if isinstance(row, dict) else None
    if not listed:
        raise ValueError("it has no `messages` (OpenAI's format) or `conversations` (ShareGPT's)")
    messages = list(map(_message, _listed(listed, "`messages`")))
    system: Message = {"content": text_of(row.get("system")), "extra": {}}
    if messages and messages[0]["role"] == "system" and not system["content"]:
        system = messages.pop(0)
    tools = read_specs(row.get("tools") or row.get("functions"))
    perturbation = row.get("perturbation")
    return Conversation(
        tools=tools or tools_in_prompt(text_of(system["content"])),
        turns=tuple(_turns(messages)),
        perturbation=perturbation if isinstance(perturbation, str) else None,
        system=text_of(system["content"]),
        reads=frozenset(),
        extra=without(row, *_ROW_KEYS),
        system_extra=dict(system["extra"]),
    )


def write_conversation(conversation: Conversation, protocol: Protocol = NATIVE) -> dict[str, Any]:
    """One row of OpenAI's chat format, which has its `tools` in any protocol."""
    return {
        "messages": protocol_for(conversation, protocol).messages(conversation),
        "tools": NATIVE.offered(conversation.tools),
        **conversation.extra,
        "perturbation": conversation.perturbation,
    }


def training_row(conversation: Conversation, protocol: Protocol = NATIVE) -> dict[str, Any]:
    """The row without `tools` if its prompt lists them, since a chat template would do so again."""
    row = write_conversation(conversation, protocol)
    prompts = (each["content"] for each in row["messages"][:1] if each["role"] == "system")
    return without(row, "tools") if any(map(tools_in_prompt, prompts)) else row
