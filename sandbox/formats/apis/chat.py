"""OpenAI's Chat Completions, whose messages are also our own."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from openagent_jax.messages import ToolCall
from sandbox.core.tool import Spec
from sandbox.formats.apis.api import Api, Entry, Json, content_with_text, count, plain_content
from sandbox.formats.apis.events import END

_SENT_WHOLE = ("role", "id", "type", "name")  # in a stream; other texts come in pieces


class ChatCompletions(Api):
    path = "/chat/completions"
    end_of_turn = re.compile(rb'"finish_reason":\s*"\w')

    def history(self, request: Json) -> list[Entry]:
        return list(map(_entry, request["messages"]))

    def with_history(self, request: Json, entries: Sequence[Entry]) -> Json:
        return {**request, "messages": [item for entry in entries for item in entry.items]}

    def turn(self, response: Json) -> Entry:
        message = response["choices"][0]["message"]
        # Servers fill a response with empty fields that some then refuse in a request.
        filled = {key: value for key, value in message.items() if value not in (None, [])}
        return _entry({"role": "assistant", "content": None, **filled})

    def reply(self, call_id: str, text: str, is_error: bool) -> Entry:
        return _entry({"role": "tool", "tool_call_id": call_id, "content": text})

    def with_text(self, entry: Entry, text: str) -> Entry:
        (item,) = entry.items
        return _entry({**item, "content": content_with_text(item.get("content"), text)})

    def with_calls(self, response: Json, calls: Sequence[ToolCall | None]) -> Json:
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

    def usage(self, response: Json) -> tuple[int, int]:
        usage = response.get("usage")
        return count(usage, "prompt_tokens"), count(usage, "completion_tokens")

    def is_cut_off(self, response: Json) -> bool:
        return response["choices"][0].get("finish_reason") == "length"

    def assemble(self, events: Sequence[Json]) -> Json:
        response: Json = {}
        message: Json = {"role": "assistant", "content": None}
        calls: list[Json] = []
        finish = None
        for event in events:
            if event.get("error"):
                raise ValueError(json.dumps(event["error"]))
            response.update({key: value for key, value in event.items() if value is not None})
            for choice in event.get("choices") or ():
                delta = dict(choice.get("delta") or {})
                for piece in delta.pop("tool_calls", None) or ():
                    _add_piece(_call_for(piece, calls), piece)
                _add_piece(message, delta)
                finish = choice.get("finish_reason") or finish
        if finish is None:
            raise ValueError("the stream ended before the turn did")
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
        closing = {"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}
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
    """The call that a streamed piece belongs to. Gemini's pieces have no `index`, and are whole."""
    same_index = [call for call in calls if call.get("index") == piece.get("index")]
    if same_index:
        latest = same_index[-1]
        has_other_id = piece.get("id") and piece["id"] != latest.get("id")
        is_whole = "index" not in piece and piece.get("function", {}).get("name")
        if not (has_other_id or is_whole):
            return latest
    calls.append({})
    return calls[-1]


def _add_piece(whole: Json, piece: Json) -> None:
    for key, value in piece.items():
        known: Any = whole.get(key)
        if isinstance(value, dict):
            whole[key] = known or {}
            _add_piece(whole[key], value)
        elif isinstance(value, str | list) and known and key not in _SENT_WHOLE:
            whole[key] = known + value
        elif value is not None and not known:
            whole[key] = value
