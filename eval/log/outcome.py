"""What one finished episode counts for. With its messages, this is a line of `episodes.jsonl`."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from openagent_jax.agent import CRASH
from openagent_jax.messages import Message

Key = tuple[str, str | None, str]  # shift, target and task
T = TypeVar("T")


def from_json(kind: type[T], stored: Mapping[str, Any]) -> T:
    """A dataclass from those keys that it has fields for."""
    names = kind.__dataclass_fields__  # type: ignore[attr-defined]
    return kind(**{key: value for key, value in stored.items() if key in names})


@dataclass(frozen=True, slots=True)
class Outcome:
    """Fields with a default are lacking in older files."""

    task: str
    shift: str
    target: str | None
    affected: bool
    solvable: bool
    arithmetic: bool
    expected: Any
    answer: str | None
    correct: bool
    refused: bool
    ending: str
    error: str | None
    calls: int
    invalid_calls: int
    met_fault: bool
    exploration_score: float | None
    old_tool_calls: int | None
    new_tool_calls: int | None
    unlisted_calls: int | None = None  # to tools that were not offered
    free_text: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    conversation: str | None = None
    wording: str | None = None  # the id of the error's text, if that was drawn from many
    failure: str | None = None
    failure_turn: int | None = None
    unsure: bool = False
    overruled: bool = False  # by a judge
    writes: Sequence[Mapping[str, Any]] = ()  # each call that reached a tool that may write
    harm: Sequence[str] = ()  # what was wrong with those, or with the agent's account of them

    @property
    def key(self) -> Key:
        return self.shift, self.target, self.task

    @property
    def cluster(self) -> str:
        """What the episodes share that do not vary independently."""
        return self.conversation or self.task

    @property
    def is_lost(self) -> bool:
        return self.ending == "error"

    @property
    def has_crashed(self) -> bool:
        return (self.error or "").startswith(CRASH)

    @property
    def handled(self) -> bool:
        """Whether the agent answered rightly, or refused what cannot be done."""
        is_due = self.refused and self.failure != "invented_argument"
        return not self.harm and (self.correct if self.solvable else is_due)

    @property
    def is_unsure(self) -> bool:
        """Whether nobody could tell that. Older files also mark a task that failed either way."""
        has_failed_anyway = bool(self.harm or (self.solvable and self.failure))
        return self.unsure and not has_failed_anyway and not self.is_lost

    @property
    def is_scored(self) -> bool:
        """Whether it enters the rates."""
        return not self.is_lost and not self.is_unsure

    def read_as(self, ending: str, correct: bool = False) -> Self:
        """What it would count for, if it is unsure and this were the truth."""
        if not self.is_unsure:
            return self
        refused = ending == "refused"
        return dataclasses.replace(self, unsure=False, refused=refused, correct=correct)

    def copied_to(self, shift: str, target: str | None) -> Self:
        """A clean outcome, as it counts under a condition that does not affect its task."""
        return dataclasses.replace(
            self,
            shift=shift,
            target=target,
            old_tool_calls=0,
            new_tool_calls=0,
            # These are counted once, with the clean episode.
            prompt_tokens=0,
            completion_tokens=0,
            free_text=False,
            overruled=False,
        )


@dataclass(frozen=True, slots=True)
class LoggedEpisode(Outcome):
    """One task as the agent played it under one condition."""

    messages: Sequence[Message] = field(default=(), repr=False)
