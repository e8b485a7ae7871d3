"""EFP, SBP and SRP on GRPO's scenarios, as `paft.version: 1` has them."""

import random
from collections.abc import Sequence
from dataclasses import replace

from sandbox.core.fault import Fault
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Tool
from sandbox.paft import renaming
from sandbox.paft.anomalies import CHANGED_VALUES
from sandbox.paft.first_release.conversations import stand_in_rule
from sandbox.paft.garbled import grammar, rewriting
from sandbox.paft.vocabulary import GARBLED
from sandbox.shifts.added_tools import twin_id


def _fault(tools: Sequence[Tool], rule: str, rng: random.Random, **slots: object) -> Fault:
    ids = tuple(tool.id for tool in tools)
    if rule == "empty":
        return Fault(ids, grammar.expand(rule, rng), is_error=False)
    return Fault(ids, rewriting.error_message(rule, rng, tool="{tool}", other="{other}", **slots))


def _efp(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    if rng.random() < 0.75 or tool.writes:
        twin = replace(
            tool,
            id=twin_id(tool.id),
            name=rewriting.rename_tool(tool.name, [each.name for each in scenario.tools], rng),
            description=rewriting.describe_twin(tool.description, rng),
        )
        rule = stand_in_rule(not tool.writes, rng)
        return scenario.with_added(twin, rng).with_fault(_fault((tool, twin), rule, rng))
    if tool.job.mode is None or rng.random() < 0.2:
        return scenario.with_fault(replace(_fault([tool], "passing", rng), times=1))
    mode = rng.choice(CHANGED_VALUES)
    fault = _fault([tool], "changed_value", rng, key="mode", old=tool.job.mode, new=mode)
    changed = replace(tool, job=replace(tool.job, mode=mode))
    return scenario.with_tool(changed).with_fault(replace(fault, parameter="mode", new_value=mode))


def _sbp(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    """Some faults look like passing ones, so that a retry is not retried for ever."""
    if rng.random() < 0.15 and not tool.writes:
        return scenario.with_fault(replace(_fault([tool], "passing", rng), plain_after=2))
    return scenario.with_fault(_fault([tool], "fatal", rng))


def _srp(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    listed = [each.spec for each in scenario.tools]
    specs, names, keys = renaming.rewrite_tools(listed, GARBLED, rng)
    before = {names[each.name]: each for each in scenario.tools}

    def rewritten(name: str, description: str) -> Tool:
        old = before[name]
        parameters = tuple(
            replace(p, name=keys[old.name].get(p.name, p.name)) for p in old.parameters
        )
        return replace(old, name=name, description=description, parameters=parameters)

    tools = tuple(rewritten(spec["name"], spec["description"]) for spec in specs)
    system = scenario.system and renaming.with_names(scenario.system, names)
    return replace(scenario, tools=tools, system=system)


OPERATORS = {"efp": _efp, "sbp": _sbp, "srp": _srp}
