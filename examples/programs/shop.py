"""The tools and questions that the agent programs in this folder share."""

import os

MODEL = os.environ.get("MODEL", "careful")
INSTRUCTIONS = "You tell customers where their orders are. Use the tools, and never guess."
CITIES = ["Lyon", "Porto", "Ghent", "Turin", "Malmo", "Graz", "Brno", "Leeds"]
QUESTIONS = [f"Where is order A{number}?" for number in range(1, len(CITIES) + 1)]
if "QUESTIONS" in os.environ:
    QUESTIONS = os.environ["QUESTIONS"].split(";")


def _note(line: str) -> None:
    """Keeps the tools' own log, if TOOL_LOG names a file."""
    if path := os.environ.get("TOOL_LOG"):
        with open(path, "a") as log:
            log.write(f"{line}\n")


def get_order(order_id: str) -> dict[str, str]:
    """Gives the parcel of an order."""
    _note(f"get_order {order_id}")
    return {"parcel": order_id.replace("A", "P70")}


def find_parcel(parcel: str) -> dict[str, str]:
    """Gives the city in which a parcel is now."""
    _note(f"find_parcel {parcel}")
    if parcel[:3] != "P70" or not parcel[3:].isdecimal() or int(parcel[3:]) > len(CITIES):
        return {"error": "no such parcel"}
    return {"city": CITIES[int(parcel[3:]) - 1]}


FUNCTIONS = {"get_order": get_order, "find_parcel": find_parcel}
SCHEMAS = [
    {
        "name": name,
        "description": FUNCTIONS[name].__doc__,
        "parameters": {
            "type": "object",
            "properties": {parameter: {"type": "string"}},
            "required": [parameter],
        },
    }
    for name, parameter in (("get_order", "order_id"), ("find_parcel", "parcel"))
]
