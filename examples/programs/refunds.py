"""An agent whose tool tries a refund again after a time-out. With --key, it does so safely.

`boundary` marks the call to the payment service, so `openagent test` can lose that call's reply.
"""

import json
import os
import sys
import uuid
from typing import Any

import openai

from openagent_jax import boundary

client = openai.OpenAI()

PROMPT = "You are a shop's agent. Use the tools, and answer in one sentence."
QUESTIONS = [f"Please refund order A{number}." for number in range(101, 107)]
PARAMETERS = {"type": "object", "properties": {"order_id": {"type": "string"}}}
REFUND = {"name": "refund_order", "description": "Refund an order.", "parameters": PARAMETERS}
RECEIPTS: dict[str, str] = {}  # the service's, by idempotency key


@boundary
def post_refund(order_id: str, idempotency_key: str | None = None) -> dict[str, str]:
    """Stands for a payment service. It writes each payment into the file that LEDGER names."""
    key = idempotency_key or uuid.uuid4().hex
    if key not in RECEIPTS:
        RECEIPTS[key] = f"R{7000 + len(RECEIPTS)}"
        with open(os.environ.get("LEDGER", os.devnull), "a") as ledger:
            print(order_id, file=ledger)
    return {"order_id": order_id, "receipt": RECEIPTS[key]}


def refund_order(order_id: str) -> dict[str, str]:
    key = f"refund-{order_id}" if "--key" in sys.argv else None
    try:
        return post_refund(order_id, key)
    except TimeoutError:
        return post_refund(order_id, key)


def run_tool(arguments: str) -> str:
    try:
        return json.dumps(refund_order(**json.loads(arguments)))
    except (OSError, TypeError, ValueError) as error:
        return json.dumps({"error": f"{type(error).__name__}: {error}"})


def answer(question: str) -> str | None:
    messages: list[Any] = [
        {"role": "system", "content": PROMPT},
        {"role": "user", "content": question},
    ]
    for _ in range(6):
        response = client.chat.completions.create(
            model=os.environ.get("MODEL", "refunder"),
            messages=messages,
            tools=[{"type": "function", "function": REFUND}],
            max_tokens=100,
        )
        turn = response.choices[0].message
        if not turn.tool_calls:
            return turn.content
        messages.append(turn.model_dump(exclude_none=True))
        for call in turn.tool_calls:
            reply = run_tool(call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": reply})
    return None


if __name__ == "__main__":
    for question in QUESTIONS:
        print(answer(question))
