"""What remedies write that the APIs' own converters do not: a prompt, and a turn of their own."""

import json
import time
import uuid
from collections.abc import Sequence

from openagent_jax.messages import ToolCall
from sandbox.formats.apis import ANTHROPIC, CHAT, RESPONSES
from sandbox.formats.apis.api import Api, Json
from sandbox.formats.apis.events import write_events


def can_remedy(api: Api | None, request: Json) -> bool:
    """Whether a request holds its whole conversation, in an API whose client can be wrapped."""
    if api is None or api not in (CHAT, RESPONSES, ANTHROPIC):
        return False
    return not (request.get("previous_response_id") or api.obstacle(request))


def with_prompt(api: Api, request: Json, text: str) -> Json:
    """The request with this at the end of its system prompt."""
    if api is not CHAT:
        key = "system" if api is ANTHROPIC else "instructions"
        return {**request, key: _followed_by(request.get(key), text)}
    first, *rest = request["messages"]
    if first["role"] not in ("system", "developer"):
        return {**request, "messages": [{"role": "system", "content": text}, first, *rest]}
    prompt = {**first, "content": _followed_by(first["content"], text)}
    return {**request, "messages": [prompt, *rest]}


def _followed_by(content: str | list[Json] | None, text: str) -> str | list[Json]:
    if isinstance(content, list):
        return [*content, {"type": "text", "text": text}]
    return f"{content}\n\n{text}" if content else text


def calling(api: Api, request: Json, calls: Sequence[ToolCall]) -> Json:
    """A response that no model has made, with these calls under new ids."""
    calls = [call._replace(id=f"call_{uuid.uuid4().hex[:24]}") for call in calls]
    now = int(time.time())
    common = {"id": f"retry_{uuid.uuid4().hex}", "model": request.get("model", "")}
    usage: Json = dict.fromkeys([*api.read_tokens, *api.written_tokens, api.total_tokens], 0)
    response: Json = {**common, "usage": usage}
    if api is ANTHROPIC:
        uses = [
            {"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in calls
        ]
        turn = {"type": "message", "role": "assistant", "content": uses}
        return {**response, **turn, "stop_reason": "tool_use", "stop_sequence": None}
    if api is RESPONSES:
        items = [
            {"type": "function_call", "call_id": c.id, **c.to_json()["function"]} for c in calls
        ]
        usage["input_tokens_details"] = {"cached_tokens": 0}
        usage["output_tokens_details"] = {"reasoning_tokens": 0}
        done = {"object": "response", "created_at": now, "status": "completed", "output": items}
        return {**response, **done, "tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
    message = {"role": "assistant", "content": None, "tool_calls": [c.to_json() for c in calls]}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
    return {**response, "object": "chat.completion", "created": now, "choices": [choice]}


def as_body(api: Api, response: Json, streams: bool) -> tuple[str, bytes]:
    """A response as a server would send it: its media type, and its bytes."""
    if streams:
        return "text/event-stream", write_events(api.events(response))
    return "application/json", json.dumps(response).encode()


def with_usage_of(api: Api, response: Json, others: Sequence[Json]) -> Json:
    """The response, with the tokens of others that the caller never sees added to its own."""
    usage = dict(response.get(api.usage_key) or {})
    for other in others:
        for key, count in (other.get(api.usage_key) or {}).items():
            if isinstance(count, int) and isinstance(usage.get(key), int):
                usage[key] += count
    return {**response, api.usage_key: usage} if usage and others else response
