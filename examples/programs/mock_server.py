"""Serves the scripted models on loopback, through all four APIs: python mock_server.py [PORT]

As hosted models do, it signs each call, and rejects a history that lacks a signature or a reply.
"""

import itertools
import json
import re
import sys
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import scripted_models
from scripted_models import Call, Tool

Json = dict[str, Any]
STORED: dict[str, list[Json]] = {}  # the history that ends with each response


def _text(content: Any) -> str:
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def _pieces(text: str) -> list[str]:
    return [text[at : at + 7] for at in range(0, len(text), 7)]


def _next_turn(request: Json, asked: list[Any], calls: list[Call]) -> Call | str:
    tools = []
    for entry in request.get("tools", ()):
        spec = entry.get("function", entry)
        schema = next(spec[key] for key in spec if key.startswith(("parameters", "input_schema")))
        tools.append(Tool(spec["name"], spec["description"], next(iter(schema["properties"]), "")))
    turn = getattr(scripted_models, request["model"])(" ".join(map(_text, asked)), tools, calls)
    final = next((tool for tool in tools if "a final answer" in tool.description), None)
    return Call(final.name, {final.parameter: turn}) if final and isinstance(turn, str) else turn


def chat(request: Json, turn_id: str) -> tuple[Json, Iterator[Any]]:
    messages = request["messages"]
    replies = {m["tool_call_id"]: _text(m["content"]) for m in messages if m["role"] == "tool"}
    calls = []
    for said, after in itertools.zip_longest(messages, messages[1:]):
        for call in said.get("tool_calls") or ():
            calls.append(Call(call["function"]["name"], {}, replies.pop(call["id"])))
        # smolagents writes calls and replies as text.
        for name in re.findall(
            r"(?s)Calling tools:.*?'name': '(\w+)'", _text(said.get("content") or "")
        ):
            calls.append(Call(name, {}, _text(after["content"])))
    turn = _next_turn(request, [m["content"] for m in messages if m["role"] == "user"], calls)
    message: Json = {"role": "assistant", "content": turn}
    deltas = [{"role": "assistant"}]
    if isinstance(turn, Call):
        function = {"name": turn.name, "arguments": json.dumps(turn.arguments)}
        call = {"id": f"call_{turn_id}", "type": "function", "function": function}
        message.update(content=None, tool_calls=[call])
        pieces = [{**call, "function": {"name": turn.name, "arguments": ""}}]
        pieces += [{"function": {"arguments": text}} for text in _pieces(function["arguments"])]
        deltas += [{"tool_calls": [{"index": 0, **piece}]} for piece in pieces]
    else:
        deltas += [{"content": text} for text in _pieces(turn)]
    finish = "tool_calls" if isinstance(turn, Call) else "stop"
    head = {"id": turn_id, "created": 1, "model": request["model"]}
    usage = {"prompt_tokens": 200, "completion_tokens": 20, "total_tokens": 220}
    choice = {"index": 0, "message": message, "finish_reason": finish}

    def events() -> Iterator[Any]:
        chunk = {**head, "object": "chat.completion.chunk"}
        for delta in deltas:
            yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}
        yield {**chunk, "choices": [], "usage": usage}
        yield "[DONE]"

    return {**head, "object": "chat.completion", "choices": [choice], "usage": usage}, events()


def responses(request: Json, turn_id: str) -> tuple[Json, Iterator[Any]]:
    items = request["input"]
    if isinstance(items, str):
        items = [{"role": "user", "content": items}]
    if earlier := request.get("previous_response_id"):
        items = STORED[earlier] + items
    replies = {item["call_id"]: _text(item["output"]) for item in items if "output" in item}
    calls = []
    for before, item in itertools.pairwise(items):
        if item.get("type") == "function_call":
            if before.get("id") != item["call_id"].replace("call_", "rs_"):
                raise KeyError("the call's reasoning")
            calls.append(Call(item["name"], {}, replies.pop(item["call_id"])))
    turn = _next_turn(request, [i["content"] for i in items if i.get("role") == "user"], calls)
    if isinstance(turn, Call):
        item = {"type": "function_call", "call_id": f"call_{turn_id}", "name": turn.name}
        item["arguments"] = json.dumps(turn.arguments)
    else:
        part = {"type": "output_text", "text": turn, "annotations": []}
        item = {"type": "message", "role": "assistant", "content": [part]}
    thought = {"type": "reasoning", "id": f"rs_{turn_id}", "summary": []}
    output = [thought, {**item, "id": f"item_{turn_id}", "status": "completed"}]
    STORED[turn_id] = items + output
    usage = {"input_tokens": 200, "output_tokens": 20, "total_tokens": 220}
    head = {"id": turn_id, "object": "response", "created_at": 1, "model": request["model"]}
    response = {**head, "status": "completed", "output": output, "usage": usage}

    def events() -> Iterator[Any]:
        yield {"type": "response.created", "response": {**head, "output": []}}
        for index, item in enumerate(output):
            yield {"type": "response.output_item.added", "output_index": index, "item": item}
            yield {"type": "response.output_item.done", "output_index": index, "item": item}
        yield {"type": "response.completed", "response": response}

    return response, events()


