"""The conversations that went through the proxy without being followed, and why."""

import collections
import hashlib
import itertools
import json
import re
from collections.abc import Sequence
from typing import Any

from sandbox.formats.apis.api import Entry, Json

_HISTORY_KEYS = ("messages", "input", "contents")
_DESCRIBES_TOOLS = re.compile(r"(?i)\b(tools|functions)\b|\baction input\b|<tool")


class Unfollowed:
    """Its requests may be of any API, also of one that we do not speak."""

    def __init__(self) -> None:
        self._requests: dict[bytes, tuple[bytes, str]] = {}  # by hash: its opening's, and the cause

    def add(self, request: Json, cause: str) -> None:
        if request.get("tools") or request.get("functions"):
            self._requests[_hash(request)] = (_hash(_opening(request)), cause)

    def withdraw(self, request: Json) -> None:
        """Notes that a request has been followed, as it may be when the program repeats it."""
        if self._requests:
            self._requests.pop(_hash(request), None)

    def causes(self) -> collections.Counter[str]:
        """How many conversations each cause has kept from being followed."""
        cause_by_opening = dict(reversed(list(self._requests.values())))
        return collections.Counter(cause_by_opening.values())


def why_no_functions(request: Json, history: Sequence[Entry]) -> str:
    """What a program did, whose request for a turn lists no function."""
    if request.get("tools") or request.get("mcp_servers"):
        return "offered its model only the server's own or free-form tools, which cannot be shifted"
    if any(_DESCRIBES_TOOLS.search(entry.text) for entry in history[:2]):
        return (
            "sent no `tools`, and seems to describe them only in its prompt, where they cannot be "
            "shifted; use your framework's native tool calling"
        )
    return "offered its model no `tools`, so none can be shifted"


def _hash(value: Any) -> bytes:
    return hashlib.sha256(json.dumps(value).encode()).digest()


def _opening(request: Json) -> Any:
    """The messages before the model's first turn."""
    history = next((request[key] for key in _HISTORY_KEYS if key in request), request)
    if not isinstance(history, list):
        return history
    return list(itertools.takewhile(_is_prompt, history))


def _is_prompt(message: Any) -> bool:
    return isinstance(message, dict) and message.get("role") in ("system", "developer", "user")
