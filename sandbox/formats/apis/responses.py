"""OpenAI's Responses, in which a turn is a run of items: thoughts, messages and calls."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence

from openagent_jax.messages import Message, ToolCall
from sandbox.core.tool import Spec
from sandbox.formats.apis.api import BROKE_OFF, Entry, Json, name_of, without
from sandbox.formats.apis.contents import content_with_text, plain_content
from sandbox.formats.apis.openai import OpenAiApi

_ENDS = ("response.completed", "response.incomplete", "response.failed")


class Responses(OpenAiApi):
    route = re.compile(r"/responses$")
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

    def reply(self, call: ToolCall, text: str, is_error: bool) -> Entry:
        return _entry({"type": "function_call_output", "call_id": call.id, "output": text})

    def answering(self, reply: Entry, call: ToolCall) -> Entry:
        (item,) = reply.items
        named = {"name": call.name} if item.get("name") else {}
        return _entry({**item, **named, "call_id": call.id})

    def without_thoughts(self, turn: Entry) -> Entry:
        kept = [item for item in turn.items if item.get("type") != "reasoning"]
        if len(kept) == len(turn.items):
            return turn
        # The server refuses an item that it knows by its id without the reasoning before it.
        return turn._replace(items=[without(item, "id") for item in kept])

    def with_text(self, entry: Entry, text: str) -> Entry:
        (item,) = entry.items
        key = "output" if entry.role == "tool" else "content"
        return _entry({**item, key: content_with_text(item[key], text)})

    def with_calls(self, response: Json, calls: Iterable[ToolCall | None]) -> Json:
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

    def group_key(self, entry: Json) -> str | None:
        return "tools" if entry.get("type") == "namespace" else None

    def callable_names(self, request: Json) -> set[str]:
        """A search for tools puts those that it finds into the history."""
        holders = (request, *input_items(request))
        return {name_of(tool) for each in holders for tool in self.functions(each.get("tools"))}

    def tool_entry(self, spec: Spec, like: Json) -> Json:
        return {"type": "function", **(like or {"strict": False}), **spec}

    def naming(self, name: str) -> Json:
        return {"type": "function", "name": name}

    def is_cut_off(self, response: Json) -> bool:
        return response.get("status") == "incomplete"

    def assemble(self, events: Sequence[Json], is_closed: bool = False) -> Json:
        response: Json = {}
        items: dict[object, Json] = {}
        has_ended = is_item_done = False
        for event in events:
            kind = event.get("type") or ""
            if kind == "error":
                raise ValueError(json.dumps(event))
            response.update(event.get("response") or {})
            has_ended = has_ended or kind in _ENDS
            is_item_done = kind == "response.output_item.done"
            _add_event(items, kind, event)
        if not has_ended:
            if not (is_closed and is_item_done):
                raise ValueError(BROKE_OFF)
            response["status"] = "completed"
        # Some servers leave the items out of the last event, which should repeat them.
        response["output"] = max(response.get("output") or [], list(items.values()), key=len)
        return response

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
    if item.get("execution") == "server":
        return True
    return not item["type"].endswith(("_output", "_response"))


def _entry(item: Json) -> Entry:
    if "role" in item:
        return Entry({"role": item["role"], "content": plain_content(item.get("content"))}, [item])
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
        elif item.get("call_id") and item.get("execution") != "server":
            has_other_calls = True
    message = Message(role="assistant", content="\n".join(texts))
    if calls:
        message["tool_calls"] = calls
    return Entry(message, items, has_other_calls)


def _add_event(items: dict[object, Json], kind: str, event: Json) -> None:
    place = event.get("output_index", 0)
    if kind in ("response.output_item.added", "response.output_item.done"):
        item = dict(event["item"])
        items[event.get("output_index", item.get("id", len(items)))] = item
    elif kind == "response.function_call_arguments.delta" and place in items:
        items[place]["arguments"] = (items[place].get("arguments") or "") + event["delta"]
    elif kind == "response.function_call_arguments.done" and place in items:
        items[place]["arguments"] = event["arguments"]
    elif kind == "response.output_text.delta":
        message = items.setdefault(place, {"type": "message", "role": "assistant"})
        text = plain_content(message.get("content") or "") + event["delta"]
        message["content"] = [{"type": "output_text", "text": text, "annotations": []}]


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


RESPONSES = Responses()
