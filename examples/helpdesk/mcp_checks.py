"""Checks for the MCP world. The state is in the server, so they look at it through its tools."""

import json
from collections.abc import Callable


def only_closed(call: Callable[..., str], data: str) -> bool:
    tickets = [f"T{number}" for number in range(101, 113)]
    statuses = {key: json.loads(call("get_ticket", ticket_id=key))["status"] for key in tickets}
    return [key for key, status in statuses.items() if status == "closed"] == [data]
