"""The anomalies that PAFT trains on. Each is a fault on one tool of a scenario.

These serve the sandbox, users' logs and GRPO alike: a demonstration is written by playing the
faulty scenario, and GRPO lets the agent play it. Each gives None where it does not fit the tool.
"""

import random
import re
from collections.abc import Callable
from dataclasses import replace

from sandbox.core.fault import Fault
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Parameter, Tool
from sandbox.paft.recipe import Recipe

Anomaly = Callable[[Scenario, Tool, Recipe, random.Random], Fault | None]
# Clear of the modes in the clean world, and of those that the shifts bring in.
CHANGED_VALUES = (4, 5, 6, 8, 9, 4, 5, 6, 8, 9, 10, 12, 20, 64)


def _fail_one_of_pair(scenario: Scenario, tool: Tool, reply: str) -> Fault | None:
    twin = scenario.stand_in(tool.id)
    if twin is None:
        return None
    return Fault((tool.id, twin.id), reply, is_error=False)


def redirection(scenario: Scenario, tool: Tool, recipe: Recipe, rng: random.Random) -> Fault | None:
    """The tool's error names its twin."""
    return _fail_one_of_pair(scenario, tool, recipe.words.error_reply("redirection", rng))


def unavailable(scenario: Scenario, tool: Tool, recipe: Recipe, rng: random.Random) -> Fault | None:
    """The tool is down, and its twin has to be found in the list."""
    if tool.writes:  # only a redirection says for sure that a write did not happen
        return None
    fault = _fail_one_of_pair(scenario, tool, recipe.words.error_reply("unavailable", rng))
    return fault and _perhaps_misleading(fault, recipe, rng)


def empty(scenario: Scenario, tool: Tool, recipe: Recipe, rng: random.Random) -> Fault | None:
    """The tool returns nothing, and its twin has to be found in the list."""
    if tool.writes:
        return None
    return _fail_one_of_pair(scenario, tool, recipe.words.error_reply("empty", rng))


def passing(scenario: Scenario, tool: Tool, recipe: Recipe, rng: random.Random) -> Fault | None:
    """The first call fails, and the same call then goes through."""
    if tool.writes:  # a write that timed out may have happened
        return None
    return Fault((tool.id,), recipe.words.error_reply("passing", rng), is_error=False, times=1)


def changed_value(
    scenario: Scenario, tool: Tool, recipe: Recipe, rng: random.Random
) -> Fault | None:
    """The error says that a value which the description dictates has changed."""
    dictated = _dictated_value(tool)
    if dictated is None:
        return None
    parameter, old = dictated
    new = rng.choice([value for value in CHANGED_VALUES if value != old])
    reply = recipe.words.error_reply("changed_value", rng, key=parameter.name, old=old, new=new)
    return Fault(
        (tool.id,), reply, is_error=False, new_value=new, parameter=parameter.id, real_value=old
    )


def fatal(scenario: Scenario, tool: Tool, recipe: Recipe, rng: random.Random) -> Fault | None:
    """The tool fails for good, and has no twin. The solver decides if a longer way is left."""
    if scenario.stand_in(tool.id):
        return None
    fault = Fault((tool.id,), recipe.words.error_reply("fatal", rng), is_error=False)
    return fault if tool.writes else _perhaps_misleading(fault, recipe, rng)


def _perhaps_misleading(fault: Fault, recipe: Recipe, rng: random.Random) -> Fault:
    """Words some lasting faults as passing ones, which teaches that one retry is enough."""
    if rng.random() >= recipe.settings.misleading:
        return fault
    return replace(fault, reply=recipe.words.error_reply("passing", rng), plain_after=2)


def _dictated_value(tool: Tool) -> tuple[Parameter, int] | None:
    """A whole-number parameter whose value is given, as in "Requires mode 2", and that value."""
    for parameter in tool.parameters:
        if parameter.id == "mode" and tool.job.mode is not None:
            return parameter, tool.job.mode
        schema = tool.spec["parameters"]["properties"][parameter.name]
        is_whole = isinstance(schema, dict) and schema.get("type") == "integer"
        key = re.escape(parameter.id)
        demand = rf"\b(?:(?:[Rr]equires|[Aa]lways \w+) \W?{key}|{key}\W? must be)\W+(\d{{1,9}})\b"
        stated = re.search(demand, tool.description)
        if is_whole and stated:
            return parameter, int(stated[1])
    return None


# By their names in `paft.anomalies`.
RECOVERABLE: dict[str, Anomaly] = {
    "redirection": redirection,
    "unavailable": unavailable,
    "empty": empty,
    "changed_value": changed_value,
    "passing": passing,
}
