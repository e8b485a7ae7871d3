"""A smolagents `ToolCallingAgent`, which writes calls and replies back as plain text."""

import shop
from smolagents import LogLevel, OpenAIModel, ToolCallingAgent, tool


@tool
def get_order(order_id: str) -> dict:
    """Gives the parcel of an order.

    Args:
        order_id: such as A1
    """
    return shop.get_order(order_id)


@tool
def find_parcel(parcel: str) -> dict:
    """Gives the city in which a parcel is now.

    Args:
        parcel: its number
    """
    return shop.find_parcel(parcel)


agent = ToolCallingAgent(
    [get_order, find_parcel],
    OpenAIModel(shop.MODEL),
    instructions=shop.INSTRUCTIONS,
    verbosity_level=LogLevel.OFF,
)

if __name__ == "__main__":
    for question in shop.QUESTIONS:
        print(agent.run(question))
