"""What a shift is: a pure, seeded change to a scenario, which tests an agent or trains one."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sandbox.core.conversation import Turn
from sandbox.core.lexicon import Lexicon
from sandbox.core.scenario import Scenario
from sandbox.core.task import Task
from sandbox.core.tool import Tool

LAYOUTS = 4  # system prompts per condition
OWN_TIER = 5  # of pairs, and of users' own shifts
# What shifts change, in the order in which the two of a pair are applied.
Aspect = Literal["route", "parameters", "faults", "name", "others", "replies", "call", "question"]
# A task as it is done with nothing changed, from its question on. Calls name tools by their ids.
Example = Sequence[Turn]


@dataclass(frozen=True)
class ShiftContext:
    """All that a shift's functions go by, besides the scenario."""

    lexicon: Lexicon
    target: str  # a tool's id; it may be empty for a shift without targets
    rng: random.Random  # differs from task to task
    layout: random.Random  # one of a few, for what goes into the prompt, which tasks then share
    task: Task | None = None  # None in a recorded conversation
    twin_may_fail: bool = True  # in place of the target, if it is called first
    layout_number: int = 0
    varies_errors: bool = False  # whether they are drawn from `shifts/error_texts`
    needed: tuple[str, ...] = ()  # the ids of the tools in the task's clean solution
    example: Example = ()  # empty where the world has none


ShiftFunction = Callable[[Scenario, ShiftContext], Scenario]


def unchanged(scenario: Scenario, context: ShiftContext) -> Scenario:
    return scenario


class Targets(NamedTuple):
    """The tools that a shift can be aimed at."""

    include: Callable[[Tool], bool]
    described: str = "suits it"  # follows "no tool that the tasks use"
    # If a shift has this, it only affects the tasks whose use of the tool lends itself to it.
    fits: Callable[[Tool, Example], bool] | None = None


ANY_TOOL = Targets(lambda tool: True)
# For a shift whose cure repeats the call.
READING_TOOLS = Targets(lambda tool: not tool.writes, "is marked as reading")

# What a shift may need of a world. It has these four or not; all else it meets with a function.
CALL_KEY = "a protocol whose form of call can change"
REPLIES = "a reply to read"
A_VALUE = "an id in a question that a call needs"
STATE = "episodes that go on after a call"


@dataclass(frozen=True, eq=False)
class Shift:
    """It has two steps, since PAFT changes the prompt once for a whole group of episodes."""

    id: str
    title: str
    changed: str  # what it changes, for a reader of the results
    advice: str  # for the owner of an agent that it breaks
    tier: int
    change_prompt: ShiftFunction = unchanged  # the tools, or the form of a call
    change_episode: ShiftFunction = unchanged  # the question, or what tools reply
    needs: str = ""  # of a world
    targets: Targets | None = None  # if it changes one tool, and so has a condition for each
    aspect: Aspect | None = None  # it pairs with the shifts that have another
    operator: str = ""  # its name in `paft.operators`, if it also trains
    covered_by: tuple[str, ...] = ()  # other training data with this kind of change
    ours: bool = False  # whether the paper lacks it
    parts: tuple["Shift", ...] = ()  # of a pair
    one_of_each: tuple[tuple[str, ...], ...] = ()  # of a compound: the ids that it draws from

    @property
    def targeted(self) -> bool:
        return self.targets is not None

    @property
    def taught_by(self) -> tuple[str, ...]:
        return (*self.covered_by, self.operator) if self.operator else self.covered_by

    @property
    def is_users(self) -> bool:
        """Whether it is a user's own, of which nobody can tell what it leaves untouched."""
        return self.tier == OWN_TIER and not self.parts

    @property
    def is_worlds(self) -> bool:
        """Whether a world has to supply its function."""
        return self.needs not in ("", CALL_KEY, REPLIES, A_VALUE, STATE)

    @property
    def fits_any_world(self) -> bool:
        """Whether it needs neither a world's function nor a certain protocol."""
        return self.needs in ("", REPLIES, A_VALUE, STATE)

    def suits(self, tool: Tool) -> bool:
        return self.targets is None or self.targets.include(tool)

    def fits(self, tool: Tool, example: Example) -> bool:
        return self.targets is None or not self.targets.fits or self.targets.fits(tool, example)
