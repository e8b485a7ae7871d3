"""OpenTelemetry's GenAI spans as rows in OpenAI's chat format.

A row is one span, as the SDK's console exporter writes it, or an OTLP export that holds many.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from openagent_jax.messages import Message
from sandbox.formats.apis.api import Json
from sandbox.formats.logs.dialects import HOSTED_CALLS, functions_of
from sandbox.formats.rows import parse

# The schema of a tool whose definition has none, as by default it has only a type and a name.
UNLOGGED = {"type": "object", "properties": {}, "$comment": "not logged"}
_INPUT = "gen_ai.input.messages"
_MODEL_CALLS = (None, "chat", "generate_content", "text_completion")  # an agent's span repeats them
_ERROR_CODES = ("ERROR", "STATUS_CODE_ERROR", 2)


def is_span_row(row: Json) -> bool:
    if "messages" in row:
        return False
    return "resourceSpans" in row or "attributes" in row or _INPUT in row


class SpanReader:
    """A tool's span may come after the spans that quote its reply, so a log is read twice."""

    def __init__(self, omissions: Counter[str]) -> None:
        self._omissions = omissions
        # Whether each run of a call failed, by the call's id and then by the trace's.
        self._outcomes: dict[str, dict[Any, set[bool]]] = defaultdict(lambda: defaultdict(set))

    def rows(self, row: Json) -> Iterator[Json]:
        """A row for each call to a model whose messages were captured."""
        for span in _spans(row):
            attributes = span.get("attributes", span) or {}
            if isinstance(attributes, list):
                attributes = _from_otlp_pairs(attributes)
            trace = span.get("traceId") or span.get("context", span).get("trace_id")
            if call_id := attributes.get("gen_ai.tool.call.id"):
                self._outcomes[call_id][trace].add(_is_error(span, attributes))
            if _INPUT in attributes and attributes.get("gen_ai.operation.name") in _MODEL_CALLS:
                yield self._row(attributes, trace)
            else:
                self._omissions["spans hold no messages to a model, and are passed over"] += 1

    def _row(self, attributes: Json, trace: Any) -> Json:
        def listed(key: str) -> list[Any]:
            value = attributes.get(key) or []
            return parse(value) if isinstance(value, str) else value

        outputs = listed("gen_ai.output.messages")
        if attributes.get("gen_ai.request.choice.count", 1) != 1:
            outputs = outputs[:1]
        turn = [part for output in outputs for part in output["parts"]]
        entries = [
            {"role": "system", "parts": listed("gen_ai.system_instructions")},
            *listed(_INPUT),
            {"role": "assistant", "parts": turn},
        ]
        if any(part["type"] == "server_tool_call" for entry in entries for part in entry["parts"]):
            self._omissions[HOSTED_CALLS] += 1
        messages = [message for entry in entries for message in _messages(entry)]
        for message in messages:
            if self._has_failed(message.get("tool_call_id"), trace):
                message["is_error"] = True
        tools = functions_of(listed("gen_ai.tool.definitions"), [])
        return {"messages": messages, "tools": list(map(_with_schema, tools)) or None}

    def _has_failed(self, call_id: Any, trace: Any) -> bool:
        """A later trace repeats the call in its history. Ids may repeat, so all runs must agree."""
        by_trace = self._outcomes.get(call_id, {})
        runs = [by_trace[trace]] if trace in by_trace else by_trace.values()
        return bool(runs) and all(outcomes == {True} for outcomes in runs)


def _is_error(span: Json, attributes: Json) -> bool:
    status = span.get("status") or {}
    code = status.get("status_code", status.get("code")) if isinstance(status, dict) else status
    return code in _ERROR_CODES or "error.type" in attributes


def _with_schema(tool: Json) -> Json:
    has_schema = any(
        tool.get(key) is not None for key in ("parameters", "input_schema", "function")
    )
    return tool if has_schema else {**tool, "parameters": UNLOGGED}


def _spans(row: Json) -> Iterator[Json]:
    if "resourceSpans" not in row:
        yield row
    for resource in row.get("resourceSpans", ()):
        for scope in resource.get("scopeSpans", ()):
            yield from scope.get("spans", ())


def _from_otlp_pairs(pairs: list[Json]) -> Json:
    return {pair["key"]: _from_otlp(pair.get("value", {})) for pair in pairs}


def _from_otlp(value: Json) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if "arrayValue" in value:
        return list(map(_from_otlp, value["arrayValue"].get("values", ())))
    if "kvlistValue" in value:
        return _from_otlp_pairs(value["kvlistValue"].get("values", []))
    if "intValue" in value:
        return int(value["intValue"])
    return next(iter(value.values()), None)


def _messages(entry: Json) -> Iterator[Message]:
    content = []
    calls = []
    for part in entry["parts"]:
        if part["type"] == "tool_call_response":
            reply = part.get("response", part.get("result"))
            yield {"role": "tool", "tool_call_id": part.get("id"), "content": reply}
        elif part["type"] == "tool_call":
            calls.append({key: part.get(key) for key in ("id", "name", "arguments")})
        elif part["type"] == "text":
            content.append({"type": "text", "text": part["content"]})
        elif part["type"] not in ("reasoning", "server_tool_call", "server_tool_call_response"):
            content.append(part)
    if content or calls:
        yield {"role": entry["role"], "content": content, "tool_calls": calls}
