"""What a shift is: a pure, seeded function from a scenario to a scenario."""

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from sandbox.core.scenario import Scenario
from sandbox.core.task import Task
from sandbox.core.tool import Tool
from sandbox.core.wordings import Texts, Wordings

NameStyle = Literal["twins", "noisy", "erased"]


class Aliases(Protocol):
    """The other names and descriptions that shifts give to a world's tools."""

    def can_rename(self, tool: Tool) -> bool: ...

    def tool_name(self, tool: Tool, style: NameStyle, taken: Collection[str]) -> str:
        """A name that is not among those `taken`."""

    def parameter_names(self, tool: Tool) -> Mapping[str, Texts]:
        """For each parameter's id, its new name in each of some styles."""

    def twin_description(self, tool: Tool, scenario: Scenario, rng: random.Random) -> str:
        """Describes the tool's job in other words."""

    def trap_value(self, tool: Tool) -> str | float:
        """What the tool returns once it is a trap."""


@dataclass(frozen=True)
class Draw:
    """What a shift may draw on."""

    task: Task
    target: str  # a tool id; empty for a shift without targets
    words: Wordings
    aliases: Aliases
    rng: random.Random  # differs from task to task
    layout: random.Random  # one of a few, for the system prompt, so that tasks still share it
    paper: bool
    other: Callable[[str], "OtherShift | None"]  # by its id; None if it does not apply


ShiftFunction = Callable[[Scenario, Draw], Scenario]


class OtherShift(NamedTuple):
    apply: ShiftFunction
    targets: Sequence[str]  # for this task


@dataclass(frozen=True)
class Shift:
    id: str
    tier: int
    apply: ShiftFunction | None = None  # None if it is for a world to supply
    needs: str = ""  # what a world must then know
    targeted: bool = False  # whether it changes one tool, and so has a condition for each
    taught_by: tuple[str, ...] = ()  # the training data with this kind of change
    reading: bool = False  # whether it is only for tools that read, as its cure repeats the call
    needs_parameters: bool = False
    ours: bool = False  # whether the paper lacks it
    parts: tuple["Shift", ...] = ()  # of a pair

    @property
    def is_users(self) -> bool:
        """Whether it is a user's own, of which nobody can tell what it leaves untouched."""
        return self.tier > 4 and not self.parts

    def suits(self, tool: Tool) -> bool:
        if self.reading and tool.writes:
            return False
        return bool(tool.parameters) or not self.needs_parameters
