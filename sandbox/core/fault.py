"""A fault: a reply that a tool gives in place of its result. Faults are data."""

import json
from dataclasses import dataclass
from typing import Literal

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


@dataclass(frozen=True)
class StatefulFault:
    """A fault that later calls may mend or make worse. `stateful.FaultState` plays it.

    In `reply` and `helper_reply`, `$result` stands for JSON that is only known at the call.
    """

    kind: Literal["lost_reply", "false_success", "partial_reply", "wrong_record", "expired_auth"]
    tool: str  # its id
    reply: str
    wording: str | None = None  # the id of that text
    reaches_tool: bool = False  # whether the call is really made, and only its reply is changed
    is_decoy: bool = False  # whether the reply merely looks like the fault's, and all is well
    times: int | None = 1  # it passes after so many calls
    subject: str = ""  # only calls with this id meet it; if empty, those like the first call
    passed_on: str = ""  # the id of a parameter whose value has to come from an earlier reply
    helper: str = ""  # the id of an added tool that looks a write up, gives a page, or renews
    helper_reply: str = ""
    added_key: str = ""  # the id of an added parameter, under which a write is made only once
    kept: int = 0  # items of a list
    padding: tuple[str, ...] = ()  # made-up items, which make a list of a single value


@dataclass(frozen=True)
class Omission:
    """A value that was taken out of the question, and that the user gives when asked."""

    tool: str  # the ids of the tool that needs it, and of its parameter
    parameter: str
    value: str
    reply: str  # the user's
