"""An agent on the `openai` SDK's Responses, which leaves the history to the server."""

import json
import sys

import openai
import shop

client = openai.OpenAI()
TOOLS = [{"type": "function", **schema} for schema in shop.SCHEMAS]


def answer(question: str) -> str:
    news = {"input": question}
    for _ in range(10):
        request = {"model": shop.MODEL, "instructions": shop.INSTRUCTIONS, "tools": TOOLS, **news}
        if "--stream" in sys.argv:
            with client.responses.stream(**request) as stream:
                response = stream.get_final_response()
        else:
            response = client.responses.create(**request)
        outputs = []
        for item in response.output:
            if item.type == "function_call":
                result = json.dumps(shop.FUNCTIONS[item.name](**json.loads(item.arguments)))
                output = {"type": "function_call_output", "call_id": item.call_id, "output": result}
                outputs.append(output)
        if not outputs:
            return response.output_text
        news = {"input": outputs, "previous_response_id": response.id}
    return "Too many turns."


if __name__ == "__main__":
    for question in shop.QUESTIONS:
        print(answer(question))
