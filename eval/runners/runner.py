"""What plays an evaluation's episodes: a function, an endpoint, a model, a program or a client."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from eval.costs import Budget
from eval.plan import Plan, PlannedEpisode
from openagent_jax.runs import Run
from sandbox.core.episode import Episode
from sandbox.shifts.cases import Case

OnEnd = Callable[[Case, Episode], None]


class ServedModel(Protocol):
    """A model that we can put a question of our own to."""

    name: str
    budget: Budget  # which `ask` spends

    def ask(self, prompt: str) -> str:
        """Its reply. Raises `LostError` if there is none."""


@dataclass(frozen=True)
class Subject:
    """The agent that is being evaluated."""

    name: str
    identity: Mapping[str, Any]  # what must be the same for an evaluation to go on
    flags: Sequence[str] = ()  # the verb and the flags that name it
    sources: Mapping[str, str] = field(default_factory=dict)  # hashes of its files, by path
    trained_on: tuple[str, ...] | None = None  # kinds of change, if known
    run: Run | None = None  # that trained it, if it is one of ours
    served: ServedModel | None = None  # its model, if a server runs that

    @property
    def kind(self) -> str:
        return self.identity["kind"]


class Runner(Protocol):
    @property
    def subject(self) -> Subject: ...

    def play(self, plan: Plan, episodes: Sequence[PlannedEpisode], on_end: OnEnd) -> None:
        """Plays these episodes, or those that the agent gets to, in any order."""
