"""What a model API's converter does. Each edits the API's own JSON, so unknown fields survive.

JSON that does not have the API's shape raises one of `MALFORMED`.
"""

import abc
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from openagent_jax.messages import Message, ToolCall
from sandbox.core.tool import Spec

Json = dict[str, Any]
MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
_TEXT_TYPES = ("text", "input_text", "output_text", "refusal")
_THOUGHT_TYPES = ("thinking", "redacted_thinking", "reasoning")


class Entry(NamedTuple):
    """One message of a history: the user's words, an assistant's turn, or a tool's reply."""

    message: Message  # in OpenAI's chat format
    items: Sequence[Json]  # as the API writes it; none for a system prompt that stands apart
    has_other_calls: bool = False  # that the program must answer, and that are to no function

    @property
    def role(self) -> str:
        return self.message["role"]

    @property
    def text(self) -> str:
        """Its words, with a mark such as `[image]` for each part that is not text."""
        content = self.message.get("content") or ""
        if isinstance(content, str):
            return content
        return "".join(part.get("text") or f"[{part.get('type')}]" for part in content)


class Api(abc.ABC):
    path: str  # of its requests, after the base URL
    end_of_turn: re.Pattern[bytes]  # finds the first event in a stream that says so

    @abc.abstractmethod
    def history(self, request: Json) -> list[Entry]:
        """The conversation that a request holds, with its system prompt first."""

    @abc.abstractmethod
    def with_history(self, request: Json, entries: Sequence[Entry]) -> Json:
        """The request with another conversation."""

    @abc.abstractmethod
    def turn(self, response: Json) -> Entry:
        """The assistant's turn in a response, as a later request would hold it."""

    @abc.abstractmethod
    def reply(self, call_id: str, text: str, is_error: bool) -> Entry:
        """A tool's reply."""

    @abc.abstractmethod
    def with_text(self, entry: Entry, text: str) -> Entry:
        """A user's message or a tool's reply in other words. Its images stay."""

    @abc.abstractmethod
    def with_calls(self, response: Json, calls: Sequence[ToolCall | None]) -> Json:
        """The response with each call to a function replaced. None leaves a call out."""

    @abc.abstractmethod
    def saying(self, response: Json, text: str) -> Json:
        """The response with only these words as its turn."""

    @abc.abstractmethod
    def tool_entry(self, spec: Spec, like: Json) -> Json:
        """A tool in a request's list, with the other fields of the entry `like`."""

    @abc.abstractmethod
    def usage(self, response: Json) -> tuple[int, int]:
        """The tokens that the server has read, and written."""

    @abc.abstractmethod
    def is_cut_off(self, response: Json) -> bool:
        """Whether the turn ran into the limit on tokens."""

    @abc.abstractmethod
    def assemble(self, events: Sequence[Json]) -> Json:
        """The response that a stream adds up to. One that broke off raises `ValueError`."""

    @abc.abstractmethod
    def events(self, response: Json) -> Iterator[Json | str]:
        """A stream that adds up to the response."""

    def obstacle(self, request: Json) -> str | None:
        """Why the conversation in this request cannot be followed, if it cannot."""
        return None


def is_function(tool: Any) -> bool:
    """Whether an entry of `tools` is the program's own function, and not one of the server's."""
    if not isinstance(tool, dict):
        return False
    return tool.get("type", "function") == "function" or "input_schema" in tool


def plain_content(content: Any) -> Any:
    """A content as one text, without thoughts. With an image or the like it stays a list."""
    if not isinstance(content, list):
        return content
    parts = []
    for part in content:
        if isinstance(part, str):
            parts.append({"type": "text", "text": part})
        elif part.get("type") in _TEXT_TYPES:
            parts.append({"type": "text", "text": part.get("text", part.get("refusal"))})
        elif part.get("type") not in _THOUGHT_TYPES:
            parts.append(part)
    if all(part.get("type") == "text" for part in parts):
        return "".join(part["text"] for part in parts)
    return parts


def content_with_text(content: Any, text: str) -> Any:
    """A content with `text` in place of all its text, where the first of that stood."""
    if not isinstance(content, list) or not content:
        return text
    parts = []
    is_placed = False
    for part in content:
        if part.get("type") not in _TEXT_TYPES:
            parts.append(part)
        elif not is_placed:
            parts.append({**part, "text": text})
            is_placed = True
    return parts


def count(usage: Any, *keys: str) -> int:
    """The sum of those counts that a server has given."""
    given = (usage.get(key) for key in keys) if isinstance(usage, dict) else ()
    return sum(number for number in given if isinstance(number, int))
