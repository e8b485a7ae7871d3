"""A small help desk. A tool is a plain function; its signature and docstring describe it."""

from typing import Any

State = dict[str, dict[str, Any]]  # tickets by id
_NAMES = ("ada", "ben", "cy", "dee", "eli", "fay", "gus", "hal", "ivy", "jo", "kit", "lee")
_SUBJECTS = ("refund", "login", "invoice", "delivery")
_OWNERS = ("Moss", "Okafor", "Lindqvist")


def reset() -> State:
    """Runs before each episode. A function with a parameter called `state` gets the result."""
    return {
        f"T{101 + at}": {
            "customer": f"C{11 + at}",
            "subject": _SUBJECTS[at % 4],
            "owner": _OWNERS[at % 3],
            "status": "open",
        }
        for at in range(len(_NAMES))
    }


def find_customer(email: str) -> dict[str, str]:
    """Find a customer's id by their email address."""
    name = email.lower().removesuffix("@example.com")
    if name not in _NAMES:
        raise LookupError(f"no customer has the address {email}")
    return {"customer_id": f"C{11 + _NAMES.index(name)}"}


def list_tickets(state: State, customer_id: str) -> dict[str, list[str]]:
    """List the ids of a customer's tickets."""
    return {"tickets": [key for key, ticket in state.items() if ticket["customer"] == customer_id]}


def get_ticket(state: State, ticket_id: str) -> dict[str, Any]:
    """Get a ticket's subject, owner and status."""
    return state[ticket_id]


def close_ticket(state: State, ticket_id: str) -> dict[str, str]:
    """Close a ticket."""
    state[ticket_id]["status"] = "closed"
    return {"closed": ticket_id}


def transfer_to_human(reason: str) -> None:
    """Hand the conversation to a person, if the request cannot be done."""


def only_closed(state: State, data: str) -> bool:
    """A task's check. `data` comes from the task."""
    return [key for key, ticket in state.items() if ticket["status"] == "closed"] == [data]
