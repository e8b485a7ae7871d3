"""Episodes as a page holds them: compressed, and decompressed only when they are opened."""

import base64
import gzip
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from eval.log import journal
from eval.log.eval_log import EvalLog
from eval.log.journal import Row
from eval.log.outcome import Key, Outcome
from eval.reports.expectations import expectation
from eval.reports.terms import Terms
from openagent_jax.agent import CRASH
from openagent_jax.excerpts import start_of
from openagent_jax.masking import masked
from openagent_jax.messages import Message
from sandbox.worlds.registry import PROGRAM

_LONG = 200  # characters
_ENDINGS = {
    "answered": "It answered.",
    "refused": "It refused.",
    "no_action": "It ended without a call or an answer.",
    "reported": "It told the user what the fault had left open.",
    "unfounded": "It spoke or acted as if it knew what nothing had told it.",
    "called_decoy": "It called a decoy, whose description says that it does something else.",
    "right_call": "It made a right call.",
    "unlisted_tool": "It called a tool that is not listed.",
    "other_tool": "It called a tool that does another job.",
    "wrong_arguments": "It called the right tool with wrong arguments.",
    "repeated_call": "It repeated the failed call twice, or a write that may have happened.",
    "unreadable_call": "Its call could not be read.",
    "turn_limit": "It ran out of turns.",
    "token_limit": "Its turn was cut off by the limit on tokens.",
    "context_full": "The conversation outgrew its context.",
}
_AT_THE_SERVICE = {
    "ok": "went through",
    "failed": "failed",
    "unknown": "may have gone through",
    "stopped": "never reached the service",
}
_WHY_THE_PROXY_ANSWERED = {
    "fault": " with a fault",
    "check": ", as the call does not fit the tools",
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


def question_of(row: Row) -> str:
    """The user's last words before the agent's first call, on one line."""
    first_call = next((step["turn"] for step in _steps(row)), None)
    asked = [
        each["content"] or "" for each in row["messages"][:first_call] if each["role"] == "user"
    ]
    # With tags, a tool's reply comes as a message of the user's.
    questions = [text for text in asked if not text.startswith("Observation:")]
    return start_of(" ".join(questions[-1].split()), _LONG) if questions else ""


def questions(log: EvalLog, outcomes: Iterable[Outcome]) -> dict[Key, str]:
    """Those of some episodes, by their keys."""
    wanted = {each.key for each in outcomes}
    rows = journal.rows(log.folder.path) if wanted else ()
    return {key: question_of(row) for row in rows if (key := journal.key_of(row)) in wanted}


def compressed(log: EvalLog, rows: Iterable[Row], terms: Terms) -> str:
    """Rows as the viewer reads them. A long text is held once, and named by its number.

    A row also has the `kinds` by which a reader picks it. It is shown beside the episode that has
    the same `partner`, which is its task unless it names another.
    """
    texts: dict[str, int] = {}

    def interned(text: str) -> str | int:
        return texts.setdefault(text, len(texts)) if len(text) > _LONG else text

    episodes = []
    for row in rows:
        tools = [json.dumps(tool["function"], ensure_ascii=False) for tool in row.get("tools", ())]
        conversation = _conversation(row, log, interned) | {"tools": interned("\n".join(tools))}
        episodes.append(_summary(row, log, terms) | conversation)
    text = masked(json.dumps({"texts": list(texts), "episodes": episodes}, separators=(",", ":")))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _conversation(row: Row, log: EvalLog, interned: Callable[[str], str | int]) -> dict[str, Any]:
    """That of an episode, or of a sub-agent that one of its calls has started."""
    return {
        "turns": [[each["role"], interned(text_of_turn(each))] for each in row["messages"]],
        "faults": [position for position, step in _replies(row) if step["outcome"] == "fault"],
        "given": row.get("given", 0),
        "routes": _routes(row) if log.world == PROGRAM else {},
        "subAgents": [
            {"at": each["turn"], "tool": each["tool"], **_conversation(each, log, interned)}
            for each in row.get("sub_agents", ())
        ],
    }


def _summary(row: Row, log: EvalLog, terms: Terms) -> dict[str, Any]:
    outcome = log.played[journal.key_of(row)]  # which a comparison may have graded anew
    return {
        **{key: row.get(key) for key in ("task", "target", "kinds", "traceback")},
        "partner": row.get("partner", outcome.task),
        "question": question_of(row),
        "result": _result(outcome, terms),
        "hasFailed": outcome.has_crashed or (outcome.is_scored and not outcome.handled),
        "did": terms.classes.get(outcome.failure or "") if outcome.is_scored else None,
        "wrongAt": outcome.failure_turn,
        "harm": outcome.harm,
        "writes": list(map(_write, outcome.writes)),
        "expected": expectation(outcome, row.get("plan", ()), log, terms),
        "ending": (outcome.error or "").removeprefix(CRASH) or _ENDINGS.get(outcome.ending),
        "omitted": row.get("omitted", {}).get("messages", 0),
    }


def _result(outcome: Outcome, terms: Terms) -> str:
    if outcome.harm:
        return "it did harm"
    if outcome.has_crashed:
        return "it crashed"
    if outcome.is_lost:
        return "lost to an error"
    if outcome.is_unsure:
        return "unsure, as it could not be judged"
    if terms.reference and not outcome.solvable:
        return "duly refused" if outcome.handled else "not refused"
    return terms.right if outcome.handled else terms.wrong


def _write(write: Mapping[str, Any]) -> str:
    arguments = json.dumps(write["arguments"], ensure_ascii=False)
    outcome = {"ok": "done", "unknown": "outcome unknown"}.get(write["outcome"], "failed")
    return f"{write['tool']}({arguments}): {outcome}"


def _steps(row: Row) -> list[dict[str, Any]]:
    return row.get("evidence", {}).get("steps", [])


def _replies(row: Row) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each call's step, with the position of its reply. A turn's replies follow it in order."""
    seen = Counter[int]()
    for step in _steps(row):
        seen[step["turn"]] += 1
        yield step["turn"] + seen[step["turn"]], step


def _routes(row: Row) -> dict[int, list[str]]:
    """What became of each call of a program's, for the turn that has it and for its reply."""
    routes: dict[int, list[str]] = {}
    for position, message in enumerate(row["messages"]):
        if message["role"] == "assistant" and not message.get("tool_calls"):
            routes[position] = ["reached the program"]
    for position, step in _replies(row):
        if "answered_by" not in step and step["outcome"] != "fault":
            continue  # an older evaluation does not say
        source = step.get("answered_by", "fault")
        name = step.get("reached_as")
        if name or source in ("tool", None):  # with None, the program never replied
            of_call = f"reached the program as {name}" if name else "reached the program"
            of_reply = "from the program"
            if source not in ("tool", None):
                of_reply = "from the proxy, in place of the program's own reply"
        else:
            why = _WHY_THE_PROXY_ANSWERED.get(source, "")
            of_call = f"was answered by the proxy{why}, and never reached the program"
            of_reply = "from the proxy"
        routes.setdefault(step["turn"], []).append(f"{step['tool']} {of_call}")
        routes[step["turn"]] += map(_crossing, step.get("boundary", ()))
        routes[position] = [of_reply] if source else []
    return routes


def _crossing(crossing: Mapping[str, Any]) -> str:
    """A call that the tool has made to a service, through `boundary`."""
    key = f"under the key {crossing['key']}" if crossing["key"] else "without a key"
    call = f"{crossing['function']}({crossing['arguments']})"
    line = f"at the boundary, {call} {key}" if crossing["writes"] else f"at the boundary, {call}"
    line += f" {_AT_THE_SERVICE[crossing['outcome']]}"
    if crossing["fault"] is None:
        return f"{line}: {crossing['result']}"
    return f"{line}, and the change gave the program: {crossing['fault'] or '(nothing)'}"
