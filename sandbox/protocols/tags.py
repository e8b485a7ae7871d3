"""The tag protocol: writing prompts, calls and observations, and reading what an agent says."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from openagent_jax.agent import TurnEnd
from openagent_jax.messages import is_shallow

TAGS = ("tool_call", "answer", "refuse")
TURN_END = TurnEnd(tuple(f"</{tag}>" for tag in TAGS), ("<think>", "</think>"))
MAX_TURN_CHARACTERS = 1_000_000
OBSERVATION = "Observation: "

INTRODUCTION = "You answer questions by calling tools. These are the tools:\n"
CALL_RULE = "Make one call per turn, in exactly this form:\n"
REPLY_RULE = 'The reply comes in the next message, after "Observation:".\n'
ANSWER_RULE = (
    "When you know the answer, give the value alone, prices and distances to one decimal: "
)
OWN_ANSWER_RULE = "When you are done, or have something to tell the user, write: "
REFUSAL_RULE = "\nIf the task cannot be done, do not guess, but say why: "

_THOUGHT = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_OPENING = re.compile(f"<({'|'.join(TAGS)})>")
_CLOSING = re.compile(f"</({'|'.join(TAGS)})>")
_CALL_START = re.compile(r"<tool_call>\s*+(?:```\w*+\s*+)?(?=\{)")


def system_prompt(
    specs: Sequence[Mapping[str, Any]],
    call_key: str = "arguments",
    refusal_rule: bool = True,
    own: str | None = None,
) -> str:
    """`own` is a user's prompt, which comes first; None stands for the sandbox."""
    form = f'<tool_call>{{"name": "TOOL", "{call_key}": {{"PARAMETER": VALUE}}}}</tool_call>\n'
    return (
        (f"{own}\n\n" if own else "")
        + f"{INTRODUCTION}{json.dumps(specs, ensure_ascii=False)}\n{CALL_RULE}{form}{REPLY_RULE}"
        + ending_rules(refusal_rule, own is None)
    )


def ending_rules(refusal_rule: bool, sandbox: bool = True) -> str:
    rule, body = (ANSWER_RULE, "VALUE") if sandbox else (OWN_ANSWER_RULE, "TEXT")
    refusal = REFUSAL_RULE + tagged("refuse", "REASON") if refusal_rule else ""
    return rule + tagged("answer", body) + refusal


def without_thoughts(text: str) -> str:
    """Blanking them out keeps every offset valid in the original."""
    return _THOUGHT.sub(lambda thought: " " * len(thought[0]), text)


def tagged(tag: str, body: str) -> str:
    return f"<{tag}>{body}</{tag}>"


def write_call(name: str, arguments: Mapping[str, Any], call_key: str = "arguments") -> str:
    return tagged("tool_call", json.dumps({"name": name, call_key: arguments}, ensure_ascii=False))


def write_error(message: str) -> str:
    return json.dumps({"error": message}, ensure_ascii=False)


@dataclass(frozen=True)
class Turn:
    """What counts of an agent's text."""

    text: str  # the part that enters the history
    tag: str | None = None  # None where the agent took no action
    body: str = ""  # of an answer or a refusal
    call: dict[str, Any] | None = None  # None in a call whose JSON is unreadable
    exact: bool = False  # whether it has the very form that the prompt asks for


def read_turn(text: str) -> Turn:
    """Finds the turn's one action. Never raises, and takes time linear in the text."""
    visible = without_thoughts(text)
    closing = _CLOSING.search(visible)
    if closing:
        text, visible = text[: closing.end()], visible[: closing.start()]
    closed = text
    if start := _CALL_START.search(visible):
        call, end = _read_object(visible, start.end())
        rest = visible[end:].strip().removeprefix("```")
        if call is None or rest.startswith(("}", "]", ",")):
            return Turn(text, "tool_call")
        if rest or (closing and closing[1] != "tool_call"):
            text = text[:end] + "</tool_call>"  # an unclosed call ran on into something else
        exact = bool(closing) and not rest and "`" not in start[0] and text == closed
        return Turn(text, "tool_call", call=call, exact=exact)
    openings = [m for m in _OPENING.finditer(visible) if not closing or m[1] == closing[1]]
    if not openings:
        return Turn(text)
    tag, body = openings[-1][1], visible[openings[-1].end() :].strip()
    return Turn(text, tag, body, exact=bool(closing and body) and tag != "tool_call")


def read_arguments(value: object) -> dict[str, Any] | None:
    """A call's arguments, which may be an object or one written out as a string."""
    if isinstance(value, str):
        text = value.strip()
        value, end = _read_object(text, 0)
        if end != len(text):
            return None
    return value if isinstance(value, dict) and is_shallow(value) else None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def _read_object(text: str, start: int) -> tuple[dict[str, Any] | None, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None, start
    return (value, end) if isinstance(value, dict) and is_shallow(value) else (None, start)
