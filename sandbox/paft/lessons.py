"""PAFT's operators, which apply shifts to the scenarios of demonstrations and of GRPO alike.

An operator changes the prompt once for a group of episodes, so that the group still shares it. Then
each episode gets one of its *lessons*: what a shift, such as a redirection, does to an episode.
"""

import random
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from openagent_jax.settings import PaftSettings
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Example, Shift, ShiftContext
from sandbox.core.tool import Tool
from sandbox.paft import tool_lists
from sandbox.paft.recipe import Recipe
from sandbox.shifts.added_tools import twin_id
from sandbox.shifts.catalogue import SHIFTS
from sandbox.shifts.wordings import TRANSIENT

T = TypeVar("T")


@dataclass(frozen=True)
class Lesson:
    shift: Shift
    twinned: bool | None = None  # whether its tool must have a twin, or must have none
    on_target: bool = False  # whether its tool must be the one that the prompt was changed for
    may_mislead: bool = False  # whether its lasting error is at times worded as a passing one


@dataclass(frozen=True)
class Operator:
    change_prompt: Callable[[Scenario, ShiftContext, PaftSettings], Scenario]
    lessons: Mapping[str, Lesson]
    suits: Callable[[Tool], bool] = lambda tool: True  # as its target
    mixes: bool = False  # whether its episodes may share their prompt with other such operators'


def _as_operator(shift: Shift) -> Operator:
    return Operator(
        lambda scenario, context, settings: shift.change_prompt(scenario, context),
        {shift.id: Lesson(shift, on_target=shift.targeted)},
        shift.suits,
    )


# EFP's lessons, by their names in `paft.anomalies`. A write that timed out, or gave nothing, may
# have happened, so only reads get those two faults.
_ANOMALIES = {
    "redirection": Lesson(SHIFTS["tool_redirection"], twinned=True),
    "unavailable": Lesson(SHIFTS["error_return"], twinned=True, may_mislead=True),
    "empty": Lesson(SHIFTS["null_return"], twinned=True),
    "changed_value": Lesson(SHIFTS["value_redirection"]),
    "passing": Lesson(SHIFTS["transient_error"]),
}
# The solver decides whether a longer way is left.
_DEAD_END = {"fatal": Lesson(SHIFTS["fatal_error"], twinned=False, may_mislead=True)}
_TWIN = {"twin": Lesson(SHIFTS["redundant_tool"], twinned=True)}
_STYLE = {"style": Lesson(SHIFTS["format_shift"])}

OPERATORS = {
    "efp": Operator(tool_lists.with_twin_among_decoys, _ANOMALIES, mixes=True),
    "sbp": Operator(tool_lists.with_decoys_only, _DEAD_END, mixes=True),
    "srp": Operator(tool_lists.rewritten, {"none": Lesson(SHIFTS["clean"])}),
    "twins": Operator(tool_lists.with_twin_among_decoys, _TWIN, mixes=True),
    "reply_formats": Operator(tool_lists.with_decoys_only, _STYLE, mixes=True),
    **{shift.operator: _as_operator(shift) for shift in SHIFTS.values() if shift.operator},
}


def in_drawn_order(shares: Mapping[T, float], rng: random.Random) -> Iterator[T]:
    """Each key whose share is above 0, once. A larger share tends to come first."""
    left = {key: share for key, share in shares.items() if share}
    while left:
        (key,) = rng.choices(list(left), list(left.values()))
        del left[key]
        yield key


class Perturbation:
    """One draw of an operator's prompt, and the lessons that episodes get under it.

    `needed` are always the ids of the tools that an episode calls, and `example` is that episode.
    """

    def __init__(
        self,
        name: str,
        clean: Scenario,
        needed: Sequence[str],
        recipe: Recipe,
        rng: random.Random,
        example: Example = (),
    ) -> None:
        """The prompt is changed for one of the tools that the group's first episode needs."""
        self._recipe = recipe
        self._rng = rng
        operator = self._operator(name)
        targets = [tool_id for tool_id in needed if operator.suits(clean.tool(tool_id))]
        for lesson in operator.lessons.values():
            targets = [each for each in targets if lesson.shift.fits(clean.tool(each), example)]
        self.scenario: Scenario | None = None  # if it suits none of them
        if targets:
            self._target = rng.choice(targets)
            context = recipe.context(self._target, rng)
            self.scenario = operator.change_prompt(clean, context, recipe.settings)

    def _operator(self, name: str) -> Operator:
        if name == "changed_schemas" and not self._recipe.protocol.has_call_key:
            return _as_operator(SHIFTS["parameter_drift"])
        return OPERATORS[name]

    def lessons(self, name: str) -> Iterator[Lesson]:
        """An operator's lessons, in an order that follows their shares."""
        lessons = self._operator(name).lessons
        shares = (
            dict(self._recipe.settings.anomalies) if name == "efp" else dict.fromkeys(lessons, 1.0)
        )
        return (lessons[key] for key in in_drawn_order(shares, self._rng))

    def teach(
        self,
        lessons: Iterable[Lesson],
        scenario: Scenario,
        needed: Sequence[str],
        example: Example = (),
    ) -> Scenario | None:
        """Applies the first lesson that fits a needed tool which has no fault yet."""
        faulty = {tool_id for fault in scenario.faults for tool_id in fault.tools}
        listed = {tool.id: tool for tool in scenario.tools}
        for lesson in lessons:
            for tool_id in self._rng.sample(needed, len(needed)):
                tool = listed[tool_id]
                fits = self._fits(lesson, tool, listed) and lesson.shift.fits(tool, example)
                if fits and tool_id not in faulty:
                    return self._applied(lesson, scenario, tool, example)
        return None

    def with_further_faults(self, scenario: Scenario, needed: Sequence[str]) -> Scenario:
        """Adds recoverable faults to a scenario that has one, up to `paft.faults` in all."""
        settings = self._recipe.settings
        if scenario.faults and "efp" in settings.operators:
            for _ in range(settings.faults - 1):
                # A misfit is left out, as another in its place would mostly be `passing`.
                scenario = self.teach([next(self.lessons("efp"))], scenario, needed) or scenario
        return scenario

    def _fits(self, lesson: Lesson, tool: Tool, listed: Collection[str]) -> bool:
        if lesson.on_target and tool.id != self._target:
            return False
        return lesson.twinned in (None, twin_id(tool.id) in listed) and lesson.shift.suits(tool)

    def _applied(
        self, lesson: Lesson, scenario: Scenario, tool: Tool, example: Example
    ) -> Scenario:
        recipe = self._recipe
        context = recipe.context(tool.id, self._rng, example)
        scenario = lesson.shift.change_episode(scenario, context)
        if (
            not lesson.may_mislead
            or tool.writes
            or self._rng.random() >= recipe.settings.misleading
        ):
            return scenario
        # This teaches that one retry is enough.
        *others, fault = scenario.faults
        fault = replace(fault, reply=recipe.lexicon.error(TRANSIENT, self._rng), plain_after=2)
        return replace(scenario, faults=(*others, fault))
