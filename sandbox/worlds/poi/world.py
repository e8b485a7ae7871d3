"""Puts the places, tools, solver and shifts together as a world."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from openagent_jax.errors import InputError
from sandbox.core.conversation import Conversation
from sandbox.core.lexicon import Lexicon
from sandbox.core.scenario import Scenario
from sandbox.core.shift import STATE, Shift
from sandbox.core.solver import Solution
from sandbox.core.task import Task
from sandbox.core.tool import Tool
from sandbox.core.world import Knowledge, Setup, World
from sandbox.worlds.poi import held_out, shifts
from sandbox.worlds.poi.demonstrations import clean_demonstrations
from sandbox.worlds.poi.grading import is_correct
from sandbox.worlds.poi.lexicon import PoiLexicon
from sandbox.worlds.poi.questions import POI, SYNONYMS
from sandbox.worlds.poi.solver import solve
from sandbox.worlds.poi.tasks import clean_scenario, goal_of, make_split
from sandbox.worlds.poi.tools import SHORTCUTS, T4, USUAL_TARGETS, domain_tools

# A target goes by its name in the clean world (for a shortcut: in the test split), or by a label.
_NAMES = {**POI.tool_names, **held_out.TEST.added_tools}
LABELS = {
    f"{letter}{number}": _NAMES[target]
    for letter, targets in (("T", (*USUAL_TARGETS, T4)), ("S", SHORTCUTS))
    for number, target in enumerate(targets, 1)
}
KNOWLEDGE = Knowledge(domain_tools(POI), synonyms=SYNONYMS)


class PoiWorld(World):
    name = "poi"
    generated = True
    labels = LABELS
    solvability_rule = (
        "A task is solvable if a search finds a chain of working tools from its facts."
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.split = make_split(setup.split, setup.seed)
        self.tasks = self.split.tasks
        self._words = held_out.for_split(setup.split)
        self.own_shifts = {
            function.__name__: functools.partial(function, self._words)
            for function in shifts.FUNCTIONS
        }

    def clean(self, task: Task) -> Scenario:
        return clean_scenario(task, self.setup.protocol)

    def solve(self, task: Task, scenario: Scenario) -> Solution | None:
        return solve(scenario, self.split.atlas)

    def perform(self, tool: Tool, arguments: dict[str, Any]) -> str:
        return self.split.perform(tool, arguments)

    def accepts(self, task: Task, answer: str, expected: str | float) -> bool:
        return is_correct(answer, expected, goal_of(task))

    def demonstrations(self) -> Sequence[Conversation]:
        return clean_demonstrations(self.setup.split, self.setup.seed)

    def knowledge(self) -> Sequence[Knowledge]:
        return [replace(KNOWLEDGE, perform=self.split.perform)]

    def lexicon(self, general: Lexicon) -> Lexicon:
        return PoiLexicon(general.split, words=self._words)

    def targets(self, shift: Shift) -> dict[str, str]:
        if shift.targets and shift.needs == STATE:  # it has no writes, lists or records by id
            suited = super().targets(shift)
            return {each: _NAMES[each] for each in USUAL_TARGETS if each in suited}
        parts = [part for part in shift.parts if part.targeted] or [shift]
        first, *others = (shifts.TARGETS.get(part.id, USUAL_TARGETS) for part in parts)
        return {each: _NAMES[each] for each in first if all(each in targets for targets in others)}


def open_world(argument: str, setup: Setup) -> World:
    if argument:
        raise InputError("the world poi takes nothing after its name")
    return PoiWorld(setup)
