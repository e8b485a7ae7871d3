"""Where shifts get their words. Tests, development and training each have their own."""

import abc
import itertools
import json
import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from sandbox.core.fault import as_template
from sandbox.core.tool import Listing, Tool

T = TypeVar("T")
NameStyle = Literal["synonym", "noisy", "erased"]


@dataclass(frozen=True, eq=False)
class Wordings(Generic[T]):
    """The ways to say one kind of thing. Nothing in `test` or `dev` may enter training data."""

    kind: str  # under which a world file may replace them
    test: Sequence[T]
    dev: Sequence[T]
    train: Sequence[T] = ()


@dataclass(frozen=True)
class Lexicon(abc.ABC):
    """The wordings of one split, and its ways to rename a tool."""

    split: Literal["test", "dev", "train"]
    replaced: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # by their kind

    def options(self, wordings: Wordings[T]) -> Sequence[T]:
        return self.replaced.get(wordings.kind) or getattr(wordings, self.split)

    def choose(self, wordings: Wordings[T], rng: random.Random) -> T:
        return rng.choice(self.options(wordings))

    def sample(self, wordings: Wordings[T], count: int, rng: random.Random) -> list[T]:
        """So many wordings, of which none comes twice before all have come."""
        options = self.options(wordings)
        drawn = rng.sample(options, min(count, len(options)))
        return list(itertools.islice(itertools.cycle(drawn), count))

    def error(self, kind: Wordings[str], rng: random.Random, **values: object) -> str:
        """A fault's whole reply. `values` fill its slots, but for `{tool}` and `{other}`."""
        return error_template(filled(self.choose(kind, rng), values))

    def subject(self, tool_name: str) -> str:
        """What the name and the description of a side tool call the tool that it belongs to."""
        return tool_name

    def can_rename(self, tool: Tool) -> bool:
        return True

    def trap_value(self, tool: Tool) -> str | float:
        """What the tool returns once it is a trap."""
        return "ok"

    def unfamiliar_name(self, tool: Tool, taken: Collection[str], rng: random.Random) -> str:
        """The name that a twin and its decoys share, but for a tag."""
        return self.tool_name(tool, "synonym", taken, rng)

    def description_under(self, name: str, tool: Tool, rng: random.Random) -> str:
        """Describes the tool's twin that has this name."""
        return self.twin_description(tool, rng)

    def lookalikes(self, tool: Tool) -> Sequence[Listing]:
        """Other jobs that sound like the tool's, if any are known."""
        return ()

    def decoy_descriptions(self, tool: Tool, rng: random.Random) -> Sequence[str]:
        """Four other jobs in the style of the tool's twins, or none. The first may give way."""
        return ()

    @abc.abstractmethod
    def tool_name(
        self, tool: Tool, style: NameStyle, taken: Collection[str], rng: random.Random
    ) -> str:
        """Another name for the tool, which is not among those `taken`."""

    @abc.abstractmethod
    def parameter_names(self, tool: Tool, rng: random.Random) -> Mapping[str, str]:
        """Other names for its parameters, by their ids."""

    @abc.abstractmethod
    def twin_description(self, tool: Tool, rng: random.Random) -> str:
        """Describes the tool's job in other words."""


def filled(message: str, values: Mapping[str, object]) -> str:
    """Fills these slots, and leaves the others open."""
    for slot, value in values.items():
        message = message.replace(f"{{{slot}}}", as_template(str(value)))
    return message


def error_template(message: str) -> str:
    """Wraps a message with slots as `{"error": ...}`. A template doubles its own braces."""
    return "{" + json.dumps({"error": message}, ensure_ascii=False) + "}"
