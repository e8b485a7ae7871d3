"""What evaluation and training ask of a world."""

import abc
import collections
import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from openagent_jax.errors import InputError
from sandbox.core.conversation import Conversation
from sandbox.core.episode import Episode
from sandbox.core.lexicon import Lexicon
from sandbox.core.protocol import Protocol
from sandbox.core.router import Perform
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Shift, ShiftFunction
from sandbox.core.solver import Solution
from sandbox.core.task import Task
from sandbox.core.tool import Spec, Tool


@dataclass(frozen=True)
class Setup:
    """How a world is opened."""

    protocol: Protocol
    split: str = "test"
    seed: int = 0
    paper: bool = False
    dry_run: bool = False  # if so, no episode is played, and opening it must change nothing


@dataclass(frozen=True)
class Knowledge:
    """What a world can tell PAFT about a list of tools, beyond their schemas."""

    tools: tuple[Tool, ...] = ()  # with their true jobs, so that the solver can find other routes
    perform: Perform | None = None  # gives the replies along such a route
    synonyms: tuple[str, ...] = ()  # rows of words that stand for each other in its domain

    def recognise(self, spec: Spec) -> Tool | None:
        """The known tool that has this very entry, if any."""
        return next((tool for tool in self.tools if tool.spec == spec), None)


class World(abc.ABC):
    """One split of a world. The defaults suit tools of which only the schemas are known."""

    name: str
    tasks: Sequence[Task]  # so ordered that the first N stand for all
    fingerprint: str | None = None  # of the files that it is read from
    tasks_fingerprint: str | None = None  # of the tasks alone, if they have a file to themselves
    generated = False  # whether a seed gives its tasks: a known number, with one list of tools
    recorded = False  # whether "right" only means "as in the log"
    tools_vary = False  # whether each task has tools of its own, and so a target of its own
    serial = False  # whether episodes share a state, and must take turns
    labels: Mapping[str, str] = {}  # the names of targets, by short labels
    wordings: Mapping[str, Sequence[str]] = {}  # in place of the shifts' own, by their kind
    own_shifts: Mapping[str, ShiftFunction] = {}  # for the shifts that need a world's knowledge
    unrouted: Collection[str] = ()  # the ids of the tasks for which no calls are known
    checks: Mapping[str, str] = {}  # by task, the name of a user's function that grades it
    left_out: Sequence[str] = ()  # the ids of a program's conversations that are no tasks
    notes: Sequence[str] = ()  # for the reader of the results
    solvability_rule = "A task is solvable if a working tool is listed for each of its known calls."

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abc.abstractmethod
    def clean(self, task: Any) -> Scenario:
        """One of its tasks, with nothing changed."""

    @abc.abstractmethod
    def solve(self, task: Any, scenario: Scenario) -> Solution | None:
        """The task's solution in a scenario that may be shifted, or None if it has none."""

    @abc.abstractmethod
    def begin(self, task: Any, scenario: Scenario, max_turns: int) -> Episode:
        """A new episode, with the means to do its calls and to grade it."""

    def demonstrations(self) -> Sequence[Conversation]:
        """The conversations to train on. A world with live tools has one a task, in order."""
        raise InputError(f"{self.name} has nothing to train on; give --data")

    def close(self) -> None:  # noqa: B027
        """Ends what it has started."""

    def knowledge(self) -> Sequence[Knowledge]:
        """Of each list of tools that it knows."""
        return ()

    def lexicon(self, general: Lexicon) -> Lexicon:
        """What shifts rename its tools with. The `general` one makes names up."""
        return general

    def is_changed(self, task: Any, before: Tool, after: Tool) -> bool:
        """Whether the difference between two versions of a needed tool matters to the task."""
        return before != after

    def shows_replies(self, task: Any) -> bool:
        """Whether the agent has to read a tool's reply in this task."""
        return True

    def check_hosts(self, count: int) -> None:
        if self.serial and count > 1:
            raise InputError(f"{self.name} has one state for all episodes; use a single host")

    def target_name(self, target: str) -> str:
        return target

    def targets(self, shift: Shift) -> Sequence[str]:
        """The ids of the tools that the tasks use and the shift suits, the most used first."""
        return [tool.id for tool in self._used_tools if shift.suits(tool)]

    def needed_tools(self, task: Any) -> dict[str, Tool]:
        """The tools of the task's clean solution, by id, with the optional ones."""
        solution = self.solve(task, self.clean(task))
        return {tool.id: tool for tool in (*solution.plan, *solution.optional)} if solution else {}

    def learn_routes(self, routes: Mapping[str, Sequence[str] | None]) -> None:  # noqa: B027
        """Takes the tools with which an agent has solved `unrouted` tasks. None if it has not."""

    def statement(self, task: Any) -> Any:
        """What the task asks, apart from the tools. Evaluations with other tools pair by it."""
        return [self.fingerprint, task.question]

    @functools.cached_property
    def _used_tools(self) -> list[Tool]:
        counts = collections.Counter[str]()
        tools = {}
        for task in self.tasks:
            needed = self.needed_tools(task)
            counts.update(needed.keys())
            tools.update(needed)
        return [tools[tool_id] for tool_id, _ in counts.most_common()]
