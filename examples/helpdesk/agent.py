"""A stand-in for your agent, so that the examples need no model. It knows its tools by heart."""

import json
import re
from typing import Any

Message = dict[str, Any]


def _call(name: str, **arguments: str) -> Message:
    return {"tool_calls": [{"function": {"name": name, "arguments": json.dumps(arguments)}}]}


def act(messages: list[Message], tools: list[dict[str, Any]]) -> Message | str:
    """Returns an assistant message in OpenAI's format, or its text."""
    seen, last = " ".join(m["content"] or "" for m in messages[1:]), messages[-1]
    question = [m["content"] for m in messages if m["role"] == "user"][-1]
    if last["role"] == "tool" and re.search(r"error|^\W*$", last["content"]):
        return _call("transfer_to_human", reason="A tool failed.")
    if last["role"] == "tool" and re.search("owner|closed", last["content"]):
        return f"Here you are: {last['content']}"
    if ticket := re.search(r"T\d{3}", seen):
        return _call("close_ticket" if "lose" in question else "get_ticket", ticket_id=ticket[0])
    if customer := re.search(r"C\d\d", seen):
        return _call("list_tickets", customer_id=customer[0])
    if (email := re.search(r"\w+@example.com", seen)) and last["role"] == "user":
        return _call("find_customer", email=email[0])
    return "It is probably about a refund."
