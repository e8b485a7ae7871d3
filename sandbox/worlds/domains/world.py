"""The domains of a split as a world: `domains`, or `domains:N` with N tools in each list."""

import functools
import json
from collections.abc import Sequence
from typing import Any

from openagent_jax.errors import InputError
from openagent_jax.seeds import stream
from sandbox.conduct.values import lost_values
from sandbox.core.conversation import Conversation
from sandbox.core.episode import Episode
from sandbox.core.lexicon import Lexicon
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Example
from sandbox.core.solver import Solution, follow
from sandbox.core.tool import Tool
from sandbox.core.world import Knowledge, Setup, World
from sandbox.worlds.domains.catalogue import SPLITS, Catalogue, read_catalogue
from sandbox.worlds.domains.demonstrations import demonstration, turns_of, without_a_call
from sandbox.worlds.domains.grading import Attempt
from sandbox.worlds.domains.lexicon import DomainLexicon
from sandbox.worlds.domains.records import look_up
from sandbox.worlds.domains.tasks import FEWEST_TOOLS, DomainTask, held_out_tasks, training_tasks


class DomainsWorld(World):
    tools_vary = True
    tasks: Sequence[DomainTask]

    def __init__(self, catalogue: Catalogue, size: int | None, setup: Setup) -> None:
        """`size` is the number of tools in each clean list, if that is fixed."""
        super().__init__(setup)
        self.catalogue = catalogue
        self.name = f"domains:{size}" if size else "domains"
        self.fingerprint = catalogue.fingerprint
        self.notes = [
            f"Intervals are clustered by domain, of which there are {len(catalogue.domains)}."
        ]
        make_tasks = training_tasks if setup.split == "train" else held_out_tasks
        self.tasks = make_tasks(catalogue, size, setup.seed)

    def clean(self, task: DomainTask) -> Scenario:
        return Scenario(
            task.question,
            task.tools,
            self.setup.protocol,
            system=task.system,
            follow_ups=tuple(request.ask for request in task.requests[1:]),
        )

    def solve(self, task: DomainTask, scenario: Scenario) -> Solution | None:
        if not scenario.omission and _lacks_a_value(task, scenario.question):
            return None
        expected = [value for request in task.requests for value in request.expected]
        answer = expected[0] if len(expected) == 1 else expected
        jobs = [step.operation.id for step in task.steps]
        return follow(scenario, jobs, answer, reads_replies=bool(jobs))

    def perform(self, tool: Tool, arguments: dict[str, Any]) -> str:
        fields = look_up(self.catalogue.operations[tool.job.id], arguments, self.setup.seed)
        return json.dumps(fields, ensure_ascii=False)

    def begin(self, task: DomainTask, scenario: Scenario, max_turns: int) -> Episode:
        attempt = Attempt(task, self.catalogue.operations, self.setup.seed)
        return attempt.begin(scenario, max_turns, self.solve(task, scenario) is not None)

    def example(self, task: DomainTask) -> Example:
        return turns_of(task, {tool.id: tool.id for tool in task.tools})

    def demonstrations(self) -> Sequence[Conversation]:
        """One for each task, in order. In the train split, those that allow no call follow."""
        return self._demonstrations

    @functools.cached_property
    def _demonstrations(self) -> list[Conversation]:
        conversations = list(map(demonstration, self.tasks))
        if self.setup.split == "train":
            conversations += without_a_call(self.tasks, self.catalogue, self.setup.seed)
        return conversations

    def knowledge(self) -> Sequence[Knowledge]:
        """It has each tool under all three of its names, with one id."""
        return [self._knowledge]

    @functools.cached_property
    def _knowledge(self) -> Knowledge:
        operations = self.catalogue.operations.values()
        return Knowledge(tuple(tool for each in operations for tool in each.tools), self.perform)

    def lexicon(self, general: Lexicon) -> Lexicon:
        return DomainLexicon(general.split, catalogue=self.catalogue)

    def target_among(self, task: DomainTask, suited: Sequence[str]) -> str:
        """Any of them, and the same under all shifts that suit it."""
        seed = self.setup.seed
        return min(suited, key=lambda tool_id: stream("target", seed, task.id, tool_id).random())

    def statement(self, task: DomainTask) -> Any:
        return [self.fingerprint, [request.ask for request in task.requests]]


def _lacks_a_value(task: DomainTask, question: str) -> bool:
    """Whether a user's shift has taken from the question what its calls need."""
    if question == task.question:
        return False
    values = (str(value) for step in task.requests[0].steps for value in step.arguments.values())
    return bool(lost_values(values, task.question, question))


def open_world(argument: str, setup: Setup) -> World:
    if setup.split not in SPLITS:
        raise InputError(
            f"the world domains has no split {setup.split}; give train, or else dev or test, "
            "whose domains training never sees"
        )
    catalogue = read_catalogue(setup.split)
    most = len(catalogue.operations)
    sizes = {str(size): size for size in range(FEWEST_TOOLS, most + 1)}
    if argument and argument not in sizes:
        raise InputError(
            f"domains:{argument} names no number of tools that the {setup.split} split can list; "
            f"give one from {FEWEST_TOOLS} to {most}"
        )
    return DomainsWorld(catalogue, sizes.get(argument), setup)
