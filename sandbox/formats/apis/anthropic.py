"""Anthropic's Messages, in which calls and replies are blocks of a message's content."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from openagent_jax.messages import ToolCall
from sandbox.core.tool import Spec
from sandbox.formats.apis.api import BROKE_OFF, Api, Choice, Entry, Json, Provider, without
from sandbox.formats.apis.contents import THOUGHT_TYPES, content_with_text, plain_content

_VARIABLES = ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE")
# The field of a block that is streamed in pieces, with the type of the delta that brings them.
_DELTAS = {"text": "text_delta", "thinking": "thinking_delta", "signature": "signature_delta"}
_STOP_KEYS = ("stop_reason", "stop_sequence", "stop_details")


class AnthropicMessages(Api):
    providers = (Provider("anthropic", _VARIABLES, "https://api.anthropic.com", repeated="/v1"),)
    route = re.compile(r"(^|/v1)/messages$")
    end_of_turn = re.compile(rb'("type":\s*"|event: ?)message_(delta|stop)')
    read_tokens = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")

    def history(self, request: Json) -> list[Entry]:
        entries = []
        if system := request.get("system"):
            entries.append(Entry({"role": "system", "content": plain_content(system)}, []))
        for item in request["messages"]:
            entries.extend(_entries(item))
        return entries

    def with_history(self, request: Json, entries: Sequence[Entry]) -> Json:
        messages: list[Json] = []
        follows_reply = False
        for entry in entries:
            for item in entry.items:
                # All replies to a turn's calls must stand in the one message that follows it.
                if follows_reply and item["role"] == "user":
                    blocks = [*_blocks(messages[-1]["content"]), *_blocks(item["content"])]
                    messages[-1] = {**messages[-1], "content": blocks}
                else:
                    messages.append(item)
            follows_reply = entry.role == "tool"
        return {**request, "messages": messages}

    def turn(self, response: Json) -> Entry:
        return _turn({"role": "assistant", "content": response["content"]})

    def reply(self, call: ToolCall, text: str, is_error: bool) -> Entry:
        block: Json = {"type": "tool_result", "tool_use_id": call.id, "content": text}
        if is_error:
            block["is_error"] = True
        return _reply(block)

    def answering(self, reply: Entry, call: ToolCall) -> Entry:
        (block,) = reply.items[0]["content"]
        return _reply({**block, "tool_use_id": call.id})

    def without_thoughts(self, turn: Entry) -> Entry:
        items = []
        for item in turn.items:
            blocks = _blocks(item["content"])
            kept = [block for block in blocks if block.get("type") not in THOUGHT_TYPES]
            items.append(item if kept == blocks else {**item, "content": kept})
        return turn._replace(items=items)

    def with_text(self, entry: Entry, text: str) -> Entry:
        (item,) = entry.items
        if entry.role == "tool":
            (block,) = item["content"]
            return _reply({**block, "content": content_with_text(block.get("content"), text)})
        return _said({**item, "content": content_with_text(item["content"], text)})

    def with_calls(self, response: Json, calls: Iterable[ToolCall | None]) -> Json:
        replacements = iter(calls)
        blocks = []
        for block in response["content"]:
            if block["type"] != "tool_use":
                blocks.append(block)
            elif call := next(replacements):
                blocks.append({**block, "name": call.name, "input": call.arguments})
        return {**response, "content": blocks}

    def saying(self, response: Json, text: str) -> Json:
        return {**response, "content": _blocks(text), "stop_reason": "end_turn"}

    def tool_entry(self, spec: Spec, like: Json) -> Json:
        # A request may have only four cache marks, and examples must fit the schema.
        kept = without(like, "cache_control", "input_examples")
        named = {"name": spec["name"], "description": spec["description"]}
        return {**kept, **named, "input_schema": spec["parameters"]}

    def as_added(self, entry: Json) -> Json:
        # Strict tools share limits on their number, their parameters and their grammar's size.
        return without(entry, "strict")

    def choice(self, request: Json) -> Choice:
        given = request.get("tool_choice") or {}
        return Choice(given.get("type") in ("any", "tool"), forced=given.get("name"))

    def with_choice(self, request: Json, choice: Choice) -> Json:
        rule = {"type": "tool", "name": choice.forced} if choice.forced else {"type": "auto"}
        return {**request, "tool_choice": without(request["tool_choice"], "name") | rule}

    def is_cut_off(self, response: Json) -> bool:
        return response.get("stop_reason") == "max_tokens"

    def assemble(self, events: Sequence[Json], is_closed: bool = False) -> Json:
        response: Json = {}
        blocks: dict[int, Json] = {}
        inputs: dict[int, list[str]] = {}
        for event in events:
            kind = event.get("type")
            if kind == "error":
                raise ValueError(json.dumps(event["error"]))
            if kind == "message_start":
                response = dict(event["message"])
            elif kind == "content_block_start":
                blocks[event["index"]] = dict(event["content_block"])
            elif kind == "content_block_delta":
                index = event["index"]
                _add_delta(blocks[index], event["delta"], inputs.setdefault(index, []))
            elif kind == "message_delta":
                counts = {k: n for k, n in (event.get("usage") or {}).items() if n is not None}
                response.update(event["delta"])
                response["usage"] = {**(response.get("usage") or {}), **counts}
        if not response.get("stop_reason"):
            if not (is_closed and blocks):
                raise ValueError(BROKE_OFF)
            has_calls = any(block["type"] == "tool_use" for block in blocks.values())
            response["stop_reason"] = "tool_use" if has_calls else "end_turn"
        for index, pieces in inputs.items():
            if any(pieces) and not self.is_cut_off(response):
                blocks[index]["input"] = json.loads("".join(pieces))
        return {**response, "content": list(blocks.values())}

    def events(self, response: Json) -> Iterator[Json | str]:
        opening: Json = {**response, "content": [], "stop_reason": None}
        yield {"type": "message_start", "message": opening}
        for index, block in enumerate(response["content"]):
            empty, deltas = _in_pieces(block)
            yield {"type": "content_block_start", "index": index, "content_block": empty}
            for delta in deltas:
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        stop = {key: response[key] for key in _STOP_KEYS if key in response}
        yield {"type": "message_delta", "delta": stop, "usage": response.get("usage", {})}
        yield {"type": "message_stop"}


def _blocks(content: Any) -> list[Json]:
    return content if isinstance(content, list) else [{"type": "text", "text": content}]


def _entries(item: Json) -> Iterator[Entry]:
    if item["role"] == "assistant":
        yield _turn(item)
        return
    others: list[Json] = []
    replies: list[Json] = []
    for block in _blocks(item["content"]):
        (replies if block.get("type") == "tool_result" else others).append(block)
    yield from map(_reply, replies)
    if not replies:
        yield _said(item)
    elif others:
        yield _said({**item, "content": others})


def _said(item: Json) -> Entry:
    return Entry({**item, "content": plain_content(item["content"])}, [item])


def _reply(block: Json) -> Entry:
    content = plain_content(block.get("content"))
    message = {"role": "tool", "tool_call_id": block.get("tool_use_id"), "content": content}
    if isinstance(block.get("is_error"), bool):
        message["is_error"] = block["is_error"]
    return Entry(message, [{"role": "user", "content": [block]}])


def _turn(item: Json) -> Entry:
    blocks = _blocks(item["content"])
    texts = [block for block in blocks if block.get("type") == "text"]
    uses = [block for block in blocks if block.get("type") == "tool_use"]
    message = {**item, "content": plain_content(texts)}
    if uses:
        calls = (ToolCall(use["name"], use["input"], use.get("id", "")) for use in uses)
        message["tool_calls"] = [call.to_json() for call in calls]
    return Entry(message, [item])


def _add_delta(block: Json, delta: Json, input_pieces: list[str]) -> None:
    if "partial_json" in delta:
        input_pieces.append(delta["partial_json"])
    elif "citation" in delta:
        block["citations"] = [*(block.get("citations") or ()), delta["citation"]]
    else:
        for key, piece in delta.items():
            if key != "type" and isinstance(piece, str):
                block[key] = (block.get(key) or "") + piece


def _in_pieces(block: Json) -> tuple[Json, list[Json]]:
    """A block as a stream opens it, and the deltas that fill it."""
    empty = dict(block)
    deltas = []
    if "input" in block:
        empty["input"] = {}
        deltas.append({"type": "input_json_delta", "partial_json": json.dumps(block["input"])})
    for key, kind in _DELTAS.items():
        if key in block:
            empty[key] = ""
            deltas.append({"type": kind, key: block[key]})
    return empty, deltas


ANTHROPIC = AnthropicMessages()
