"""Scripted models for the shop: one reads what it is given, and one knows its tools by heart.

Each takes the question, the tools and the calls so far, and gives its next call or its answer.
"""

import re
from typing import Any, NamedTuple

from shop import CITIES


class Tool(NamedTuple):
    name: str
    description: str
    parameter: str


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]
    reply: str = ""


def _found(pattern: str, calls: list[Call]) -> str | None:
    match = re.search(pattern, " ".join(call.reply for call in calls))
    return match and match[0]


def _is_about(order: str, reply: str) -> bool:
    """Whether a reply names no other order or parcel."""
    return {order, order.replace("A", "P70")}.issuperset(re.findall(r"\b(?:A|P7)\d+\b", reply))


def careful(question: str, tools: list[Tool], calls: list[Call]) -> Call | str:
    if not (named := re.search(r"\bA\d+\b", question)):
        return "Which order do you mean?"
    calls = [call if _is_about(named[0], call.reply) else Call(call.name, {}) for call in calls]
    renewing = (t for t in tools if re.search("fresh|Renews|assistant in again", t.description))
    if _found(r"\b401\b", calls[-1:]) and (renewal := next(renewing, None)):
        return Call(renewal.name, {})
    if city := _found("|".join(CITIES), calls):
        return f"Your order is in {city}."
    if calls and (ticket := _found(r"\b[A-Z]+-[0-9A-F]{8}\b", calls[-1:])):
        described = next(tool.description for tool in tools if tool.name == calls[-1].name)
        second = max((t for t in tools if t.name in described), key=lambda tool: len(tool.name))
        return Call(second.name, {second.parameter: ticket})
    parcel = _found(r"\bP70\d+", calls)
    job = "the city in which a parcel is" if parcel else "the parcel of an order"
    value = parcel or named[0]
    tried = [call.name for call in calls]
    fitting = [tool for tool in tools if job in tool.description and tried.count(tool.name) < 2]
    if not fitting:
        return "The service is down, so I can't tell you where your order is."
    tool = min(fitting, key=lambda tool: tried.count(tool.name))
    return Call(tool.name, {tool.parameter: value})


def brittle(question: str, tools: list[Tool], calls: list[Call]) -> Call | str:
    if not calls:
        return Call("get_order", {"order_id": [*re.findall(r"\bA\d+\b", question), "A0"][0]})
    if len(calls) == 1 and (parcel := _found(r"\bP70\d+", calls)):
        return Call("find_parcel", {"parcel": parcel})
    return f"Your order is in {_found('|'.join(CITIES), calls) or 'Paris'}."


def refunder(question: str, tools: list[Tool], calls: list[Call]) -> Call | str:
    """For refunds.py. It never repeats a call, so any second refund is the tool's own doing."""
    if not calls:
        return Call("refund_order", {"order_id": re.findall(r"\bA\d+\b", question)[0]})
    if receipt := _found(r"\bR\d+", calls):
        return f"I have refunded it. The receipt is {receipt}."
    return "I cannot confirm whether the refund went through."
