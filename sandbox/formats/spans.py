"""OpenTelemetry's GenAI spans as rows in OpenAI's chat format.

A row is one span, as the SDK's console exporter writes it, or an OTLP export that holds many.
"""

from collections.abc import Iterator
from typing import Any

from openagent_jax.messages import Message
from sandbox.formats.rows import parse

_INPUT = "gen_ai.input.messages"
_MODEL_CALLS = (None, "chat", "generate_content", "text_completion")  # an agent's span repeats them


def is_span_row(row: dict[str, Any]) -> bool:
    if "messages" in row:
        return False
    return "resourceSpans" in row or "attributes" in row or _INPUT in row


def span_rows(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A row for each call to a model whose messages were captured. Other spans give none."""
    for span in _spans(row):
        attributes = span.get("attributes", span) or {}
        if isinstance(attributes, list):
            attributes = _from_otlp_pairs(attributes)
        if _INPUT in attributes and attributes.get("gen_ai.operation.name") in _MODEL_CALLS:
            yield _row(attributes)


def _spans(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "resourceSpans" not in row:
        yield row
    for resource in row.get("resourceSpans", ()):
        for scope in resource.get("scopeSpans", ()):
            yield from scope.get("spans", ())


def _from_otlp_pairs(pairs: list[dict[str, Any]]) -> dict[str, Any]:
    return {pair["key"]: _from_otlp(pair.get("value", {})) for pair in pairs}


def _from_otlp(value: dict[str, Any]) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if "arrayValue" in value:
        return list(map(_from_otlp, value["arrayValue"].get("values", ())))
    if "kvlistValue" in value:
        return _from_otlp_pairs(value["kvlistValue"].get("values", []))
    if "intValue" in value:
        return int(value["intValue"])
    return next(iter(value.values()), None)


def _row(attributes: dict[str, Any]) -> dict[str, Any]:
    def listed(key: str) -> list[Any]:
        value = attributes.get(key) or []
        return parse(value) if isinstance(value, str) else value

    entries = [*listed(_INPUT), *listed("gen_ai.output.messages")[:1]]
    if instructions := listed("gen_ai.system_instructions"):
        entries.insert(0, {"role": "system", "parts": instructions})
    messages = [message for entry in entries for message in _messages(entry)]
    return {"messages": messages, "tools": listed("gen_ai.tool.definitions") or None}


def _messages(entry: dict[str, Any]) -> Iterator[Message]:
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
        elif part["type"] != "reasoning":
            content.append(part)
    if content or calls:
        yield {"role": entry["role"], "content": content, "tool_calls": calls}
