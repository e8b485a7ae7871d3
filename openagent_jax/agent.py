"""What passes between the episode driver and an agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypedDict


class Message(TypedDict):
    role: str
    content: str


Stop = Literal["end", "token_limit", "context_full", "error"]


@dataclass(frozen=True)
class Reply:
    """One assistant turn. With stop `error`, `text` is the cause and the agent is not blamed."""

    key: int
    text: str
    stop: Stop = "end"
    ids: tuple[int, ...] = ()
    log_probs: tuple[float, ...] = ()
    read: tuple[int, ...] = ()  # the ids of the question or observation that this turn answers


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

    def submit(self, key: int, messages: Sequence[Message]) -> None:
        """Asks for the next turn. A known key continues its conversation by one observation."""

    def poll(self) -> list[Reply]:
        """Works until at least one submitted turn is ready."""

    def release(self, key: int) -> None:
        """Forgets a conversation that has ended."""
