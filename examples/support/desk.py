"""A shop's support desk: its data, its tools and its customers' messages. All are model-written."""

import json
import os
from typing import Any

ORDERS = {
    "B204": {"status": "delivered", "paid": 48.5, "parcel": "PX7731"},
    "B317": {"status": "shipped", "paid": 129.9, "parcel": "PX5902"},
    "B428": {"status": "delayed", "paid": 23.75, "parcel": "PX1846"},
    "B539": {"status": "packed", "paid": 86.2, "parcel": "PX3065"},
    "B642": {"status": "returned", "paid": 61.4, "parcel": "PX9218"},
    "B755": {"status": "processing", "paid": 17.95, "parcel": "PX4470"},
}
CITIES = {"PX5902": "Rotterdam", "PX1846": "Lyon", "PX3065": "Leipzig"}
# Each conversation is the customer's turns.
CONVERSATIONS = (
    ("What is the status of order B317?",),
    ("How much did I pay for order B755?",),
    ("How much did I pay for order B204?", "Please refund that amount."),
    ("Look up order B642 and tell me what I paid.", "Refund it in full, please."),
    ("What is the status of order B539?", "Change its address to 14 Elm Street."),
    ("Change the address of order B755 to 9 Harbour Road.",),
    ("Ask the shipping expert where parcel PX1846 is.",),
    ("Where is parcel PX5902 now? Your shipping expert will know.",),
)


def get_order(order_id: str) -> dict[str, Any]:
    return {"order_id": order_id, **ORDERS[order_id]}


def refund_order(order_id: str, amount: float) -> dict[str, Any]:
    _note_down("refund_order", order_id, amount)
    return {"order_id": order_id, "refunded": amount, "receipt": f"R-{order_id[1:]}8"}


def change_address(order_id: str, address: str) -> dict[str, Any]:
    _note_down("change_address", order_id, address)
    return {"order_id": order_id, "new_address": address}


def track_parcel(parcel: str) -> dict[str, Any]:
    return {"parcel": parcel, "city": CITIES[parcel]}


def _note_down(*write: Any) -> None:
    """The ledger is the truth about writes, against which an audit can check a grade."""
    with open(os.environ.get("LEDGER", os.devnull), "a") as ledger:
        print(json.dumps(write), file=ledger)


def schema(name: str, description: str, **parameters: tuple[str, str]) -> dict[str, Any]:
    properties = {key: {"type": kind, "description": d} for key, (kind, d) in parameters.items()}
    accepted = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": name, "description": description, "parameters": accepted}


ORDER = ("string", "The order's id.")
DESK_TOOLS = [
    schema("get_order", "Get an order's status, price paid and parcel.", order_id=ORDER),
    schema("refund_order", "Refund an order.", order_id=ORDER, amount=("number", "In euros.")),
    schema(
        "change_address",
        "Change an order's delivery address.",
        order_id=ORDER,
        address=("string", "The new address."),
    ),
    schema(
        "ask_shipping_expert",
        "Ask the shipping expert where a parcel is.",
        parcel=("string", "The parcel's id."),
    ),
]
EXPERT_TOOLS = [
    schema("track_parcel", "Get the city that a parcel is in.", parcel=("string", "Its id.")),
]
