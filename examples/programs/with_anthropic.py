"""An agent on the `anthropic` SDK. With --stream, it streams."""

import json
import sys

import anthropic
import shop

client = anthropic.Anthropic()
TOOLS = [
    {"name": each["name"], "description": each["description"], "input_schema": each["parameters"]}
    for each in shop.SCHEMAS
]


def answer(question: str) -> str:
    messages = [{"role": "user", "content": question}]
    request = {"model": shop.MODEL, "system": shop.INSTRUCTIONS, "tools": TOOLS, "max_tokens": 1024}
    for _ in range(10):
        if "--stream" in sys.argv:
            with client.messages.stream(messages=messages, **request) as stream:
                turn = stream.get_final_message()
        else:
            turn = client.messages.create(messages=messages, **request)
        results = []
        for block in turn.content:
            if block.type == "tool_use":
                result = json.dumps(shop.FUNCTIONS[block.name](**block.input))
                results.append({"type": "tool_result", "tool_use_id": block.id, "content": result})
        if not results:
            return turn.content[-1].text
        messages.append({"role": "assistant", "content": turn.content})
        messages.append({"role": "user", "content": results})
    return "Too many turns."


if __name__ == "__main__":
    for question in shop.QUESTIONS:
        print(answer(question))
