"""Tier 3: the way to the answer changes."""

from dataclasses import replace

from sandbox.core.scenario import Scenario
from sandbox.core.shift import Draw
from sandbox.shifts.added_tools import named_after


def tool_split(scenario: Scenario, draw: Draw) -> Scenario:
    """Makes the target return a ticket, which a second tool exchanges for the result."""
    tool = scenario.tool(draw.target)
    second = named_after(tool, scenario, draw.words.second_stage)
    note = draw.words.first_stage.format(other=second.name)
    first = replace(tool, description=f"{tool.description} {note}".strip(), then=second.id)
    return scenario.with_tool(first).with_added(second, draw.layout)
