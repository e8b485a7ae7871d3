"""What evaluation and training ask of a world."""

import abc
import collections
import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from openagent_jax.errors import InputError
from sandbox.core.conversation import Conversation
from sandbox.core.episode import Episode
from sandbox.core.lexicon import Lexicon
from sandbox.core.protocol import Protocol
from sandbox.core.router import Perform
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Example, Shift, ShiftFunction
from sandbox.core.solver import Solution
from sandbox.core.task import Task
from sandbox.core.tool import Spec, Tool


@dataclass(frozen=True)
class Setup:
    """How a world is opened."""

    protocol: Protocol
    split: str = "test"
    seed: int = 0
    dry_run: bool = False  # if so, no episode is played, and opening it must change nothing
    our_shifts: bool = True  # whether `all` and the tiers have the shifts that the paper lacks
    twin_may_fail: bool = True  # in place of a fault's target, if the agent calls it first
    varies_errors: bool = True  # whether they have many wordings, which tell no label

    def as_in_the_paper(self) -> "Setup":
        """The preset that `--paper` stands for."""
        protocol = self.protocol.without_refusal_rule
        return replace(
            self, protocol=protocol, our_shifts=False, twin_may_fail=False, varies_errors=False
        )


@dataclass(frozen=True)
class Knowledge:
    """What a world can tell PAFT about a list of tools, beyond their schemas."""

    tools: tuple[Tool, ...] = ()  # with their true jobs, so that the solver can find other routes
    perform: Perform | None = None  # gives the replies along such a route
    synonyms: tuple[str, ...] = ()  # rows of words that stand for each other in its domain

    def recognise(self, spec: Spec) -> Tool | None:
        """The known tool that has this very entry, if any."""
        tool = self._by_name.get(spec["name"])
        return tool if tool and tool.spec == spec else None

    @functools.cached_property
    def _by_name(self) -> dict[str, Tool]:
        return {tool.name: tool for tool in self.tools}


class World(abc.ABC):
    """One split of a world: tasks, a clean scenario and a solution for each, and working tools.

    A new one needs `name`, `tasks` and the first four methods. All else has a default, which suits
    tools of which only the schemas are known.
    """

    name: str
    tasks: Sequence[Task]  # so ordered that the first N stand for all

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abc.abstractmethod
    def clean(self, task: Any) -> Scenario:
        """One of its tasks, with nothing changed."""

    @abc.abstractmethod
    def solve(self, task: Any, scenario: Scenario) -> Solution | None:
        """The task's solution in a scenario that may be shifted, or None if it has none."""

    def perform(self, tool: Tool, arguments: dict[str, Any]) -> str:
        """Does a tool's job, with arguments by parameter id. May raise `CallError`."""
        raise NotImplementedError

    def accepts(self, task: Any, answer: str, expected: Any) -> bool:
        """Whether the agent's answer is the solution's."""
        raise NotImplementedError

    def begin(self, task: Any, scenario: Scenario, max_turns: int) -> Episode:
        """A new episode. A world whose episodes have a state writes this, and not the two above."""

        def accepts(answer: str) -> bool:
            solution = self.solve(task, scenario)
            return solution is not None and self.accepts(task, answer, solution.answer)

        return Episode(scenario, self.perform, max_turns, accepts)

    def close(self) -> None:  # noqa: B027
        """Ends what it has started."""

    # How it is played.

    generated = False  # whether a seed gives its tasks: a known number, with one list of tools
    recorded = False  # whether "right" only means "as in the log"
    serial = False  # whether episodes share a state, and must take turns
    unrouted: Collection[str] = ()  # the ids of the tasks for which no calls are known

    def learn_routes(self, routes: Mapping[str, Sequence[str] | None]) -> None:  # noqa: B027
        """Takes the tools with which an agent has solved `unrouted` tasks. None if it has not."""

    def check_hosts(self, count: int) -> None:
        if self.serial and count > 1:
            raise InputError(f"{self.name} has one state for all episodes; use a single host")
        if self.unrouted and count > 1:
            raise InputError(f"{self.name} has tasks without `calls`; use a single host")

    # What training takes from it.

    def demonstrations(self) -> Sequence[Conversation]:
        """The conversations to train on. With live tools, they start with one a task, in order."""
        raise InputError(f"{self.name} has nothing to train on; give --data")

    def knowledge(self) -> Sequence[Knowledge]:
        """Of each list of tools that it knows."""
        return ()

    # What shifts take from it.

    tools_vary = False  # whether each task has tools of its own, and so a target of its own
    goes_on = True  # whether an episode may go on for as many calls as the agent likes
    labels: Mapping[str, str] = {}  # the names of targets, by short labels
    own_shifts: Mapping[str, ShiftFunction] = {}  # for the shifts that need a world's knowledge

    def lexicon(self, general: Lexicon) -> Lexicon:
        """The words that shifts use in it. The `general` lexicon fits any tools."""
        return general

    def targets(self, shift: Shift) -> Mapping[str, str]:
        """The names, by id, of the used tools that the shift suits, the most used first."""
        tools = [tool for tool in self._used_tools if shift.suits(tool)]
        if shift.targets and shift.targets.fits:
            tools = [tool for tool in tools if tool.id in self._fitting_tools(shift)]
        return {tool.id: tool.name for tool in tools}

    def example(self, task: Any) -> Example:
        """The task done rightly, as far as that is known. Some shifts go by its values."""
        return ()

    def _fitting_tools(self, shift: Shift) -> set[str]:
        if shift not in self._fitting:
            found = self._fitting[shift] = set()
            for task in self.tasks:
                example = self.example(task)
                new = (tool for tool in self.needed_tools(task).values() if tool.id not in found)
                found.update(t.id for t in new if shift.suits(t) and shift.fits(t, example))
        return self._fitting[shift]

    @functools.cached_property
    def _fitting(self) -> dict[Shift, set[str]]:
        return {}

    def target_among(self, task: Any, suited: Sequence[str]) -> str:
        """The task's own target, out of the ids of those that it needs, the most used first."""
        return suited[0]

    def needed_tools(self, task: Any) -> dict[str, Tool]:
        """The tools of the task's clean solution, by id, with the optional ones."""
        solution = self.solve(task, self.clean(task))
        return {tool.id: tool for tool in (*solution.plan, *solution.optional)} if solution else {}

    @functools.cached_property
    def _used_tools(self) -> list[Tool]:
        counts = collections.Counter[str]()
        tools = {}
        for task in self.tasks:
            needed = self.needed_tools(task)
            counts.update(needed.keys())
            tools.update(needed)
        return [tools[tool_id] for tool_id, _ in counts.most_common()]

    # What results say of it.

    fingerprint: str | None = None  # of the files that it is read from
    tasks_fingerprint: str | None = None  # of the tasks alone, if they have a file to themselves
    checks: Mapping[str, str] = {}  # by task, the name of a user's function that grades it
    left_out: Sequence[str] = ()  # the ids of a program's conversations that are no tasks
    notes: Sequence[str] = ()
    solvability_rule = "A task is solvable if a working tool is listed for each of its known calls."

    def statement(self, task: Any) -> Any:
        """What the task asks, apart from the tools. Evaluations with other tools pair by it."""
        return [self.fingerprint, task.question]
