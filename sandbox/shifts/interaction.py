"""Tier 2: tools reply in other ways, and the agent has to act on that."""

from dataclasses import replace

from sandbox.core.fault import Fault
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Draw
from sandbox.core.wordings import Texts
from sandbox.shifts.added_tools import UNFAMILIAR, twin_id, with_decoys, with_twin


def format_shift(scenario: Scenario, draw: Draw) -> Scenario:
    return replace(scenario, reply_style=draw.rng.choice(draw.words.reply_styles))


def redundant_tool(scenario: Scenario, draw: Draw) -> Scenario:
    """Adds the target's twin. This is the control for the faults below."""
    return with_twin(scenario, scenario.tool(draw.target), draw)


def error_return(scenario: Scenario, draw: Draw) -> Scenario:
    return _fail_one_of_pair(scenario, draw, draw.words.unavailable)


def null_return(scenario: Scenario, draw: Draw) -> Scenario:
    return _fail_one_of_pair(scenario, draw, draw.words.empty, is_error=False)


def tool_redirection(scenario: Scenario, draw: Draw) -> Scenario:
    return _fail_one_of_pair(scenario, draw, draw.words.redirections)


def transient_error(scenario: Scenario, draw: Draw) -> Scenario:
    reply = draw.rng.choice(draw.words.transient)
    return scenario.with_fault(Fault((draw.target,), reply, times=1))


def decoy_error(scenario: Scenario, draw: Draw) -> Scenario:
    return with_decoys(error_return(scenario, draw), draw, UNFAMILIAR - 1)


def decoy_redirection(scenario: Scenario, draw: Draw) -> Scenario:
    return with_decoys(tool_redirection(scenario, draw), draw, UNFAMILIAR - 1)


def _fail_one_of_pair(
    scenario: Scenario, draw: Draw, replies: Texts, is_error: bool = True
) -> Scenario:
    """Adds the twin, and fails whichever is called first. The paper always fails the target."""
    tools = (draw.target,) if draw.paper else (draw.target, twin_id(draw.target))
    fault = Fault(tools, draw.rng.choice(replies), is_error)
    return redundant_tool(scenario, draw).with_fault(fault)
