"""OpenAI's Chat Completions, whose messages are also our own."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from openagent_jax.messages import ToolCall
from sandbox.core.arguments import read_arguments
from sandbox.core.tool import Spec
from sandbox.formats.apis.api import BROKE_OFF, Entry, Json, without
from sandbox.formats.apis.contents import content_with_text, plain_content
from sandbox.formats.apis.events import END
from sandbox.formats.apis.openai import OpenAiApi

_SENT_WHOLE = ("role", "id", "type")  # in a stream; other texts come in pieces
_THOUGHT_KEYS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks")


class ChatCompletions(OpenAiApi):
    route = re.compile(r"/chat/completions$")
    end_of_turn = re.compile(rb'"finish_reason":\s*"\w|data: ?\[DONE\]')
    read_tokens = ("prompt_tokens",)
    written_tokens = ("completion_tokens",)

    def asking_for_usage(self, request: Json) -> Json | None:
        options = request.get("stream_options") or {}
        if not request.get("stream") or options.get("include_usage"):
            return None
        return {**request, "stream_options": {**options, "include_usage": True}}

    def history(self, request: Json) -> list[Entry]:
        return list(map(_entry, request["messages"]))

    def with_history(self, request: Json, entries: Sequence[Entry]) -> Json:
        return {**request, "messages": [item for entry in entries for item in entry.items]}

    def turn(self, response: Json) -> Entry:
        message = response["choices"][0]["message"]
        # Servers fill a response with empty fields that some then refuse in a request.
        filled = {key: value for key, value in message.items() if value not in (None, [])}
        return _entry({"role": "assistant", "content": None, **filled})

    def reply(self, call: ToolCall, text: str, is_error: bool) -> Entry:
        return _entry({"role": "tool", "tool_call_id": call.id, "content": text})

    def answering(self, reply: Entry, call: ToolCall) -> Entry:
        (item,) = reply.items
        named = {"name": call.name} if "name" in item else {}
        return _entry({**item, **named, "tool_call_id": call.id})

    def without_thoughts(self, turn: Entry) -> Entry:
        return turn._replace(items=[without(item, *_THOUGHT_KEYS) for item in turn.items])

    def with_text(self, entry: Entry, text: str) -> Entry:
        (item,) = entry.items
        return _entry({**item, "content": content_with_text(item.get("content"), text)})

    def with_calls(self, response: Json, calls: Iterable[ToolCall | None]) -> Json:
        choice = response["choices"][0]
        replacements = iter(calls)
        listed = []
        for written in choice["message"]["tool_calls"]:
            if "function" not in written:
                listed.append(written)
            elif call := next(replacements):
                function = {**written["function"], **call.to_json()["function"]}
                listed.append({**written, "function": function})
        message = {**choice["message"], "tool_calls": listed}
        return {**response, "choices": [{**choice, "message": message}]}

    def saying(self, response: Json, text: str) -> Json:
        message = {"role": "assistant", "content": text}
        return {**response, "choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}

    def tool_entry(self, spec: Spec, like: Json) -> Json:
        return {"type": "function", "function": {**like.get("function", {}), **spec}}

    def naming(self, name: str) -> Json:
        return {"type": "function", "function": {"name": name}}

    def is_cut_off(self, response: Json) -> bool:
        return response["choices"][0].get("finish_reason") == "length"

    def assemble(self, events: Sequence[Json], is_closed: bool = False) -> Json:
        response: Json = {}
        message: Json = {"role": "assistant", "content": None}
        calls: list[Json] = []
        finish = None
        for event in events:
            if event.get("error"):
                raise ValueError(json.dumps(event["error"]))
            response.update({key: value for key, value in event.items() if value})
            for choice in event.get("choices") or ():
                delta = dict(choice.get("delta") or {})
                for piece in delta.pop("tool_calls", None) or ():
                    _add_piece(_call_for(piece, calls), piece)
                _add_piece(message, delta)
                finish = choice.get("finish_reason") or finish
        if finish is None:
            is_whole = all(map(_is_whole, calls)) if calls else message["content"]
            if not (is_closed and is_whole):
                raise ValueError(BROKE_OFF)
            finish = "tool_calls" if calls else "stop"
        for call in calls:
            call.pop("index", None)
        if calls:
            message["tool_calls"] = calls
        choices = [{"index": 0, "message": message, "finish_reason": finish}]
        return {**response, "object": "chat.completion", "choices": choices}

    def events(self, response: Json) -> Iterator[Json | str]:
        choice = response["choices"][0]
        delta = dict(choice["message"])
        if calls := delta.get("tool_calls"):
            delta["tool_calls"] = [{**call, "index": at} for at, call in enumerate(calls)]
        chunk = {**response, "object": "chat.completion.chunk"}
        opening = {"index": 0, "delta": delta, "finish_reason": None}
        closing = {"index": 0, "delta": {}, "finish_reason": choice.get("finish_reason")}
        yield {**chunk, "choices": [opening], "usage": None}
        yield {**chunk, "choices": [closing]}
        yield END

    def obstacle(self, request: Json) -> str | None:
        if request.get("functions"):
            return "it lists its tools under the older `functions`; list them under `tools`"
        if request.get("n") not in (None, 1):
            return "it asks for several choices at once; leave `n` out"
        return None


def _entry(item: Json) -> Entry:
    message = {**item, "content": plain_content(item.get("content")) or item.get("refusal")}
    calls = message.pop("tool_calls", None) or ()
    functions = [call for call in calls if "function" in call]
    if functions:
        message["tool_calls"] = functions
    return Entry(message, [item], has_other_calls=len(functions) < len(calls))


def _call_for(piece: Json, calls: list[Json]) -> Json:
    """The call that a streamed piece belongs to."""
    index = piece.get("index")
    fitting = [call for call in calls if index is None or call.get("index") == index]
    if fitting and not _starts_another(piece, fitting[-1]):
        return fitting[-1]
    calls.append({})
    return calls[-1]


def _starts_another(piece: Json, call: Json) -> bool:
    """Some servers give all calls one index, or none; others give each piece an id of its own."""
    name = (piece.get("function") or {}).get("name")
    known = call.get("function", {})
    has_same_id = piece.get("id") in (None, "", call.get("id"))
    if not (name and known.get("name")) or (has_same_id and piece.get("index") is not None):
        return False
    return name != known["name"] or read_arguments(known.get("arguments")) is not None


def _is_whole(call: Json) -> bool:
    return read_arguments(call.get("function", {}).get("arguments") or {}) is not None


def _add_piece(whole: Json, piece: Json) -> None:
    for key, value in piece.items():
        known: Any = whole.get(key)
        if isinstance(value, dict):
            whole[key] = known or {}
            _add_piece(whole[key], value)
        elif key == "name" and value == known:  # some servers repeat it in every piece
            continue
        elif isinstance(value, str | list) and known and key not in _SENT_WHOLE:
            whole[key] = known + value
        elif value is not None and not known:
            whole[key] = value


CHAT = ChatCompletions()
