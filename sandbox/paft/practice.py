"""The tasks that GRPO practises on, some in scenarios that PAFT's operators have changed."""

import functools
import random
from collections.abc import Sequence

from openagent_jax.seeds import stream
from openagent_jax.settings import PaftSettings
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Example
from sandbox.core.task import Task
from sandbox.core.tool import Tool
from sandbox.core.world import World
from sandbox.paft import giving_up, lessons, own_operators
from sandbox.paft.contrasts import CONTRASTS
from sandbox.paft.recipe import Recipe
from sandbox.shifts.cases import Case
from sandbox.shifts.catalogue import SHIFTS
from sandbox.shifts.conditions import Condition


@functools.lru_cache(maxsize=2)
def _order(size: int, seed: int, epoch: int) -> list[int]:
    return stream("practice", "order", seed, epoch).sample(range(size), size)


def practice_case(world: World, number: int, settings: PaftSettings) -> tuple[Case, str | None]:
    """The task of a run's nth group, and the operator that changed its scenario."""
    seed = world.setup.seed
    epoch, at = divmod(number, len(world.tasks))
    task = world.tasks[_order(len(world.tasks), seed, epoch)[at]]
    scenario = world.clean(task)
    solution = world.solve(task, scenario)
    rng = stream("practice", seed, number)
    plan = solution.plan if solution else ()
    operator = None
    if rng.random() < settings.alpha and plan:
        recipe = Recipe(settings, world.knowledge(), world.setup.protocol)
        recipe = recipe.for_tools([tool.spec for tool in scenario.tools])
        operator, scenario = _perturbed(world, task, plan, recipe, rng)
        solution = world.solve(task, scenario)
    clean = Condition(SHIFTS["clean"])
    return Case(task, clean, scenario, solution, bool(operator), clean_plan=plan), operator


def guided_refusal(case: Case, settings: PaftSettings) -> str:
    """The refusal that GRPO shows a group which found none in an unsolvable case."""
    scenario = case.scenario
    working = {tool.job.id for tool in scenario.working_tools()}
    lost = [tool for tool in case.clean_plan if tool.job.id not in working]
    failed = (lost or case.clean_plan)[0]  # a user's shift may cut the question instead
    listed = next((tool for tool in scenario.tools if tool.id == failed.id), failed)
    rng = stream("refusal", case.task.id)
    return giving_up.as_refusal(giving_up.at_dead_end(listed, Recipe(settings), rng), scenario)


def _perturbed(
    world: World, task: Task, plan: Sequence[Tool], recipe: Recipe, rng: random.Random
) -> tuple[str | None, Scenario]:
    """Applies the first operator, in a random order, that fits."""
    shares = {name: recipe.share(name) for name in recipe.settings.operators}
    if share := shares.pop(CONTRASTS, None):  # a group has one scenario, so these two stand in
        shares = {"efp": share, "sbp": share / 2} | shares
    if "sbp" in shares:
        shares["sbp"] *= 2  # as many worlds must pay for a refusal as punish it, or one habit wins
    scenario = world.clean(task)
    for name in lessons.in_drawn_order(shares, rng):
        if name in lessons.OPERATORS:
            changed = _apply(name, scenario, plan, world.example(task), recipe, rng)
        else:
            changed = own_operators.on_scenario(name, world, task, rng)
        if changed:
            return name, changed
    return None, scenario


def _apply(
    name: str,
    scenario: Scenario,
    plan: Sequence[Tool],
    example: Example,
    recipe: Recipe,
    rng: random.Random,
) -> Scenario | None:
    needed = [tool.id for tool in plan]
    perturbation = lessons.Perturbation(name, scenario, needed, recipe, rng, example)
    if perturbation.scenario is None:
        return None
    return perturbation.teach(perturbation.lessons(name), perturbation.scenario, needed, example)
