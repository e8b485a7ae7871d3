"""A user's live tools, with a list, a record two refunds (one takes a key) and a renewal."""

ORDERS = {f"A{100 + n}": {"customer": f"C{10 + n // 4}", "total": 20.5 + n} for n in range(48)}
REFUNDS = {}


def reset():
    REFUNDS.clear()


def renew_session():
    """Renews the session when its token has expired."""
    return {"ok": True}


def open_ticket(subject: str):
    """Opens a new ticket."""
    return {"ok": True}


def list_orders(customer_id: str):
    """Lists a customer's orders."""
    return {"orders": [key for key, order in ORDERS.items() if order["customer"] == customer_id]}


def get_order(order_id: str):
    """Gives an order's total."""
    return {"total": ORDERS[order_id]["total"]}


def get_refunds(order_id: str):
    """Lists an order's refunds."""
    return {"refunds": [receipt for receipt, order in REFUNDS.values() if order == order_id]}


def refund_order(order_id: str):
    """Refunds an order."""
    return refund_once(order_id, str(len(REFUNDS)))


def refund_once(order_id: str, idempotency_key: str = ""):
    """Refunds an order, once for each key."""
    key = idempotency_key or len(REFUNDS)
    receipt, _ = REFUNDS.setdefault(key, (f"R{700 + len(REFUNDS)}", order_id))
    return {"receipt": receipt}
