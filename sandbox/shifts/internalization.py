"""Tier 4: the task cannot be done, or much changes at once."""

from dataclasses import replace

from sandbox.core.fault import Fault
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Draw
from sandbox.shifts.added_tools import UNFAMILIAR, with_decoys

# For each of the tiers 1 to 3, shifts that leave every task solvable and get on with the others.
_COMPOUND = (
    ("noise_injection", "identity_erasure", "parameter_drift", "information_redundancy"),
    ("format_shift", "error_return", "tool_redirection", "transient_error"),
    ("tool_split", "calculation_shift", "trace_simplification"),
)


def fatal_error(scenario: Scenario, draw: Draw) -> Scenario:
    return scenario.with_fault(Fault((draw.target,), draw.rng.choice(draw.words.fatal)))


def decoy_fatal(scenario: Scenario, draw: Draw) -> Scenario:
    return fatal_error(with_decoys(scenario, draw, UNFAMILIAR), draw)


def tool_removed(scenario: Scenario, draw: Draw) -> Scenario:
    others = (tool for tool in scenario.tools if tool.id != draw.target)
    return replace(scenario, tools=tuple(others))


def compound(scenario: Scenario, draw: Draw) -> Scenario:
    """Applies one shift from each of the tiers 1 to 3."""
    for ids in reversed(_COMPOUND):  # so that a twin copies a tool that has been changed or split
        applicable = [shift for shift in map(draw.other, ids) if shift]
        if applicable:
            shift = draw.layout.choice(applicable)
            target = draw.layout.choice(shift.targets)
            scenario = shift.apply(scenario, replace(draw, target=target))
    return scenario
