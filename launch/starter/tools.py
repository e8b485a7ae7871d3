"""Your tools. Each is a plain function, whose signature and docstring the agent is shown."""

ORDERS = {
    "A1": {"status": "shipped", "carrier": "DHL"},
    "A2": {"status": "delayed", "carrier": "UPS"},
    "A3": {"status": "delivered", "carrier": "FedEx"},
    "A4": {"status": "returned", "carrier": "USPS"},
}


def get_order(order_id: str) -> dict[str, str]:
    """Get an order's status and carrier."""
    return ORDERS[order_id]
