"""Tier 2: tools reply in other ways, and the agent has to act on that."""

import re
from dataclasses import replace
from functools import partial

from sandbox.core.fault import Fault
from sandbox.core.scenario import Scenario
from sandbox.core.shift import ANY_TOOL, READING_TOOLS, REPLIES, Shift, ShiftContext, Targets
from sandbox.core.tool import Parameter, Tool
from sandbox.shifts import wordings
from sandbox.shifts.added_tools import twin_id, with_twin
from sandbox.shifts.advice import FIND_ANOTHER, FOLLOW_THE_ERROR, READ_THE_LIST
from sandbox.shifts.decoys import with_decoys
from sandbox.shifts.errors import LASTING, drawn_fault


def _with_reply_style(scenario: Scenario, context: ShiftContext) -> Scenario:
    return replace(scenario, reply_style=context.lexicon.choose(wordings.REPLY_STYLES, context.rng))


def _pair(context: ShiftContext) -> tuple[str, ...]:
    """The target and its twin, of which the one that is called first fails."""
    pair = (context.target, twin_id(context.target))
    return pair if context.twin_may_fail else pair[:1]


def _is_down(scenario: Scenario, context: ShiftContext) -> Scenario:
    return scenario.with_fault(drawn_fault(_pair(context), wordings.UNAVAILABLE, context, LASTING))


def _redirects(scenario: Scenario, context: ShiftContext) -> Scenario:
    return scenario.with_fault(drawn_fault(_pair(context), wordings.REDIRECTIONS, context))


def _one_of_pair_is_empty(scenario: Scenario, context: ShiftContext) -> Scenario:
    reply = context.lexicon.choose(wordings.EMPTY, context.rng)
    return scenario.with_fault(Fault(_pair(context), reply))


def _fails_once(scenario: Scenario, context: ShiftContext) -> Scenario:
    fault = drawn_fault((context.target,), wordings.TRANSIENT, context)
    return scenario.with_fault(replace(fault, times=1))


def _dictated_value(tool: Tool) -> tuple[Parameter, int] | None:
    """A whole-number parameter whose value is given, as in "Requires mode 2", and that value."""
    for parameter in tool.parameters:
        if parameter.id == "mode" and tool.job.mode is not None:
            return parameter, tool.job.mode
        schema = tool.spec["parameters"]["properties"][parameter.name]
        if not isinstance(schema, dict) or schema.get("type") != "integer":
            continue
        key = re.escape(parameter.id)
        demand = rf"\b(?:(?:[Rr]equires|[Aa]lways \w+) \W?{key}|{key}\W? must be)\W+(\d{{1,9}})\b"
        if stated := re.search(demand, tool.description):
            return parameter, int(stated[1])
    return None


def _with_changed_value(scenario: Scenario, context: ShiftContext) -> Scenario:
    """The error gives the new value, and the description still has the old one."""
    dictated = _dictated_value(scenario.tool(context.target))
    if dictated is None:  # another task's tool of this name had one
        return scenario
    parameter, old = dictated
    values = [value for value in context.lexicon.options(wordings.NEW_VALUES) if value != old]
    new = context.rng.choice(values or [old + 10])
    fault = drawn_fault(
        (context.target,), wordings.CHANGED_VALUE, context, key=parameter.name, old=old, new=new
    )
    fault = replace(fault, parameter=parameter.id, new_value=new, real_value=old)
    return scenario.with_fault(fault)


_with_twin_among_decoys = partial(with_decoys, has_twin=True)
_Recoverable = partial(
    Shift, tier=2, targets=ANY_TOOL, aspect="faults", covered_by=("efp", "contrasts")
)
_WithTwin = partial(_Recoverable, change_prompt=with_twin)
_WithDecoys = partial(_Recoverable, change_prompt=_with_twin_among_decoys, aspect=None, ours=True)

SHIFTS = (
    Shift(
        "format_shift",
        "Replies in another format",
        "Replies come as prose, a table or a log line, with the same facts.",
        "Let the model read replies as text, and drop any code or example that expects JSON.",
        tier=2,
        change_episode=_with_reply_style,
        needs=REPLIES,
        aspect="replies",
        covered_by=("reply_formats",),
    ),
    _WithTwin(  # the control for the faults below
        "redundant_tool",
        "Two tools for one job",
        "A second tool does a tool's job, and both work.",
        READ_THE_LIST,
        covered_by=("efp", "contrasts", "twins", "invented_worlds"),
    ),
    _WithTwin(
        "error_return",
        "A tool is down, and another works",
        "A tool fails, and a second listed tool does its job.",
        FIND_ANOTHER,
        change_episode=_is_down,
    ),
    _WithTwin(
        "null_return",
        "A tool returns nothing, and another works",
        "A tool's reply is empty, and a second listed tool does its job.",
        FIND_ANOTHER,
        change_episode=_one_of_pair_is_empty,
        targets=READING_TOOLS,
    ),
    _WithTwin(
        "tool_redirection",
        "An error names the tool to use",
        "A tool fails with an error that names its successor.",
        FOLLOW_THE_ERROR,
        change_episode=_redirects,
    ),
    _Recoverable(
        "value_redirection",
        "An error names the value to use",
        "A tool fails with an error that gives a parameter's new value.",
        FOLLOW_THE_ERROR,
        change_episode=_with_changed_value,
        covered_by=("efp",),
        targets=Targets(lambda tool: bool(_dictated_value(tool)), "dictates a parameter's value"),
    ),
    _Recoverable(
        "transient_error",
        "A call times out once",
        "The first call times out or is rate-limited, and the next would work.",
        "Tell it to repeat a call that only reads after a time-out or a rate limit.",
        change_episode=_fails_once,
        targets=READING_TOOLS,
        ours=True,
    ),
    _WithDecoys(
        "decoy_error",
        "A tool is down, among lookalikes",
        "A tool fails, and just one of four new tools does its job.",
        FIND_ANOTHER,
        change_episode=_is_down,
    ),
    _WithDecoys(
        "decoy_redirection",
        "An error names a tool, among lookalikes",
        "A tool fails with an error that names one of four new tools.",
        FOLLOW_THE_ERROR,
        change_episode=_redirects,
    ),
)
