"""A fault: a reply that a tool gives in place of its result. Faults are data."""

import json
from dataclasses import dataclass

from sandbox.core.tool import Tool


def error_reply(message: str) -> str:
    return json.dumps({"error": message}, ensure_ascii=False)


def as_template(reply: str) -> str:
    """A fault's `reply` that gives this very text."""
    return reply.replace("{", "{{").replace("}", "}}")


@dataclass(frozen=True)
class Fault:
    """Of `tools`, the one that the agent calls first is the one that fails, from then on.

    In `reply`, `{tool}` stands for that tool's name, and `{other}` for the name of the tool that
    does the same job.
    """

    tools: tuple[str, ...]  # their ids
    reply: str
    times: int | None = None  # it passes after so many calls
    plain_after: int = 1  # so many failures, an agent can tell that it will not pass
    wording: str | None = None  # the id of its text, if that was drawn from many
    unlisted: str = ""  # a tool that its error names as the successor, although none has that name
    # For a value that has changed:
    parameter: str = ""  # its id
    new_value: int | None = None  # calls with this value go through
    real_value: int | None = None  # what the real tool is then given

    @property
    def lasting(self) -> bool:
        """Whether nothing gets a call to the failed tool through."""
        return self.new_value is None and self.times is None

    def written(self, tool: Tool, other: Tool | None) -> str:
        """The whole reply, as the agent gets it from `tool`."""
        return self.reply.format(tool=tool.name, other=other and other.name)
