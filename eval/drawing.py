"""Cases drawn at random from a plan, for a loop that is not ours."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from eval.plan import Plan
from openagent_jax.errors import InputError
from openagent_jax.settings import PaftSettings
from sandbox.core.task import Task
from sandbox.paft.recipe import Recipe
from sandbox.paft.training_shifts import for_training, is_trainable
from sandbox.shifts.cases import Case, make_case
from sandbox.shifts.catalogue import SHIFTS
from sandbox.shifts.conditions import Condition

Choices = Mapping[str, Sequence[Condition]]  # by their shift


def choices_of(plan: Plan) -> Choices:
    """What is drawn from. Unlike an evaluation, it has `clean` only if that was asked for."""
    words = plan.settings.shifts
    has_clean = bool({"clean", "tier0", "all"}.intersection(words))
    reasons = dict(plan.not_applicable)
    choices: dict[str, list[Condition]] = {}
    for condition in plan.conditions:
        shift = condition.shift
        if plan.settings.split == "train" and not is_trainable(shift):
            trainable = ", ".join(each.id for each in SHIFTS.values() if is_trainable(each))
            reasons[shift.id] = f"it is held out of training, which has {trainable}"
        elif has_clean or shift.id != "clean":
            choices.setdefault(shift.id, []).append(condition)
    for shift_id, reason in reasons.items():
        if shift_id in words or "+" in shift_id or not choices:
            raise InputError(f"{shift_id} cannot be played here, as {reason}; leave it out")
    return choices


def draw_case(plan: Plan, choices: Choices, rng: random.Random) -> Case:
    """One of the shifts, each as likely as the others, on a task that it affects."""
    for shift_id in rng.sample(list(choices), len(choices)):
        conditions = choices[shift_id]
        for task in rng.sample(plan.tasks, len(plan.tasks)):
            for condition in rng.sample(conditions, len(conditions)):
                if _fits(plan, condition, task):
                    return _case(plan, condition, task, rng)
    raise InputError(f"{', '.join(choices)} would affect no task; choose other shifts")


def _fits(plan: Plan, condition: Condition, task: Task) -> bool:
    if condition.shift.id == "clean":
        return True
    if task.id in plan.world.unrouted:  # nobody knows whether a shift would leave it solvable
        return False
    return condition.shift.is_users or plan.affects(condition, task)


def _case(plan: Plan, condition: Condition, task: Task, rng: random.Random) -> Case:
    if plan.settings.split != "train":
        return plan.case(condition, task)
    world = plan.world
    recipe = Recipe(PaftSettings(), world.knowledge(), world.setup.protocol)
    recipe = recipe.for_tools([tool.spec for tool in world.clean(task).tools])
    shift = for_training(condition.shift, recipe, rng)
    return make_case(world, task, replace(condition, shift=shift))
