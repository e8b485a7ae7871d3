"""The paper's world of places and prices."""

from collections.abc import Sequence
from dataclasses import replace

from sandbox.core.conversation import Conversation
from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario, clean_scenario
from sandbox.core.solver import Solution, solve
from sandbox.core.tool import domain_tools
from sandbox.core.world import Knowledge, Setup, World
from sandbox.protocols.grading import is_correct
from sandbox.shifts import held_out
from sandbox.shifts.catalogue import SHORTCUTS, T4, Shift
from sandbox.shifts.naming import EACH
from sandbox.worlds.poi.demonstrations import clean_demonstrations
from sandbox.worlds.poi.questions import POI, SYNONYMS
from sandbox.worlds.poi.tasks import Task, make_split

# A target goes by its name in the clean world (for a shortcut: in the test split), or by a label.
_NAMES = {**POI.tool_names, **held_out.TEST.added_tools}
LABELS = {
    f"{letter}{number}": _NAMES[target]
    for letter, targets in (("T", (*EACH, T4)), ("S", SHORTCUTS))
    for number, target in enumerate(targets, 1)
}

KNOWLEDGE = Knowledge(domain_tools(POI), synonyms=SYNONYMS)


class Poi(World):
    name, labels = "poi", LABELS

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.split = make_split(setup.split, setup.seed)
        self.tasks = self.split.tasks
        self.knowledge = replace(KNOWLEDGE, perform=self.split.perform)

    def clean(self, task: Task) -> Scenario:
        return replace(clean_scenario(task, self.setup.paper), native=self.setup.native)

    def solve(self, task: Task, scenario: Scenario) -> Solution | None:
        return solve(scenario, self.split.atlas)

    def begin(self, task: Task, scenario: Scenario, max_turns: int) -> Episode:
        def accepts(answer: str) -> bool:
            solution = self.solve(task, scenario)
            return bool(solution and task.goal and is_correct(answer, solution.answer, task.goal))

        return Episode(scenario, self.split.perform, max_turns, accepts)

    def demonstrations(self) -> Sequence[Conversation]:
        return clean_demonstrations(self.setup.split, self.setup.seed)

    def target_name(self, target: str) -> str:
        return _NAMES[target]

    def targets(self, shift: Shift) -> Sequence[str]:
        return shift.targets
