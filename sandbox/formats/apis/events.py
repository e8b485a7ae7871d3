"""Server-sent events, in which all three APIs stream."""

import json
import re
from collections.abc import Iterable

from sandbox.formats.apis.api import Json

END = "[DONE]"  # the last event of Chat Completions, which is no JSON


def read_events(stream: bytes) -> list[Json]:
    """The JSON of each event. Their names are left out, since the JSON repeats them."""
    events = []
    for block in re.split(rb"\r?\n\r?\n", stream):
        lines = (line for line in block.splitlines() if line.startswith(b"data:"))
        data = b"\n".join(line.removeprefix(b"data:") for line in lines).strip()
        if data and data != END.encode():
            events.append(json.loads(data))
    return events


def write_events(events: Iterable[Json | str]) -> bytes:
    lines = []
    for event in events:
        if isinstance(event, dict) and "type" in event:
            lines.append(f"event: {event['type']}\n")
        data = event if isinstance(event, str) else json.dumps(event)
        lines.append(f"data: {data}\n\n")
    return "".join(lines).encode()
