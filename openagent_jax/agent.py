"""What passes between the episode driver and an agent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from openagent_jax.messages import Message, ToolCall

Tools = Sequence[dict[str, Any]] | None  # in OpenAI's format; None in the tag protocol
Stop = Literal["end", "token_limit", "context_full", "error"]
CRASH = "the agent crashed: "  # starts the error of an episode in which its own code failed


@dataclass(frozen=True)
class Reply:
    """One assistant turn. With stop `error`, `text` is the cause and the agent is not blamed."""

    key: int
    text: str
    stop: Stop = "end"
    ids: tuple[int, ...] = ()
    log_probs: tuple[float, ...] = ()
    read: tuple[int, ...] = ()  # the ids of the question or observation that this turn answers
    calls: tuple[ToolCall, ...] | None = None  # native ones; None if they are still in the text
    usage: tuple[int, int] = (0, 0)  # the tokens that a server counted: read, and written
    extra: Mapping[str, Any] | None = None  # a server's own fields, which it wants back
    traceback: str | None = None  # if the agent's own code has crashed


@dataclass(frozen=True)
class TurnEnd:
    """A turn ends at the first of `stops` that is not between the two marks of `ignored`."""

    stops: tuple[str, ...]
    ignored: tuple[str, str]


class Agent(Protocol):
    """Answers many conversations at once, in whatever order suits it."""

    @property
    def capacity(self) -> int:
        """How many conversations are worth keeping open."""

    def submit(self, key: int, messages: Sequence[Message], tools: Tools = None) -> None:
        """Asks for the next turn. A known key goes on with what followed its last turn."""

    def poll(self) -> list[Reply]:
        """Works until at least one submitted turn is ready."""

    def release(self, key: int) -> None:
        """Forgets a conversation that has ended."""
