"""Measures what the proxy of `openagent test` adds to a request, and has 100 conversations at once.

This file is also the agent program that is measured.
"""

import concurrent.futures
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import httpx2

from benchmarks.mock_endpoint import completion, serving

_CONVERSATIONS = 100
_SCHEMA = {"type": "object", "properties": {"key": {"type": "string"}}, "required": ["key"]}
_TOOLS = [
    {
        "type": "function",
        "function": {
            "name": f"get_{n}",
            "description": "Reads a record. " * 12,
            "parameters": _SCHEMA,
        },
    }
    for n in range(20)
]
_SYSTEM = "You answer questions about records. " * 100
_CALLS = 3  # in a conversation


def _model(request: dict[str, Any]) -> tuple[int, Any]:
    """Reads one record three times, under whatever name its tool has. All calls have one id."""
    messages = request["messages"]
    if sum(message["role"] == "tool" for message in messages) == _CALLS:
        return completion(f"It is {json.loads(messages[-1]['content'])['value']}.")
    arguments = json.dumps({"key": messages[1]["content"].split()[-1]})
    function = {"name": request["tools"][0]["function"]["name"], "arguments": arguments}
    return completion({"tool_calls": [{"id": "c", "type": "function", "function": function}]})


def _converse(client: httpx2.Client, number: int) -> tuple[list[float], bool]:
    """The seconds that each request took, and whether the answer is this conversation's own."""
    question = {"role": "user", "content": f"Read K{number}"}
    messages: list[Any] = [{"role": "system", "content": _SYSTEM}, question]
    seconds = []
    while True:
        start = time.perf_counter()
        response = client.post("chat/completions", json={"messages": messages, "tools": _TOOLS})
        seconds.append(time.perf_counter() - start)
        message = response.json()["choices"][0]["message"]
        if not message.get("tool_calls"):
            return seconds, message["content"] == f"It is value-of-K{number}."
        function = message["tool_calls"][0]["function"]
        assert function["name"] == "get_0"
        reply = {
            "value": f"value-of-{json.loads(function['arguments'])['key']}",
            "notes": "x" * 1000,
        }
        messages += [message, {"role": "tool", "tool_call_id": "c", "content": json.dumps(reply)}]


def _program(at_once: int) -> None:
    with (
        httpx2.Client(base_url=os.environ["OPENAI_BASE_URL"], timeout=60) as client,
        concurrent.futures.ThreadPoolExecutor(at_once) as pool,
    ):
        found = list(pool.map(lambda number: _converse(client, number), range(_CONVERSATIONS)))
    milliseconds = 1000 * median(each for seconds, _ in found for each in seconds)
    print(json.dumps({"ms": milliseconds, "right": sum(right for _, right in found)}))


def _measure(url: str, at_once: int) -> dict[str, dict[str, float]]:
    program = [sys.executable, "-m", "benchmarks.proxy", str(at_once)]
    direct = subprocess.check_output(program, env=os.environ | {"OPENAI_BASE_URL": url})
    with tempfile.TemporaryDirectory() as out:
        flags = [f"--endpoint={url}", "--shifts=identity_erasure", f"--out={out}"]
        command = [sys.executable, "-m", "eval.test", *flags, "--", *program]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        clean, shifted = (json.loads(f.read_text()) for f in sorted(Path(out).glob("output/*")))
    return {"direct": json.loads(direct), "clean": clean, "shifted": shifted}


def main() -> None:
    with serving(_model) as url:
        runs = [_measure(url, at_once=1) for _ in range(3)]
        together = _measure(url, at_once=_CONVERSATIONS)
    for name in ("clean", "shifted"):
        added = median(run[name]["ms"] - run["direct"]["ms"] for run in runs)
        right = f"{together[name]['right']} of {_CONVERSATIONS} conversations at once were right"
        print(f"{name}: {added:.1f} ms added to a request at the median; {right}")


if __name__ == "__main__":
    if sys.argv[1:]:
        _program(int(sys.argv[1]))
    else:
        main()
