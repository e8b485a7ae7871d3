"""The tags in an agent's text, such as `<tool_call>` and `<answer>`: writing and reading them."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sandbox.core.arguments import read_object

TAG_NAMES = ("tool_call", "answer", "refuse")
THOUGHT_MARKS = ("<think>", "</think>")

_THOUGHT = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_OPENING = re.compile(f"<({'|'.join(TAG_NAMES)})>")
_CLOSING = re.compile(f"</({'|'.join(TAG_NAMES)})>")
_CALL_START = re.compile(r"<tool_call>\s*+(?:```\w*+\s*+)?(?=\{)")


def without_thoughts(text: str) -> str:
    """Blanks out what is between `<think>` tags, so that offsets stay valid in the original."""
    return _THOUGHT.sub(lambda thought: " " * len(thought[0]), text)


def tagged(tag: str, body: str) -> str:
    return f"<{tag}>{body}</{tag}>"


def write_call(name: str, arguments: Mapping[str, Any], call_key: str = "arguments") -> str:
    return tagged("tool_call", json.dumps({"name": name, call_key: arguments}, ensure_ascii=False))


@dataclass(frozen=True)
class TaggedText:
    """What counts of an agent's text."""

    text: str  # the part that enters the history
    tag: str | None = None  # None where the agent took no action
    body: str = ""  # of an answer or a refusal
    call: dict[str, Any] | None = None  # None in a call whose JSON is unreadable
    exact: bool = False  # whether it has the very form that the prompt asks for


def read_turn(text: str) -> TaggedText:
    """Finds the turn's one action. Never raises, and takes time linear in the text."""
    visible = without_thoughts(text)
    closing = _CLOSING.search(visible)
    closed_tag = closing[1] if closing else None
    if closing:
        text = text[: closing.end()]
        visible = visible[: closing.start()]
    if start := _CALL_START.search(visible):
        return _read_call(text, visible, start, closed_tag)
    openings = [each for each in _OPENING.finditer(visible) if closed_tag in (None, each[1])]
    if not openings:
        return TaggedText(text)
    tag = openings[-1][1]
    body = visible[openings[-1].end() :].strip()
    return TaggedText(text, tag, body, exact=bool(closing and body) and tag != "tool_call")


def _read_call(text: str, visible: str, start: re.Match[str], closed_tag: str | None) -> TaggedText:
    call, end = read_object(visible, start.end())
    rest = visible[end:].strip().removeprefix("```")
    if call is None or rest.startswith(("}", "]", ",")):
        return TaggedText(text, "tool_call")
    if rest or closed_tag not in (None, "tool_call"):  # it ran on into something else
        return TaggedText(text[:end] + "</tool_call>", "tool_call", call=call)
    is_fenced = "`" in start[0]
    return TaggedText(text, "tool_call", call=call, exact=bool(closed_tag) and not is_fenced)
