"""Server-sent events, in which all the APIs stream."""

import json
import re
from collections.abc import Iterable

from sandbox.formats.apis.api import Api, Json

END = "[DONE]"  # the last event of Chat Completions, which is no JSON


def read_events(stream: bytes) -> list[Json]:
    """The JSON of each event, with the event's name as its `type` unless it has one."""
    events = []
    for block in re.split(rb"\r?\n\r?\n|\r\r", stream):
        fields = [line.partition(b":")[::2] for line in block.splitlines()]
        data = b"\n".join(value for name, value in fields if name == b"data").strip()
        if data.startswith(END.encode()):
            break
        if data:
            name = dict(fields).get(b"event", b"").strip().decode()
            events.append(({"type": name} if name else {}) | json.loads(data))
    return events


def assembled(api: Api, body: bytes) -> Json:
    """The response in a body. Like the SDKs, this does not go by its media type."""
    if body.lstrip().startswith(b"{"):
        return json.loads(body)
    return api.assemble(json.loads(body) if body.startswith(b"[") else read_events(body), True)


def write_events(events: Iterable[Json | str]) -> bytes:
    lines = []
    for event in events:
        if isinstance(event, dict) and "type" in event:
            lines.append(f"event: {event['type']}\n")
        data = event if isinstance(event, str) else json.dumps(event)
        lines.append(f"data: {data}\n\n")
    return "".join(lines).encode()
