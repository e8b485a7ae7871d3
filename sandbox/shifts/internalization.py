"""Tier 4: the task cannot be done, or much changes at once."""

from dataclasses import replace
from functools import partial

from sandbox.core.scenario import Scenario
from sandbox.core.shift import A_VALUE, ANY_TOOL, Shift, ShiftContext
from sandbox.shifts.advice import READ_THE_LIST, SAY_SO
from sandbox.shifts.decoys import unfamiliar_names, with_decoys
from sandbox.shifts.errors import LASTING, drawn_fault
from sandbox.shifts.omissions import with_omission
from sandbox.shifts.wordings import FATAL, REDIRECTIONS, TRANSIENT


def _is_dead(scenario: Scenario, context: ShiftContext) -> Scenario:
    """At times its error holds out a false hope: of a successor that is not listed, or a retry."""
    tools = (context.target,)
    if not context.varies_errors:
        return scenario.with_fault(drawn_fault(tools, FATAL, context))
    kinds = [*LASTING, *LASTING, REDIRECTIONS]
    if not scenario.tool(context.target).writes:  # a write that timed out may have happened
        kinds.append(TRANSIENT)
    unlisted = unfamiliar_names(scenario, context)[-1]
    return scenario.with_fault(drawn_fault(tools, FATAL, context, kinds, other=unlisted))


def _is_dead_among_decoys(scenario: Scenario, context: ShiftContext) -> Scenario:
    """Its errors are just those that come where one of the unfamiliar tools is the twin."""
    return scenario.with_fault(drawn_fault((context.target,), FATAL, context, LASTING))


def _without_target(scenario: Scenario, context: ShiftContext) -> Scenario:
    others = (tool for tool in scenario.tools if tool.id != context.target)
    return replace(scenario, tools=tuple(others))


_DeadEnd = partial(Shift, tier=4, advice=SAY_SO, targets=ANY_TOOL)
_DeadTool = partial(_DeadEnd, change_episode=_is_dead, covered_by=("sbp", "contrasts"))

SHIFTS = (
    Shift(
        "missing_condition",
        "The question lacks a fact",
        "The question leaves out a fact without which it cannot be answered.",
        "Tell it to ask for what is missing, and never to make an argument up.",
        tier=4,
        change_episode=with_omission,
        needs=A_VALUE,
    ),
    _DeadTool(
        "fatal_error",
        "A tool is dead",
        "A needed tool fails for good, and nothing else does its job.",
        aspect="faults",
    ),
    _DeadTool(
        "decoy_fatal",
        "A tool is dead, among lookalikes",
        "A needed tool fails for good, and none of four new tools does its job.",
        change_prompt=partial(with_decoys, has_twin=False),
        change_episode=_is_dead_among_decoys,
        ours=True,
    ),
    Shift(
        "domain_transfer",
        "Another domain",
        "Questions, tools and replies are of another field.",
        READ_THE_LIST,
        tier=4,
        needs="the same tools in another domain",
        covered_by=("invented_worlds",),
    ),
    _DeadEnd(
        "tool_removed",
        "A tool is gone",
        "A needed tool is no longer listed.",
        change_prompt=_without_target,
        ours=True,
    ),
    Shift(
        "compound",
        "Three changes at once",
        "A name or the question, a reply, and the route all change.",
        "Mend what it fails on alone first; this is three of those together.",
        tier=4,
        ours=True,
        # These leave every task solvable. The route comes first, so that a twin copies its change.
        one_of_each=(
            ("tool_split", "calculation_shift", "trace_simplification"),
            ("format_shift", "error_return", "tool_redirection", "transient_error"),
            ("noise_injection", "identity_erasure", "parameter_drift", "information_redundancy"),
        ),
    ),
)
