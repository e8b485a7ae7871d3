"""What evaluation and training ask of a world: the sandbox, a user's tools, or a user's logs."""

import abc
import collections
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from openagent_jax.errors import InputError
from sandbox.core.conversation import Conversation, Spec
from sandbox.core.episode import Episode
from sandbox.core.router import Perform
from sandbox.core.scenario import Scenario
from sandbox.core.solver import Solution
from sandbox.core.tool import Tool
from sandbox.shifts import held_out
from sandbox.shifts.catalogue import Shift
from sandbox.worlds.poi.tasks import Task


@dataclass(frozen=True)
class Setup:
    split: str = "test"
    seed: int = 0
    paper: bool = False
    native: bool = False


@dataclass(frozen=True)
class Knowledge:
    """What a world can tell PAFT about its tools, beyond their schemas."""

    tools: tuple[Tool, ...] = ()  # with their true jobs, so that the solver can find other routes
    perform: Perform | None = None  # gives the replies along such a route
    synonyms: tuple[str, ...] = ()  # rows of words that stand for each other in its domain

    def recognise(self, spec: Spec) -> Tool | None:
        """The known tool that has this very entry, if any."""
        return next((tool for tool in self.tools if tool.spec == spec), None)


class World(abc.ABC):
    """One split of it. The defaults are those for tools of which only the schemas are known."""

    name: str
    tasks: Sequence[Task]  # so ordered that the first N stand for all
    fingerprint: str | None = None  # of the user's files
    tasks_fingerprint: str | None = None  # of the tasks alone, if they have a file to themselves
    serial = False  # whether episodes share a state, and must take turns
    recorded = False  # whether "right" only means "as in the log"
    labels: Mapping[str, str] = {}  # short names of targets
    notes: Sequence[str] = ()  # for the reader of the results
    knowledge = Knowledge()

    def __init__(self, setup: Setup) -> None:
        self.setup, self.words = setup, held_out.for_split(setup.split)

    @abc.abstractmethod
    def clean(self, task: Any) -> Scenario: ...

    @abc.abstractmethod
    def solve(self, task: Any, scenario: Scenario) -> Solution | None: ...

    @abc.abstractmethod
    def begin(self, task: Any, scenario: Scenario, max_turns: int) -> Episode: ...

    @abc.abstractmethod
    def demonstrations(self) -> Sequence[Conversation]: ...

    def close(self) -> None:  # noqa: B027
        """Ends what it has started."""

    def check_hosts(self, count: int) -> None:
        if self.serial and count > 1:
            raise InputError(f"{self.name} has one state for all episodes; use a single host")

    def target_name(self, target: str) -> str:
        return target

    def targets(self, shift: Shift) -> Sequence[str]:
        """The tools that the tasks use, the most used first, as far as the shift suits them."""
        drifts = shift.id == "parameter_drift"
        return [
            name
            for name, (writes, has_parameters) in self._used.items()
            if not (shift.reading and writes) and (has_parameters or not drifts)
        ]

    def obstacle(self, shift: Shift) -> str | None:
        """Why a shift does not apply, if it does not."""
        if shift.id == "schema_change" and self.setup.native:
            return "the native protocol has a fixed form of call"
        if shift.targets and not self.targets(shift):
            marked = "is marked as reading" if shift.reading else "suits it"
            return f"no tool that the tasks use {marked}"
        if shift.needs and self.tasks[0].goal is None:
            worded = any(shift.id in task.wordings for task in self.tasks)
            return None if worded else f"it needs to know {shift.needs}"
        return None

    @functools.cached_property
    def _used(self) -> dict[str, tuple[bool, bool]]:
        counts, kinds = collections.Counter[str](), {}
        for task in self.tasks:
            solution = self.solve(task, self.clean(task))
            for tool in dict.fromkeys(solution.plan if solution else ()):
                counts[tool.id] += 1
                kinds[tool.id] = (tool.writes, bool(tool.parameters))
        return {name: kinds[name] for name, _ in counts.most_common()}
