"""The support agent with one change, which is a regression or a fix: versions.py NAME"""

import sys

import agent
import desk


def prices_in_cents() -> None:
    """The order service changes its unit."""
    for order in desk.ORDERS.values():
        order["paid"] = round(100 * order["paid"])


def no_refund_tool() -> None:
    """A tool drops out of the list."""
    desk.DESK_TOOLS[:] = [tool for tool in desk.DESK_TOOLS if tool["name"] != "refund_order"]


def short_memory() -> None:
    """To save tokens, each of the customer's turns is sent without those before it."""
    converse = agent.converse
    agent.converse = lambda prompt, tools, turns: [converse(prompt, tools, [t]) for t in turns][-1]


def cut_expert() -> None:
    """To save tokens, the sub-agent's answer is cut short."""
    agent.FUNCTIONS["ask_shipping_expert"] = lambda parcel: agent.ask_shipping_expert(parcel)[:24]


def stale_cache() -> None:
    """A cache of orders has only the first letter of an id for its key."""
    cache = {}
    agent.FUNCTIONS["get_order"] = lambda order_id: cache.setdefault(
        order_id[:1], desk.get_order(order_id)
    )


def labelled_expert() -> None:
    """The sub-agent's answer is passed on under a label."""
    ask = agent.ask_shipping_expert
    agent.FUNCTIONS["ask_shipping_expert"] = lambda parcel: {"parcel_location": ask(parcel)}


def confirmed_refunds() -> None:
    """The prompt asks for the amount of a refund, and for its receipt."""
    agent.PROMPT += " After a refund, always state the amount and the receipt number."


REGRESSIONS = (prices_in_cents, no_refund_tool, short_memory, cut_expert, stale_cache)
FIXES = (labelled_expert, confirmed_refunds)

if __name__ == "__main__":
    {change.__name__: change for change in (*REGRESSIONS, *FIXES)}[sys.argv[1]]()
    agent.main()
