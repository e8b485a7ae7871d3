"""Episodes as a page holds them: compressed, and decompressed only when they are opened."""

import base64
import gzip
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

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


class View(NamedTuple):
    """Episodes that a reader pages through, with their partners beside them."""

    id: str
    title: str
    own: str  # the name of the transcripts on the right
    beside: str = ""  # and of those on the left
    about: str = ""
    left: str = ""  # the columns' headings
    right: str = ""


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


def compressed(log: EvalLog, rows: Iterable[Mapping[str, Any]]) -> str:
    """Rows as the viewer reads them. A long text is held once, and named by its number.

    A row also has a `kind`, by which a reader picks it. It is shown beside the episode that has
    the same `partner`, which is its task unless it names another.
    """
    texts: dict[str, int] = {}

    def interned(text: str) -> str | int:
        return texts.setdefault(text, len(texts)) if len(text) > _LONG else text

    episodes = []
    for row in rows:
        tools = [json.dumps(tool["function"], ensure_ascii=False) for tool in row.get("tools", ())]
        turns = [[each["role"], interned(text_of_turn(each))] for each in row["messages"]]
        episodes.append(_summary(row, log) | {"turns": turns, "tools": interned("\n".join(tools))})
    text = masked(json.dumps({"texts": list(texts), "episodes": episodes}, separators=(",", ":")))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _summary(row: Mapping[str, Any], log: EvalLog) -> dict[str, Any]:
    steps = row.get("evidence", {}).get("steps", ())
    return {
        **{key: row.get(key) for key in ("task", "target", "kind", "failure", "error")},
        "partner": row.get("partner", row["task"]),
        "right": row["correct"] if row["solvable"] else row["refused"],
        "wrongAt": row.get("failure_turn"),
        "faults": [step["reply"] for step in steps if step["outcome"] == "fault"][:1],
        "expected": _expectation(row, log),
        "ending": _ENDINGS.get(row["ending"]),
        "omitted": row.get("omitted", {}).get("messages", 0),
    }
