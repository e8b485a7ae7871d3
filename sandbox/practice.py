"""The tasks that GRPO practises on, some in worlds perturbed from PAFT's training pools.

These are PAFT's operators once more, but on a scenario: the agent has to find the way on itself.
"""

import functools
import random
from collections.abc import Sequence
from dataclasses import replace

from openagent_jax.seeds import stream
from openagent_jax.settings import PaftSettings
from sandbox import paft, rewriting
from sandbox.conditions import Case, Condition
from sandbox.scenario import Fault, Scenario, clean_scenario
from sandbox.shifts import SHIFTS
from sandbox.solver import solve
from sandbox.tasks import Split
from sandbox.tools import Tool
from sandbox.wordings import training


def _fault(tools: Sequence[Tool], rule: str, rng: random.Random, **slots: object) -> Fault:
    ids = tuple(tool.id for tool in tools)
    if rule == "empty":
        return Fault(ids, training.expand(rule, rng), is_error=False)
    return Fault(ids, rewriting.error_message(rule, rng, tool="{tool}", other="{other}", **slots))


def _efp(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    if rng.random() < 0.75:
        twin = replace(
            tool,
            id=f"{tool.id}:twin",
            name=rewriting.rename_tool(tool.name, [each.name for each in scenario.tools], rng),
            description=rewriting.describe_twin(tool.description, rng),
        )
        (rule,) = rng.choices(("redirection", "unavailable", "empty"), (2, 2, 1))
        return scenario.with_added(twin, rng).with_fault(_fault((tool, twin), rule, rng))
    if tool.job.mode is None or rng.random() < 0.2:
        return scenario.with_fault(replace(_fault([tool], "passing", rng), times=1))
    mode = rng.choice(training.CHANGED_VALUES)
    fault = _fault([tool], "changed_value", rng, key="mode", old=tool.job.mode, new=mode)
    changed = replace(tool, job=replace(tool.job, mode=mode))
    return scenario.with_tool(changed).with_fault(replace(fault, unless_mode=mode))


def _sbp(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    return scenario.with_fault(_fault([tool], "fatal", rng))


def _srp(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    specs, names, keys = rewriting.rewrite_tools([each.spec for each in scenario.tools], rng)
    before = {names[each.name]: each for each in scenario.tools}

    def rewritten(name: str, description: str) -> Tool:
        old = before[name]
        parameters = tuple(replace(p, name=keys[old.name][p.name]) for p in old.parameters)
        return replace(old, name=name, description=description, parameters=parameters)

    return replace(scenario, tools=tuple(rewritten(s["name"], s["description"]) for s in specs))


_OPERATORS = {"efp": _efp, "sbp": _sbp, "srp": _srp}


@functools.lru_cache(maxsize=2)
def _order(size: int, seed: int, epoch: int) -> list[int]:
    return stream("practice", "order", seed, epoch).sample(range(size), size)


def practice_case(
    split: Split, number: int, settings: PaftSettings, paper: bool
) -> tuple[Case, str | None]:
    """The world of a run's nth group, and the operator that perturbed it."""
    epoch, at = divmod(number, len(split.tasks))
    task = split.tasks[_order(len(split.tasks), split.seed, epoch)[at]]
    scenario, rng = clean_scenario(task, paper), stream("practice", split.seed, number)
    solution, operator = solve(scenario, split.atlas), None
    assert solution is not None
    if rng.random() < settings.alpha:
        operator = paft.draw_operator(settings.operators, rng)
        scenario = _OPERATORS[operator](scenario, rng.choice(solution.plan), rng)
        solution = solve(scenario, split.atlas)
    return Case(task, Condition(SHIFTS["clean"]), scenario, solution, bool(operator)), operator