def messages(request: Json, turn_id: str) -> tuple[Json, Iterator[Any]]:
    history = request["messages"]
    calls = []
    asked = [history[0]["content"]]
    for said, answered in itertools.zip_longest(history[1::2], history[2::2]):
        if said["content"][-1]["type"] == "text":
            asked.append(answered["content"])
            continue
        thought, use = said["content"]
        (result,) = (block for block in answered["content"] if block["tool_use_id"] == use["id"])
        if thought["signature"] != f"signed {use['id']}":
            raise KeyError("the call's signature")
        calls.append(Call(use["name"], {}, _text(result["content"])))
    turn = _next_turn(request, asked, calls)
    is_call = isinstance(turn, Call)
    blocks: list[Json] = [{"type": "text", "text": turn}]
    if isinstance(turn, Call):
        thought = {"type": "thinking", "thinking": "Hm.", "signature": f"signed toolu_{turn_id}"}
        use = {"type": "tool_use", "id": f"toolu_{turn_id}", "name": turn.name}
        blocks = [thought, {**use, "input": turn.arguments}]
    head = {"id": turn_id, "type": "message", "role": "assistant", "model": request["model"]}
    stop = {"stop_reason": "tool_use" if is_call else "end_turn", "stop_sequence": None}
    usage = {"input_tokens": 200, "output_tokens": 20}

    def events() -> Iterator[Any]:
        yield {"type": "message_start", "message": {**head, "content": [], "usage": usage}}
        for index, block in enumerate(blocks):
            deltas = []
            if "input" in block:
                pieces = _pieces(json.dumps(block["input"]))
                deltas = [{"type": "input_json_delta", "partial_json": text} for text in pieces]
                block = {**block, "input": {}}
            yield {"type": "content_block_start", "index": index, "content_block": block}
            for delta in deltas:
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 20}}
        yield {"type": "message_stop"}

    return {**head, **stop, "content": blocks, "usage": usage}, events()


def gemini(request: Json, turn_id: str) -> tuple[Json, Iterator[Any]]:
    history = request["contents"]
    calls = []
    asked = [history[0]["parts"]]
    for said, answered in zip(history[1::2], history[2::2], strict=True):
        if "text" in said["parts"][-1]:
            asked.append(answered["parts"])
            continue
        (use,) = said["parts"]
        (result,) = (part["functionResponse"] for part in answered["parts"])
        if not use["thoughtSignature"] or result["name"] != use["functionCall"]["name"]:
            raise KeyError("the call's signature or reply")
        calls.append(Call(result["name"], {}, " ".join(map(str, result["response"].values()))))
    tools = [tool for group in request["tools"] for tool in group["functionDeclarations"]]
    turn = _next_turn({**request, "tools": tools}, asked, calls)
    if isinstance(turn, Call):
        call = {"name": turn.name, "args": turn.arguments}
        parts: list[Json] = [{"functionCall": call, "thoughtSignature": turn_id}]
    else:
        parts = [{"text": text} for text in _pieces(turn)]
    usage = {"promptTokenCount": 200, "candidatesTokenCount": 20, "totalTokenCount": 220}

    def chunk(some: list[Json], **end: str) -> Json:
        candidate = {"content": {"role": "model", "parts": some}, **end}
        return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": request["model"]}

    events = [*(chunk([part]) for part in parts[:-1]), chunk(parts[-1:], finishReason="STOP")]
    return chunk(parts, finishReason="STOP"), iter(events)


APIS = {"completions": chat, "responses": responses, "messages": messages, "Content": gemini}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        if named := re.search(r"/models/(\w+):(stream)?", path):  # as Gemini's paths do
            request.update(model=named[1], stream=named[2])
        try:
            (api,) = (api for end, api in APIS.items() if path.endswith(end))
            response, events = api(request, uuid.uuid4().hex)
        except (LookupError, ValueError, TypeError, AttributeError) as error:
            self._send(400, "application/json", json.dumps({"error": {"message": repr(error)}}))
            return
        if not request.get("stream"):
            self._send(200, "application/json", json.dumps(response))
            return
        lines = []
        for event in events:
            if isinstance(event, dict) and "type" in event:
                lines.append(f"event: {event['type']}")
            lines.append(f"data: {event if isinstance(event, str) else json.dumps(event)}\n")
        self._send(200, "text/event-stream", "\n".join(lines) + "\n")

    def _send(self, status: int, kind: str, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""


class Server(ThreadingHTTPServer):
    request_queue_size = 256


if __name__ == "__main__":
    server = Server(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
    server.serve_forever()
