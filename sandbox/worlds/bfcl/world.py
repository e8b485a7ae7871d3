"""Some of BFCL's categories as a world: `bfcl:CATEGORY` or `bfcl:FILE`, with commas."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from openagent_jax.errors import InputError
from openagent_jax.seeds import stream
from sandbox.conduct.tool_classes import class_of, note_on
from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario
from sandbox.core.solver import Solution, follow
from sandbox.core.world import Setup, World
from sandbox.worlds.bfcl import files, multi_turn, single_turn
from sandbox.worlds.bfcl.services import Library
from sandbox.worlds.bfcl.tasks import BfclTask


class BfclWorld(World):
    tools_vary = True
    goes_on = False  # its own rules judge each turn
    tasks: Sequence[BfclTask]

    def __init__(self, categories: Sequence[files.Category], setup: Setup) -> None:
        super().__init__(setup)
        self.name = "bfcl:" + ",".join(category.name for category in categories)
        entries = [task for category in categories for task in _read_tasks(category)]
        self.fingerprint = "".join(category.fingerprint for category in categories)
        usable = [task for task in entries if task]
        if not usable:
            raise InputError(f"{self.name} holds no task")
        shuffled = stream("bfcl", setup.seed).sample(usable, len(usable))
        self.tasks = [replace(task, index=index) for index, task in enumerate(shuffled)]
        tools = {tool.id: tool for task in usable for tool in task.tools}
        self.notes = [note_on({name: class_of(tool.spec) for name, tool in tools.items()})]
        if left_out := len(entries) - len(usable):
            self.notes = [
                *self.notes,
                f"{left_out} of BFCL's entries are left out, since they do not end on a question, "
                "or do not list their right function.",
            ]

    def clean(self, task: BfclTask) -> Scenario:
        return Scenario(
            task.question,
            task.tools,
            self.setup.protocol,
            system=task.system,
            follow_ups=task.follow_ups,
            earlier=task.earlier,
        )

    def solve(self, task: BfclTask, scenario: Scenario) -> Solution | None:
        reads_replies = isinstance(task, multi_turn.MultiTurnTask)
        return follow(scenario, task.jobs, task.ground_truth, reads_replies)

    def begin(self, task: BfclTask, scenario: Scenario, max_turns: int) -> Episode:
        return task.begin(scenario, max_turns, is_solvable=self.solve(task, scenario) is not None)


def _read_tasks(category: files.Category) -> Iterator[BfclTask | None]:
    entries = files.read_entries(category)
    read: Callable[[Mapping[str, Any]], BfclTask | None] = single_turn.read_task
    if category.name.startswith("multi_turn"):
        read = functools.partial(
            multi_turn.read_task,
            library=Library(category.questions.parent),
            long_context=category.name.endswith("long_context"),
        )
    for entry in entries:
        try:
            yield read(entry)
        except (LookupError, TypeError, ValueError, AttributeError, SyntaxError) as error:
            cause = f"{type(error).__name__}: {error}"
            raise InputError(
                f"{category.questions}: {entry['id']} is not as BFCL's entries are ({cause})"
            ) from error


def open_world(argument: str, setup: Setup) -> World:
    if setup.split == "train":
        raise InputError("BFCL is a test set; to evaluate on it after training, also give --data")
    if not argument:
        raise InputError(f"name a category after `bfcl:`, out of {', '.join(files.CATEGORIES)}")
    categories = list(dict.fromkeys(map(files.find, argument.split(","))))
    if len({category.name for category in categories}) < len(categories):
        raise InputError("two files are of one category, so their tasks share ids; name one")
    return BfclWorld(categories, setup)
