"""One conversation of a program's, as its model saw it."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from openagent_jax.agent import Stop
from openagent_jax.messages import Message, ToolCall, calls_of
from sandbox.core.arguments import read_arguments
from sandbox.core.router import Call
from sandbox.core.tool import Spec
from sandbox.formats.apis.api import Api, Entry, Json


@dataclass
class Transcript:
    messages: list[Message] = field(default_factory=list)  # in OpenAI's chat format, as text
    opening: int = 0  # the messages of its first request
    tools: dict[str, Spec] = field(default_factory=dict)  # all that the program has offered
    calls: list[Call] = field(default_factory=list)
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    # How its latest request has ended, and for an error why:
    stop: Stop = "end"
    error: str = ""
    is_rejected: bool = False  # whether that error would come again
    ran_out_of_turns: bool = False

    @property
    def is_lost(self) -> bool:
        """Whether it ended on an error that may pass."""
        return self.stop == "error" and not self.is_rejected

    def add(self, entry: Entry) -> None:
        role = "system" if entry.role == "developer" else entry.role
        message = Message(role=role, content=entry.text)
        if role == "tool":
            message["tool_call_id"] = entry.message.get("tool_call_id")
        if entry.message.get("is_error"):
            message["is_error"] = True
        if calls := calls_of(entry.message):
            message["content"] = entry.text or None
            message["tool_calls"] = list(map(_for_history, calls))
        self.messages.append(message)

    def add_tools(self, api: Api, entries: Mapping[str, Json]) -> None:
        for name, entry in entries.items():
            if name not in self.tools:
                with contextlib.suppress(ValueError):  # such a tool is passed on as it is
                    spec = api.spec(entry)
                    spec.pop("cache_control", None)
                    self.tools[spec["name"]] = spec

    def count(self, usage: tuple[int, int]) -> None:
        self.requests += 1
        self.prompt_tokens += usage[0]
        self.completion_tokens += usage[1]

    def finished(self) -> list[Message]:
        """The messages, where a call that the program never answered has an empty reply.

        A last turn with no reply at all is left without, as in a log that ends on a call.
        """
        messages = list(self.messages)
        while messages[-1]["role"] == "tool" and messages[-1]["content"] is None:
            messages.pop()
        if messages[-1]["role"] == "tool":
            messages = self.messages
        return [
            {**m, "content": m["content"] or ""} if m["role"] == "tool" else m for m in messages
        ]

    def as_row(self) -> dict[str, Any]:
        """The conversation as a row of a log."""
        tools = [{"type": "function", "function": spec} for spec in self.tools.values()]
        return {"messages": self.finished(), "tools": tools}


def _for_history(call: ToolCall) -> dict[str, Any]:
    arguments = read_arguments(call.arguments)
    written = call._replace(arguments=arguments or {}).to_json()
    return written if arguments is not None else {**written, "unreadable": str(call.arguments)}
