"""A support agent with two writing tools, several turns and a sub-agent: agent.py openai|anthropic

It is written for a small real model, such as Granite 4.0 350M behind llama-server.
"""

import json
import os
import sys
from typing import Any

import desk

MODEL = os.environ.get("MODEL", "granite")
PROMPT = "You are a shop's support agent. Use the tools, and answer in one sentence."
EXPERT_PROMPT = "You are a shipping expert. Track the parcel, and say which city it is in."
MOST_REQUESTS = 6  # for each of the customer's turns
Messages = list[dict[str, Any]]


def ask_shipping_expert(parcel: str) -> str:
    return converse(EXPERT_PROMPT, desk.EXPERT_TOOLS, [f"Where is parcel {parcel}?"])


FUNCTIONS = {
    "get_order": desk.get_order,
    "refund_order": desk.refund_order,
    "change_address": desk.change_address,
    "ask_shipping_expert": ask_shipping_expert,
    "track_parcel": desk.track_parcel,
}


def run_tool(name: str, arguments: str | dict[str, Any]) -> str:
    try:
        given = json.loads(arguments) if isinstance(arguments, str) else arguments
        return json.dumps(FUNCTIONS[name](**given))
    except (KeyError, TypeError, ValueError) as error:
        return json.dumps({"error": f"{type(error).__name__}: {error}"})


def step_on_openai(prompt: str, tools: Messages, messages: Messages) -> str | None:
    """Adds the model's turn and its tools' replies. Gives its words, if it made no call."""
    import openai

    response = openai.chat.completions.create(
        model=MODEL,
        max_tokens=120,
        messages=[{"role": "system", "content": prompt}, *messages],
        tools=[{"type": "function", "function": tool} for tool in tools],
    )
    turn = response.choices[0].message
    messages.append(turn.model_dump(exclude_none=True))
    for call in turn.tool_calls or ():
        reply = run_tool(call.function.name, call.function.arguments)
        messages.append({"role": "tool", "tool_call_id": call.id, "content": reply})
    return None if turn.tool_calls else turn.content


def step_on_anthropic(prompt: str, tools: Messages, messages: Messages) -> str | None:
    import anthropic

    listed = [
        {"name": t["name"], "description": t["description"], "input_schema": t["parameters"]}
        for t in tools
    ]
    turn = anthropic.Anthropic().messages.create(
        model=MODEL, max_tokens=120, system=prompt, messages=messages, tools=listed
    )
    messages.append({"role": "assistant", "content": turn.content})
    replies = [
        {"type": "tool_result", "tool_use_id": each.id, "content": run_tool(each.name, each.input)}
        for each in turn.content
        if each.type == "tool_use"
    ]
    if replies:
        messages.append({"role": "user", "content": replies})
        return None
    return "".join(each.text for each in turn.content if each.type == "text")


def converse(prompt: str, tools: Messages, turns: list[str]) -> str:
    """Gives the last answer."""
    step = step_on_anthropic if "anthropic" in sys.argv else step_on_openai
    messages: Messages = []
    answer = None
    for words in turns:
        messages.append({"role": "user", "content": words})
        for _ in range(MOST_REQUESTS):
            if (answer := step(prompt, tools, messages)) is not None:
                break
        print(f"{words}\n  {answer}")
    return answer or ""


def main() -> None:
    for turns in desk.CONVERSATIONS:
        converse(PROMPT, desk.DESK_TOOLS, list(turns))


if __name__ == "__main__":
    main()
