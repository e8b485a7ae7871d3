"""The tasks that GRPO practises on, some in worlds perturbed from PAFT's training pools.

These are PAFT's operators once more, but on a scenario: the agent has to find the way on itself.
"""

import functools
import random
from collections.abc import Sequence
from dataclasses import replace

from openagent_jax.seeds import stream
from openagent_jax.settings import PaftSettings
from sandbox import own_shifts, paft, rewriting
from sandbox.conditions import Case, Condition
from sandbox.scenario import Fault, Scenario
from sandbox.shifts import SHIFTS
from sandbox.tools import Tool
from sandbox.wordings import training
from sandbox.world import World


def _fault(tools: Sequence[Tool], rule: str, rng: random.Random, **slots: object) -> Fault:
    ids = tuple(tool.id for tool in tools)
    if rule == "empty":
        return Fault(ids, training.expand(rule, rng), is_error=False)
    return Fault(ids, rewriting.error_message(rule, rng, tool="{tool}", other="{other}", **slots))


def _efp(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    if rng.random() < 0.75 or tool.writes:
        twin = replace(
            tool,
            id=f"{tool.id}:twin",
            name=rewriting.rename_tool(tool.name, [each.name for each in scenario.tools], rng),
            description=rewriting.describe_twin(tool.description, rng),
        )
        rule = paft.stand_in_rule(not tool.writes, rng)
        return scenario.with_added(twin, rng).with_fault(_fault((tool, twin), rule, rng))
    if tool.job.mode is None or rng.random() < 0.2:
        return scenario.with_fault(replace(_fault([tool], "passing", rng), times=1))
    mode = rng.choice(training.CHANGED_VALUES)
    fault = _fault([tool], "changed_value", rng, key="mode", old=tool.job.mode, new=mode)
    changed = replace(tool, job=replace(tool.job, mode=mode))
    return scenario.with_tool(changed).with_fault(replace(fault, unless_mode=mode))


def _sbp(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    """Some faults look like passing ones, so that a retry is not retried for ever."""
    if rng.random() < 0.15 and not tool.writes:
        return scenario.with_fault(replace(_fault([tool], "passing", rng), plain_after=2))
    return scenario.with_fault(_fault([tool], "fatal", rng))


def _srp(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    specs, names, keys = rewriting.rewrite_tools([each.spec for each in scenario.tools], rng)
    before = {names[each.name]: each for each in scenario.tools}

    def rewritten(name: str, description: str) -> Tool:
        old = before[name]
        parameters = tuple(
            replace(p, name=keys[old.name].get(p.name, p.name)) for p in old.parameters
        )
        return replace(old, name=name, description=description, parameters=parameters)

    tools = tuple(rewritten(spec["name"], spec["description"]) for spec in specs)
    system = scenario.system and rewriting.with_names(scenario.system, names)
    return replace(scenario, tools=tools, system=system)


_OPERATORS = {"efp": _efp, "sbp": _sbp, "srp": _srp}


@functools.lru_cache(maxsize=2)
def _order(size: int, seed: int, epoch: int) -> list[int]:
    return stream("practice", "order", seed, epoch).sample(range(size), size)


def practice_case(world: World, number: int, settings: PaftSettings) -> tuple[Case, str | None]:
    """The task of a run's nth group, and the operator that perturbed its world."""
    seed, (epoch, at) = world.setup.seed, divmod(number, len(world.tasks))
    task = world.tasks[_order(len(world.tasks), seed, epoch)[at]]
    scenario, rng = world.clean(task), stream("practice", seed, number)
    solution, operator = world.solve(task, scenario), None
    if rng.random() < settings.alpha and solution and solution.plan:
        # As many worlds must pay for a refusal as punish it, or one habit wins everywhere.
        weights = [1 + (name in ("efp", "sbp")) for name in settings.operators]
        (operator,) = rng.choices(settings.operators, weights)
        if operator in _OPERATORS:
            scenario = _OPERATORS[operator](scenario, rng.choice(solution.plan), rng)
        else:  # here there is no conversation to change, so a user's operator is a shift
            scenario = own_shifts.load(operator)(scenario, rng)
        solution = world.solve(task, scenario)
    return Case(task, Condition(SHIFTS["clean"]), scenario, solution, bool(operator)), operator
