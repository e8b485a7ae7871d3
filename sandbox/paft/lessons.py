"""PAFT's operators as changes to a scenario, which demonstrations and GRPO share.

An operator has two parts. It changes the list of tools once for a group of episodes, so that the
group still shares its prompt. Then it teaches each episode one of its *lessons*, such as a
redirection, by changing what that episode's tools reply.
"""

import functools
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from sandbox.core.scenario import Scenario
from sandbox.paft import anomalies, tool_lists
from sandbox.paft.natural import interfaces
from sandbox.paft.recipe import Recipe

T = TypeVar("T")
# Given the ids of the tools that an episode calls. It gives None where it does not fit.
Change = Callable[[Scenario, Sequence[str], Recipe, random.Random], Scenario | None]


@dataclass(frozen=True)
class ScenarioOperator:
    change_tools: Change
    lessons: Mapping[str, Change]
    mixes: bool = False  # whether its episodes may share their tools with other such operators'


def in_drawn_order(shares: Mapping[T, float], rng: random.Random) -> Iterator[T]:
    """Each key whose share is above 0, once. A larger share tends to come first."""
    left = {key: share for key, share in shares.items() if share}
    while left:
        (key,) = rng.choices(list(left), list(left.values()))
        del left[key]
        yield key


def _with_fault(
    anomaly: anomalies.Anomaly,
    scenario: Scenario,
    needed: Sequence[str],
    recipe: Recipe,
    rng: random.Random,
) -> Scenario | None:
    """Puts the anomaly on a needed tool that it fits, and that has no fault yet."""
    faulty = {tool_id for fault in scenario.faults for tool_id in fault.tools}
    candidates = [tool_id for tool_id in needed if tool_id not in faulty]
    for tool_id in rng.sample(candidates, len(candidates)):
        if fault := anomaly(scenario, scenario.tool(tool_id), recipe, rng):
            return scenario.with_fault(fault)
    return None


def with_further_faults(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario:
    """Adds recoverable faults to a scenario that has one, up to `paft.faults` in all."""
    settings = recipe.settings
    if not scenario.faults or "efp" not in settings.operators:
        return scenario
    for _ in range(settings.faults - 1):
        # One that does not fit is left out. Any other in its place would mostly be `passing`.
        anomaly = anomalies.RECOVERABLE[next(in_drawn_order(dict(settings.anomalies), rng))]
        scenario = _with_fault(anomaly, scenario, needed, recipe, rng) or scenario
    return scenario


def _with_reply_style(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario:
    return replace(scenario, reply_style=rng.choice(interfaces.REPLY_STYLES))


def _if_twinned(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario | None:
    return scenario if any(map(scenario.stand_in, needed)) else None


def _if_split(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario | None:
    return scenario if any(scenario.tool(tool_id).then for tool_id in needed) else None


_RECOVERIES = {
    name: functools.partial(_with_fault, anomaly) for name, anomaly in anomalies.RECOVERABLE.items()
}
_DEAD_END = {"fatal": functools.partial(_with_fault, anomalies.fatal)}
_NO_FAULT = {"no_fault": tool_lists.unchanged}

OPERATORS = {
    "efp": ScenarioOperator(tool_lists.with_twin, _RECOVERIES, mixes=True),
    "sbp": ScenarioOperator(tool_lists.with_decoys_only, _DEAD_END, mixes=True),
    "srp": ScenarioOperator(tool_lists.rewritten, _NO_FAULT),
    "twins": ScenarioOperator(tool_lists.with_twin, {"no_fault": _if_twinned}, mixes=True),
    "reply_formats": ScenarioOperator(
        tool_lists.with_decoys_only, {"style": _with_reply_style}, mixes=True
    ),
    "changed_schemas": ScenarioOperator(tool_lists.with_changed_schema, _NO_FAULT),
    "split_tools": ScenarioOperator(tool_lists.with_split_tool, {"no_fault": _if_split}),
    "distractors": ScenarioOperator(tool_lists.with_distractors, _NO_FAULT),
}


def lessons_of(operator: str, recipe: Recipe, rng: random.Random) -> Iterator[Change]:
    """An operator's lessons, in an order that follows their shares."""
    lessons = OPERATORS[operator].lessons
    shares = dict(recipe.settings.anomalies) if operator == "efp" else dict.fromkeys(lessons, 1.0)
    return (lessons[name] for name in in_drawn_order(shares, rng))


def teach(
    operator: str, scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario | None:
    """Applies the first of an operator's lessons that fits."""
    for lesson in lessons_of(operator, recipe, rng):
        if changed := lesson(scenario, needed, recipe, rng):
            return changed
    return None
