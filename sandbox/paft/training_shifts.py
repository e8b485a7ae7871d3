"""Shifts in training's own words, for a trainer that asks for them by name."""

import random
from dataclasses import replace

from sandbox.core.scenario import Scenario
from sandbox.core.shift import Shift, ShiftContext, ShiftFunction
from sandbox.paft.lessons import OPERATORS
from sandbox.paft.recipe import Recipe

_OPERATOR_OF = {
    lesson.shift.id: operator
    for operator in OPERATORS.values()
    for lesson in operator.lessons.values()
}


def is_trainable(shift: Shift) -> bool:
    """The others are held out: they have no words for training, or must stay new to an agent."""
    if shift.parts:
        return all(map(is_trainable, shift.parts))
    return shift.is_users or shift.id in _OPERATOR_OF or "srp" in shift.covered_by


def for_training(shift: Shift, recipe: Recipe, rng: random.Random) -> Shift:
    """The shift with the training lexicon and these draws, whatever context it is given."""

    def in_training(change: ShiftFunction) -> ShiftFunction:
        def changed(scenario: Scenario, context: ShiftContext) -> Scenario:
            return change(scenario, recipe.context(context.target, rng, context.example))

        return changed

    def among_decoys(scenario: Scenario, context: ShiftContext) -> Scenario:
        """So that a new tool is no sign of a way round a fault."""
        return _OPERATOR_OF[shift.id].change_prompt(scenario, context, recipe.settings)

    change_prompt = among_decoys if shift.aspect == "faults" else shift.change_prompt
    return replace(
        shift,
        change_prompt=in_training(change_prompt),
        change_episode=in_training(shift.change_episode),
        parts=tuple(for_training(part, recipe, rng) for part in shift.parts),
    )
