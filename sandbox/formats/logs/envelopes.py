"""Finds the request and the response in a row, wherever its logger has put them."""

import json
import re
from typing import Any, NamedTuple

from sandbox.formats.apis.api import Json
from sandbox.formats.apis.events import read_events
from sandbox.formats.rows import parse

_RESPONSE_KEYS = ("response", "output", "completion", "choices")
_LANGFUSE_STEPS = re.compile("SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL")
_LITELLM_STEPS = re.compile("embedding|image|speech|transcription|rerank|moderation|mcp_tool")
_LITELLM_PARAMETERS = ("tools", "functions", "instructions", "previous_response_id")
# What LiteLLM writes in place of text, and the cure.
_LITELLM_GAPS = {
    "redacted-by-litellm": "LiteLLM has redacted its text; unset turn_off_message_logging",
    "litellm_truncated": "LiteLLM has cut its text; raise MAX_STRING_LENGTH_PROMPT_IN_DB",
}
_OPENS_AS_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')


class Envelope(NamedTuple):
    request: Json
    response: Any  # nothing, if the request failed


def is_other_step(row: Json) -> bool:
    """Whether a tracer's row is of something else than a call to a model."""
    if "call_type" in row:
        return bool(_LITELLM_STEPS.search(str(row["call_type"])))
    return "messages" not in row and bool(_LANGFUSE_STEPS.fullmatch(str(row.get("type"))))


def envelope_of(row: Json) -> Envelope | None:
    """None for a row that is itself the request, or a whole conversation."""
    if "response" in row and row.keys() & {"call_type", "model_parameters", "proxy_server_request"}:
        return _from_litellm(row)
    if "messages" in row:
        return None
    if "request" in row:
        return Envelope(_as_request(row["request"]), _body(row.get("response")))
    given = decoded(row.get("input"))
    holds_request = isinstance(given, dict) and given.keys() & {"messages", "input", "role"}
    if holds_request or row.get("type") == "GENERATION":  # Langfuse's
        output = None if row.get("level") == "ERROR" else row.get("output")
        return Envelope(_as_request(given), output)
    return None


def response_key(row: Json) -> str | None:
    """Where a row that is itself the request has its response."""
    return next((key for key in _RESPONSE_KEYS if row.get(key)), None)


def decoded(logged: Any) -> Any:
    """The JSON or the stream's events that a log holds as text. Other values stay as they are."""
    if not isinstance(logged, str):
        return logged
    if logged.startswith(("data: {", "event: ")):
        return read_events(logged.encode())
    if _OPENS_AS_JSON.match(logged):
        return parse(logged)
    return logged


def _from_litellm(row: Json) -> Envelope:
    """Its callbacks get the messages apart from the tools. Its spend logs hold the request."""
    request = _body(row.get("proxy_server_request"))
    if not request:
        parameters = decoded(row.get("model_parameters")) or {}
        request = {key: parameters.get(key) for key in _LITELLM_PARAMETERS}
        request |= _as_request(row.get("messages"))
    if row.get("status") == "failure":
        return Envelope(request, None)
    text = json.dumps([request, row["response"]])
    for mark, cause in _LITELLM_GAPS.items():
        if mark in text:
            raise ValueError(cause)
    return Envelope(request, _body(row["response"]))


def _as_request(logged: Any) -> Json:
    body = _body(logged)
    is_request = isinstance(body, dict) and "role" not in body
    return body if is_request else {"input": body}


def _body(logged: Any) -> Any:
    """What was sent, where a log may have it under `body`. Of an HTTP error, nothing."""
    value = decoded(logged)
    if not isinstance(value, dict) or "body" not in value:
        return value
    return None if int(value.get("status_code") or 0) >= 400 else _body(value["body"])
