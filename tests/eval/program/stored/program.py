"""Asks its model about two orders."""

import json
import os
import urllib.request

PARAMETERS = {"type": "object", "properties": {"order_id": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "get_order", "parameters": PARAMETERS}}]

for order in ("A1", "A2"):
    messages = [{"role": "user", "content": f"Where is {order}?"}]
    while "tool_calls" in messages[-1] or messages[-1]["role"] != "assistant":
        for call in messages[-1].get("tool_calls", ()):
            reply = json.dumps({"parcel": f"P70{order[1]}"})
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": reply})
        body = json.dumps({"model": "any", "messages": messages, "tools": TOOLS}).encode()
        response = urllib.request.urlopen(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", body)
        messages.append(json.load(response)["choices"][0]["message"])
