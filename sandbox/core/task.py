"""A task, as far as all worlds agree on it. Each world adds what it needs to grade one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Fact:
    """A value that a question gives, such as a phone number. It is None where it was left out."""

    key: str  # the kind of value, as a job `takes` it
    value: str | None


class Goal(Protocol):
    """What a question means, in a world that knows."""

    @property
    def facts(self) -> Sequence[Fact]: ...

    @property
    def needs_arithmetic(self) -> bool: ...


@dataclass(frozen=True)
class Task:
    id: str
    index: int  # among the tasks of its split
    question: str
    goal: Goal | None = field(default=None, kw_only=True)
    cluster: str | None = field(default=None, kw_only=True)  # shared by tasks that go together
