"""OpenAI's Responses, in which a turn is a run of items: thoughts, messages and calls."""

import itertools
import json
import re
from collections.abc import Iterator, Sequence

from openagent_jax.messages import Message, ToolCall
from sandbox.core.tool import Spec
from sandbox.formats.apis.api import Api, Entry, Json, content_with_text, count, plain_content

_ENDS = ("response.completed", "response.incomplete")


class Responses(Api):
    path = "/responses"
    end_of_turn = re.compile(rb'"type":\s*"response\.(completed|incomplete)"')

    def history(self, request: Json) -> list[Entry]:
        entries = []
        if system := request.get("instructions"):
            entries.append(Entry({"role": "system", "content": system}, []))
        for is_assistants, items in itertools.groupby(input_items(request), _is_assistants):
            if is_assistants:
                entries.append(_turn(list(items)))
            else:
                entries.extend(map(_entry, items))
        return entries

    def with_history(self, request: Json, entries: Sequence[Entry]) -> Json:
        return {**request, "input": [item for entry in entries for item in entry.items]}

    def turn(self, response: Json) -> Entry:
        if response.get("error"):
            raise ValueError(json.dumps(response["error"]))
        return _turn(response["output"])

    def reply(self, call_id: str, text: str, is_error: bool) -> Entry:
        return _entry({"type": "function_call_output", "call_id": call_id, "output": text})

    def with_text(self, entry: Entry, text: str) -> Entry:
        (item,) = entry.items
        key = "output" if entry.role == "tool" else "content"
        return _entry({**item, key: content_with_text(item[key], text)})

    def with_calls(self, response: Json, calls: Sequence[ToolCall | None]) -> Json:
        replacements = iter(calls)
        output = []
        for item in response["output"]:
            if item["type"] != "function_call":
                output.append(item)
            elif call := next(replacements):
                output.append({**item, **call.to_json()["function"]})
        return {**response, "output": output}

    def saying(self, response: Json, text: str) -> Json:
        message = {
            "type": "message",
            "id": f"msg_{response.get('id')}",
            "role": "assistant",
            "status": "completed",
            "content": [{"type": "output_text", "text": text, "annotations": []}],
        }
        return {**response, "output": [message]}

    def tool_entry(self, spec: Spec, like: Json) -> Json:
        return {"type": "function", **(like or {"strict": False}), **spec}

    def usage(self, response: Json) -> tuple[int, int]:
        usage = response.get("usage")
        return count(usage, "input_tokens"), count(usage, "output_tokens")

    def is_cut_off(self, response: Json) -> bool:
        return response.get("status") == "incomplete"

    def assemble(self, events: Sequence[Json]) -> Json:
        for event in reversed(events):
            if event.get("type") in (*_ENDS, "response.failed"):
                return event["response"]
            if event.get("type") == "error":
                raise ValueError(json.dumps(event))
        raise ValueError("the stream ended before the turn did")

    def events(self, response: Json) -> Iterator[Json | str]:
        opening: Json = {**response, "status": "in_progress", "output": [], "usage": None}
        events: list[Json] = [{"type": "response.created", "response": opening}]
        for index, item in enumerate(response["output"]):
            events.extend({**event, "output_index": index} for event in _item_events(item))
        end = "response.incomplete" if self.is_cut_off(response) else "response.completed"
        events.append({"type": end, "response": response})
        for number, event in enumerate(events):
            yield {**event, "sequence_number": number}

    def obstacle(self, request: Json) -> str | None:
        if request.get("conversation"):
            return "it keeps its history in a `conversation`; use `previous_response_id` instead"
        if request.get("background"):
            return "it asks for responses in the `background`; leave that out"
        return None


def input_items(request: Json) -> list[Json]:
    given = request.get("input") or []
    return [{"role": "user", "content": given}] if isinstance(given, str) else given


def _is_assistants(item: Json) -> bool:
    if "role" in item:
        return item["role"] == "assistant"
    return not item["type"].endswith(("_output", "_response"))


def _entry(item: Json) -> Entry:
    if "role" in item:
        return Entry({"role": item["role"], "content": plain_content(item["content"])}, [item])
    content = plain_content(item.get("output"))
    return Entry({"role": "tool", "tool_call_id": item.get("call_id"), "content": content}, [item])


def _turn(items: Sequence[Json]) -> Entry:
    texts = []
    calls = []
    has_other_calls = False
    for item in items:
        if "role" in item:
            texts.append(plain_content(item["content"]))
        elif item["type"] == "function_call":
            function = {"name": item["name"], "arguments": item["arguments"]}
            calls.append({"id": item.get("call_id"), "type": "function", "function": function})
        elif "call_id" in item:
            has_other_calls = True
    message = Message(role="assistant", content="\n".join(texts))
    if calls:
        message["tool_calls"] = calls
    return Entry(message, items, has_other_calls)


def _item_events(item: Json) -> Iterator[Json]:
    of_item = {"item_id": item.get("id")}
    if item["type"] == "function_call":
        arguments = item["arguments"]
        yield {"type": "response.output_item.added", "item": {**item, "arguments": ""}}
        yield {"type": "response.function_call_arguments.delta", "delta": arguments, **of_item}
        whole = {"name": item["name"], "arguments": arguments, **of_item}
        yield {"type": "response.function_call_arguments.done", **whole}
    elif item["type"] == "message":
        yield {"type": "response.output_item.added", "item": {**item, "content": []}}
        for index, part in enumerate(item["content"]):
            yield from (
                {**event, "content_index": index, **of_item} for event in _part_events(part)
            )
    else:
        yield {"type": "response.output_item.added", "item": item}
    yield {"type": "response.output_item.done", "item": item}


def _part_events(part: Json) -> Iterator[Json]:
    kind = part["type"]  # output_text or refusal
    key = "text" if kind == "output_text" else kind
    yield {"type": "response.content_part.added", "part": {**part, key: ""}}
    yield {"type": f"response.{kind}.delta", "delta": part[key], "logprobs": []}
    yield {"type": f"response.{kind}.done", key: part[key], "logprobs": []}
    yield {"type": "response.content_part.done", "part": part}
