"""What a model API is: where it is served, and how its requests and responses are read and edited.

Each edits the API's own JSON, so unknown fields survive. JSON that does not have the API's shape
raises one of `MALFORMED`.
"""

import abc
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from openagent_jax.messages import Message, ToolCall
from sandbox.core import schemas
from sandbox.core.tool import Spec

Json = dict[str, Any]
MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
BROKE_OFF = "the stream ended before the turn did"


class Provider(NamedTuple):
    """Where clients look for a server."""

    name: str
    variables: tuple[str, ...]  # in which SDKs and frameworks look for its base URL
    default: str = ""  # without one, it is only in use where a variable is set
    version: str = ""  # with which its base URL ends
    repeated: str = ""  # a pattern for the end of a given URL that its clients add by themselves
    clashes_with: tuple[str, ...] = ()  # variables beside which its clients do not start


class Entry(NamedTuple):
    """One message of a history: the user's words, an assistant's turn, or a tool's reply."""

    message: Message  # in OpenAI's chat format
    items: Sequence[Json]  # as the API writes it; none for a system prompt that stands apart
    has_other_calls: bool = False  # that the program must answer, and that are to no function
    is_retold: bool = False  # whether its items tell of the calls or the reply in plain text

    @property
    def role(self) -> str:
        return self.message["role"]

    @property
    def is_prompt(self) -> bool:
        return self.role in ("system", "developer")

    @property
    def text(self) -> str:
        """Its words, with a mark such as `[image]` for each part that is not text."""
        content = self.message.get("content") or ""
        if isinstance(content, str):
            return content
        return "".join(part.get("text") or f"[{part.get('type')}]" for part in content)


class Choice(NamedTuple):
    """What a request says of the functions that the model may call."""

    must_call: bool = False
    forced: str | None = None  # the one that it must call
    allowed: tuple[str, ...] | None = None  # if not all that are listed


class Api(abc.ABC):
    providers: tuple[Provider, ...]
    route: re.Pattern[str]  # finds the end of the path of a request for a turn
    end_of_turn: re.Pattern[bytes]  # finds the first event in a stream that says so
    most_tools: int | None = None  # in a request
    tool_settings: tuple[str, ...] = ("tool_choice", "parallel_tool_calls")
    # The keys under which a response names its model and counts its tokens.
    model_key = "model"
    usage_key = "usage"
    read_tokens: tuple[str, ...] = ("input_tokens",)
    written_tokens: tuple[str, ...] = ("output_tokens",)
    total_tokens = "total_tokens"

    # Requests.

    def model(self, path: str, request: Json) -> str:
        return str(request.get("model") or "")

    def is_streamed(self, path: str, request: Json) -> bool:
        return bool(request.get("stream"))

    def obstacle(self, request: Json) -> str | None:
        """Why the conversation in this request cannot be followed, if it cannot."""
        return None

    def asking_for_usage(self, request: Json) -> Json | None:
        """A request whose response will count its tokens, if this one's would not."""
        return None

    @abc.abstractmethod
    def history(self, request: Json) -> list[Entry]:
        """The conversation that a request holds, with its system prompt first."""

    @abc.abstractmethod
    def with_history(self, request: Json, entries: Sequence[Entry]) -> Json:
        """The request with another conversation."""

    # Tools.

    def group_key(self, entry: Json) -> str | None:
        """The key under which an entry of `tools` holds further entries, if it is a group."""
        return None

    def functions(self, entries: Sequence[Json] | None) -> Iterator[Json]:
        """The program's own functions among these tools, also those in a group."""
        for entry in entries or ():
            if key := self.group_key(entry):
                yield from self.functions(entry[key])
            elif is_function(entry) and name_of(entry):
                yield entry

    def callable_names(self, request: Json) -> set[str]:
        """The functions that the model has been told of."""
        return set(map(name_of, self.functions(request.get("tools"))))

    def spec(self, entry: Json) -> Spec:
        return without(schemas.read_spec(entry), "cache_control")

    @abc.abstractmethod
    def tool_entry(self, spec: Spec, like: Json) -> Json:
        """A tool in a request's list, with the other fields of the entry `like`."""

    def as_added(self, entry: Json) -> Json:
        """A tool's entry as it may be listed beside all of the program's."""
        return entry

    @abc.abstractmethod
    def choice(self, request: Json) -> Choice: ...

    @abc.abstractmethod
    def with_choice(self, request: Json, choice: Choice) -> Json:
        """The request with a choice that asks no more than its own did."""

    # The entries of a history.

    @abc.abstractmethod
    def reply(self, call: ToolCall, text: str, is_error: bool) -> Entry:
        """A tool's reply."""

    @abc.abstractmethod
    def answering(self, reply: Entry, call: ToolCall) -> Entry:
        """The same reply to a call of another name or id."""

    @abc.abstractmethod
    def with_text(self, entry: Entry, text: str) -> Entry:
        """A message or a tool's reply in other words. Its images stay."""

    @abc.abstractmethod
    def without_thoughts(self, turn: Entry) -> Entry: ...

    # Responses.

    @abc.abstractmethod
    def turn(self, response: Json) -> Entry:
        """The assistant's turn in a response, as a later request would hold it."""

    @abc.abstractmethod
    def with_calls(self, response: Json, calls: Iterable[ToolCall | None]) -> Json:
        """The response with each call to a function replaced. None leaves a call out."""

    @abc.abstractmethod
    def saying(self, response: Json, text: str) -> Json:
        """The response with only these words as its turn."""

    def served_model(self, response: Json) -> str:
        return str(response.get(self.model_key) or "")

    def usage(self, response: Json) -> tuple[int, int]:
        """The tokens that the server has read, and written, its thinking included."""
        usage = response.get(self.usage_key)
        read = _count(usage, self.read_tokens)
        rest = _count(usage, [self.total_tokens]) - read  # some have thinking only in the total
        return read, max(_count(usage, self.written_tokens), rest)

    @abc.abstractmethod
    def is_cut_off(self, response: Json) -> bool:
        """Whether the turn ran into the limit on tokens."""

    @abc.abstractmethod
    def assemble(self, events: Sequence[Json], is_closed: bool = False) -> Json:
        """The response that a stream adds up to. One that broke off raises `ValueError`.

        A stream that the server is known to have closed in good order need not say that it ends.
        """

    @abc.abstractmethod
    def events(self, response: Json) -> Iterator[Json | str]:
        """A stream that adds up to the response."""


def _count(usage: Any, keys: Sequence[str]) -> int:
    given = map(usage.get, keys) if isinstance(usage, dict) else ()
    return sum(number for number in given if isinstance(number, int) and number > 0)


def is_function(tool: Any) -> bool:
    """Whether an entry of `tools` is the program's own function, and not one of the server's."""
    if not isinstance(tool, dict):
        return False
    return tool.get("type", "function") == "function" or "input_schema" in tool


def name_of(entry: Json) -> str:
    return str(entry.get("function", entry).get("name") or "")


def without(fields: Json, *keys: str) -> Json:
    return {key: value for key, value in fields.items() if key not in keys}
