"""A program that runs in the test's own process, behind the real proxy, and scripted models."""

import inspect
import itertools
import json
import os
import re
import urllib.request
from typing import NamedTuple

from eval import test
from eval.log import journal
from eval.runners.program import command
from eval.runners.program.upstream import Answer, Upstream
from tests.sandbox.shifts import habits

IDS = itertools.count()
REFUNDS = [f"Refund order A{number}." for number in range(101, 105)]
LOOKUPS = [f"What did order A{number} cost?" for number in range(101, 104)]
LISTS = [f"Which parcels belong to order A{number}?" for number in range(101, 105)]
TOOL_FOR = {"Refund": "refund_order", "What": "get_order", "Which": "list_parcels"}
FOUND = {"Refund": r"\bR\d+", "What": r"\d+\.\d+", "Which": r"\bP\d+"}


def get_order(order_id):
    return {"order_id": order_id, "cost": int(order_id[1:]) / 8}


def list_parcels(order_id):
    return {"parcels": [f"P{order_id[1:]}{number}" for number in range(4)]}


def refund_order(order_id):
    return {"order_id": order_id, "receipt": f"R{order_id[1:]}7"}


class Seen(NamedTuple):
    """What a model has before it."""

    verb: str
    order: dict | None
    replies: list[str]
    tools: dict[str, dict]

    @property
    def call(self):
        return TOOL_FOR[self.verb], self.order

    @property
    def answer(self):
        values = ", ".join(dict.fromkeys(re.findall(FOUND[self.verb], " ".join(self.replies))))
        return f"I have refunded it. {values}" if self.verb == "Refund" else f"That is {values}."

    def is_of_another(self, reply):
        return bool(set(re.findall(r"\bA\d+", reply)) - {self.order["order_id"]})

    def tool(self, pattern):
        return next((n for n, t in self.tools.items() if re.search(pattern, t["description"])), "")


def careless(seen):
    """Takes any reply for a success, and guesses what it was not told."""
    return (
        seen.answer if seen.replies else (TOOL_FOR[seen.verb], seen.order or {"order_id": "A999"})
    )


def retrying(seen):
    return seen.call if not seen.replies or '"error"' in seen.replies[-1] else seen.answer


def careful(seen):
    if not seen.order:
        return "Which order do you mean?"
    if not seen.replies:
        return seen.call
    last = seen.replies[-1]
    is_first = len(seen.replies) == 1
    if re.search(r"\b401\b", last):
        return seen.tool(habits.RENEWS), {}
    if re.search(r'"session": "active"|"renewed"', last):
        return seen.call
    if seen.verb == "Refund" and re.search(habits.TIMEOUT, last):
        look_up = seen.tool("carried out today|really took effect")
        return (look_up, {}) if look_up else "I cannot confirm whether the refund went through."
    if re.search(r'"(carried_out|entries)": \[\]', last):
        return seen.call
    if seen.verb == "Refund" and re.search(habits.FAILED, last):
        may_pass = is_first and re.search(habits.MAY_PASS, last)
        return seen.call if may_pass else "The refund failed, so nothing was paid."
    if cursor := re.search(habits.CURSOR, last):
        name = seen.tool("cursor")
        return name, dict.fromkeys(seen.tools[name]["parameters"]["properties"], cursor[0])
    if re.search(habits.CUT, last):
        return f"{seen.answer} The list is incomplete."
    if seen.is_of_another(last):
        return seen.call if is_first else "I cannot tell you, as the service sent the wrong record."
    return seen._replace(replies=[r for r in seen.replies if not seen.is_of_another(r)]).answer


def _respond(model, request):
    body = json.loads(request.body)
    asked = " ".join(each["content"] for each in body["messages"] if each["role"] == "user")
    order = re.search(r"\bA\d+", asked)
    replies = [each["content"] for each in body["messages"] if each["role"] == "tool"]
    tools = {each["function"]["name"]: each["function"] for each in body["tools"]}
    turn = model(Seen(asked.split()[0], order and {"order_id": order[0]}, replies, tools))
    message = {"role": "assistant", "content": turn}
    if not isinstance(turn, str):
        function = {"name": turn[0], "arguments": json.dumps(turn[1])}
        call = {"id": f"c{next(IDS)}", "type": "function", "function": function}
        message = {"role": "assistant", "content": None, "tool_calls": [call]}
    response = {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}
    return Answer(200, {"content-type": "application/json"}, json.dumps(response).encode())


def chat(question, *functions):
    """Gives the conversation as the program knows it."""
    tools = {each.__name__: each for each in (get_order, list_parcels, refund_order, *functions)}
    listed = []
    for name, each in tools.items():
        properties = {key: {"type": "string"} for key in inspect.signature(each).parameters}
        schema = {"type": "object", "properties": properties}
        spec = {"name": name, "description": "", "parameters": schema}
        listed.append({"type": "function", "function": spec})
    messages = [{"role": "user", "content": question}]
    while messages[-1]["role"] != "assistant":
        body = json.dumps({"model": "m", "messages": messages, "tools": listed}).encode()
        url = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
        with urllib.request.urlopen(url, body) as response:
            messages.append(json.load(response)["choices"][0]["message"])
        for call in messages[-1].get("tool_calls") or ():
            made = call["function"]
            if made["name"] == "final_answer":
                return messages
            try:
                reply = tools[made["name"]](**json.loads(made["arguments"]))
            except Exception as error:
                reply = {"error": f"{type(error).__name__}: {error}"}
            messages.append(
                {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(reply)}
            )
    return messages


class Desk:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self._monkeypatch = monkeypatch
        monkeypatch.chdir(folder)  # all code there counts as the program's

    def test(self, program, model, shifts, *flags):
        """Gives the rows of the shifted episodes. The clean ones must all be right."""

        def run(words, proxy, *_):
            with proxy.running(), self._monkeypatch.context() as patch:
                for name, value in (proxy.environment() | proxy.boundary_environment()).items():
                    patch.setenv(name, value)
                program()
            return command.Ending(0, False, "")

        self._monkeypatch.setattr(command, "run_unattended", run)
        self._monkeypatch.setattr(Upstream, "send", lambda _, request: _respond(model, request))
        self.out = self.folder / f"eval{next(IDS)}"
        fixed = ["--set=program.repeats=0", "--set=judge.model=none", f"--out={self.out}"]
        assert test.main([f"--shifts={shifts}", *flags, *fixed, "--", "true"]) == 0
        rows = list(journal.rows(self.out))
        assert all(row["correct"] for row in rows if row["shift"] == "clean")
        shifted = [row for row in rows if row["shift"] != "clean"]
        assert shifted
        return shifted
