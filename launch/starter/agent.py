"""Your agent. This one is scripted, so that it needs no model. It knows its tool by heart."""

import re
from typing import Any

Message = dict[str, Any]


def act(messages: list[Message], tools: list[dict[str, Any]]) -> Message | str:
    """Gives the next turn: a message with calls in OpenAI's format, or text for the user."""
    last = messages[-1]
    if last["role"] == "user":
        order_id = re.findall(r"\bA\d\b", last["content"])[0]
        call = {"name": "get_order", "arguments": {"order_id": order_id}}
        return {"tool_calls": [{"function": call}]}
    if "error" in last["content"]:
        return "The order service failed, so I can't look that up."
    return f"Here is your order: {last['content']}"
