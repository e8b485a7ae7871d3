"""An agent on the `openai` SDK's Chat Completions. With --stream, it streams."""

import json
import sys

import openai
import shop

client = openai.OpenAI()
TOOLS = [{"type": "function", "function": schema} for schema in shop.SCHEMAS]


def answer(question: str) -> str:
    messages = [
        {"role": "system", "content": shop.INSTRUCTIONS},
        {"role": "user", "content": question},
    ]
    for _ in range(10):
        request = {"model": shop.MODEL, "messages": messages, "tools": TOOLS}
        if "--stream" in sys.argv:
            with client.chat.completions.stream(**request) as stream:
                message = stream.get_final_completion().choices[0].message
        else:
            message = client.chat.completions.create(**request).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message.model_dump(exclude_none=True))
        for call in message.tool_calls:
            result = shop.FUNCTIONS[call.function.name](**json.loads(call.function.arguments))
            reply = {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)}
            messages.append(reply)
    return "Too many turns."


if __name__ == "__main__":
    for question in shop.QUESTIONS:
        print(answer(question))
