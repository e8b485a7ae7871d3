"""An agent program on the standard library alone, which starts quickly. Its flags bend it."""

import concurrent.futures
import datetime
import json
import os
import sys
import urllib.error
import urllib.request
import uuid
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "examples/programs"))
import shop

FLAGS = dict(word.partition("=")[::2] for word in sys.argv[1:])
ASKED = []
TOOLS = [{"type": "function", "function": schema} for schema in shop.SCHEMAS]


def ask(messages):
    body = {"model": shop.MODEL, "messages": messages, "tools": TOOLS}
    body.update(json.loads(FLAGS.get("body", "{}")))
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"}
    url = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
    for tries_left in (1, 0):
        try:
            request = urllib.request.Request(url, json.dumps(body).encode(), headers)
            return json.load(urllib.request.urlopen(request))["choices"][0]["message"]
        except urllib.error.HTTPError as error:
            if error.code < 429 or not tries_left:
                sys.exit(f"{error.read().decode()} with {headers}")


def answer(question):
    if "clock" in FLAGS:
        question = f"It is {datetime.datetime.now().isoformat()}. {question}"
    messages = []
    thanks = "thanks" in FLAGS and (not FLAGS["thanks"] or bool(ASKED))
    ASKED.append(question)
    for words in [question, *(["Thanks!"] if thanks else [])]:
        messages.append({"role": "user", "content": words})
        while calls := (message := ask(messages)).get("tool_calls"):
            messages.append(message)
            for call in calls:
                name = call["function"]["name"]
                result = shop.FUNCTIONS[name](**json.loads(call["function"]["arguments"]))
                if "receipt" in FLAGS:
                    result["receipt"] = uuid.uuid4().hex
                reply = {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}
                messages.append(reply)
        messages.append(message)
    print(json.dumps(messages))
    assert "asserts" not in FLAGS or "is in" in message["content"]


questions = (shop.QUESTIONS[: int(FLAGS.get("distinct", 8))] * 20)[: int(FLAGS.get("questions", 8))]
if "at_once" in FLAGS:
    with concurrent.futures.ThreadPoolExecutor(len(questions)) as pool:
        list(pool.map(answer, questions))
else:
    for each in questions:
        answer(each)
