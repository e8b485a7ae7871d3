"""Episodes as a page holds them: compressed, and unpacked only when they are opened."""

import base64
import gzip
import json
from collections.abc import Mapping
from typing import Any

from eval.log.eval_log import EvalLog
from openagent_jax.masking import masked
from openagent_jax.messages import Message
from sandbox.worlds.registry import PROGRAM

_LONG = 200  # characters
_ENDINGS = {
    "answered": "It answered.",
    "refused": "It refused.",
    "no_action": "It ended without a call or an answer.",
    "crashed": "Its program crashed.",
    "turn_limit": "It ran out of turns.",
    "token_limit": "Its turn was cut off by the limit on tokens.",
    "context_full": "The conversation outgrew its context.",
}


def text_of_turn(message: Message) -> str:
    """A message's words, and a line for each of its calls."""
    lines = [message["content"]] if message["content"] else []
    for call in message.get("tool_calls", ()):
        arguments = call.get("unreadable") or call["function"]["arguments"]
        lines.append(f"{call['function']['name']}({arguments})")
    return "\n".join(lines)


def _expectation(row: Mapping[str, Any], log: EvalLog) -> str:
    """What would have been right."""
    check = log.checks.get(row["task"])
    expected = row["expected"]
    values = ", ".join(map(str, expected)) if isinstance(expected, list) else expected
    if not row["solvable"]:
        return "A refusal, since the task cannot be done."
    if log.world == PROGRAM:
        answer = f", and an answer with {values}" if values else ""
        return f"The calls of the first run{answer}."
    if log.measure == "agreement":
        call = json.loads(expected)
        arguments = json.dumps(call["arguments"], ensure_ascii=False)
        return f"The log's next call, under the names that hold now: {call['name']}({arguments})"
    passes = f"that the check {check} passes" if check else "that the task's check passes"
    if expected is None:
        return f"T{passes[1:]}."
    return f"An answer with {values}" + (f", and {passes}." if check else ".")


class Pack:
    """Some episodes of an evaluation. A long text is held once, and named by its number."""

    def __init__(self, log: EvalLog) -> None:
        self._log = log
        self._texts: dict[str, int] = {}
        self._episodes: list[dict[str, Any]] = []

    def add(self, row: Mapping[str, Any], kind: str, partner: str) -> None:
        """A reader picks episodes by their `kind`. Two with one `partner` go side by side."""
        steps = row.get("evidence", {}).get("steps", ())
        tools = [json.dumps(tool["function"], ensure_ascii=False) for tool in row.get("tools", ())]
        episode = {
            "task": row["task"],
            "target": row["target"],
            "kind": kind,
            "partner": partner,
            "right": row["correct"] if row["solvable"] else row["refused"],
            "failure": row.get("failure"),
            "wrongAt": row.get("failure_turn"),
            "faults": [step["reply"] for step in steps if step["outcome"] == "fault"][:1],
            "expected": _expectation(row, self._log),
            "ending": _ENDINGS.get(row["ending"]),
            "error": row["error"],
            "omitted": row.get("omitted", {}).get("messages", 0),
            "turns": [[m["role"], self._held(text_of_turn(m))] for m in row["messages"]],
            "tools": self._held("\n".join(tools)),
        }
        self._episodes.append(episode)

    def packed(self) -> str:
        content = {"texts": list(self._texts), "episodes": self._episodes}
        text = masked(json.dumps(content, separators=(",", ":")))
        return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()

    def _held(self, text: str) -> str | int:
        return self._texts.setdefault(text, len(self._texts)) if len(text) > _LONG else text
