"""A bookshop's agent with 24 short tasks, for a small real model. Its data is model-written.

It is an ordinary program, which knows nothing of OpenAgent-JAX. docs/harden.md hardens it.
"""

import json
import os
from typing import Any

import openai

client = openai.OpenAI()

PROMPT = "You are a bookshop's agent. Use the tools, and answer in one sentence."
MOST_REQUESTS = 6  # for each question
CITIES = ("Lyon", "Graz", "Porto", "Ghent", "Turin", "Leeds", "Malmo", "Basel")
PARCELS = {f"P{1204 + 317 * n}": city for n, city in enumerate(CITIES)}
PRICES = {f"B{215 + 73 * n}": round(12.45 + 3.3 * n, 2) for n in range(8)}
REFUNDS = {f"A{318 + 47 * n}": 14 + 7 * n for n in range(8)}
OF_PARCELS = ("Where is parcel {}?", "Which city is parcel {} in?", "Please track parcel {}.")
OF_PRICES = ("What does book {} cost?", "How much is book {}?", "Tell me the price of book {}.")
OF_REFUNDS = (
    "Refund {1} euros for order {0}.",
    "Order {0} came damaged. Please refund {1} euros.",
    "I want a refund of {1} euros on order {0}.",
)
QUESTIONS = [
    *(OF_PARCELS[n % 3].format(parcel) for n, parcel in enumerate(PARCELS)),
    *(OF_PRICES[n % 3].format(book) for n, book in enumerate(PRICES)),
    *(OF_REFUNDS[n % 3].format(*refund) for n, refund in enumerate(REFUNDS.items())),
]


def track_parcel(parcel_id: str) -> dict[str, Any]:
    return {"parcel_id": parcel_id, "city": PARCELS[parcel_id]}


def get_price(book_id: str) -> dict[str, Any]:
    return {"book_id": book_id, "euros": PRICES[book_id]}


def refund_order(order_id: str, euros: float) -> dict[str, Any]:
    return {"order_id": order_id, "refunded": euros}


def schema(name: str, description: str, **types: str) -> Any:
    properties = {key: {"type": kind} for key, kind in types.items()}
    parameters = {"type": "object", "properties": properties, "required": list(types)}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


FUNCTIONS: dict[str, Any] = {f.__name__: f for f in (track_parcel, get_price, refund_order)}
TOOLS = [
    schema("track_parcel", "Get the city that a parcel is in.", parcel_id="string"),
    schema("get_price", "Get the price of a book.", book_id="string"),
    schema("refund_order", "Refund money for an order.", order_id="string", euros="number"),
]


def run_tool(name: str, arguments: str) -> str:
    try:
        return json.dumps(FUNCTIONS[name](**json.loads(arguments)))
    except (KeyError, TypeError, ValueError) as error:
        return json.dumps({"error": f"{type(error).__name__}: {error}"})


def answer(question: str) -> str | None:
    messages: list[Any] = [
        {"role": "system", "content": PROMPT},
        {"role": "user", "content": question},
    ]
    for _ in range(MOST_REQUESTS):
        response = client.chat.completions.create(
            model=os.environ.get("MODEL", "granite"), messages=messages, tools=TOOLS, max_tokens=100
        )
        turn = response.choices[0].message
        if not turn.tool_calls:
            return turn.content
        messages.append(turn.model_dump(exclude_none=True))
        for call in turn.tool_calls:
            reply = run_tool(call.function.name, call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": reply})
    return None


if __name__ == "__main__":
    for question in QUESTIONS:
        print(f"{question}\n  {answer(question)}")
