"""An agent on the `google-genai` SDK, which calls the tools itself. With --stream, it streams."""

import sys

import shop
from google import genai

client = genai.Client()
CONFIG = {"system_instruction": shop.INSTRUCTIONS, "tools": list(shop.FUNCTIONS.values())}


def answer(question: str) -> str:
    chat = client.chats.create(model=shop.MODEL, config=CONFIG)
    if "--stream" not in sys.argv:
        return chat.send_message(question).text
    chunks = chat.send_message_stream(question)
    return "".join(part.text or "" for chunk in chunks for part in chunk.parts or ())


if __name__ == "__main__":
    for question in shop.QUESTIONS:
        print(answer(question))
