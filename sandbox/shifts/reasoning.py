"""Tier 3: the way to the answer changes."""

from dataclasses import replace
from functools import partial

from sandbox.core.scenario import Scenario
from sandbox.core.shift import ANY_TOOL, Shift, ShiftContext, Targets
from sandbox.shifts.added_tools import side_tool
from sandbox.shifts.advice import PLAN_ANEW
from sandbox.shifts.wordings import FIRST_STAGES, SECOND_STAGES, TICKET_PREFIXES


def _split_in_two(scenario: Scenario, context: ShiftContext) -> Scenario:
    choose = partial(context.lexicon.choose, rng=context.layout)
    tool = scenario.tool(context.target)
    form = choose(SECOND_STAGES)
    second = side_tool(tool, form, scenario, context)
    note = choose(FIRST_STAGES).format(key=form.parameter, other=second.name)
    description = f"{tool.description} {note}".strip()
    first = replace(
        tool, description=description, then=second.id, ticket_prefix=choose(TICKET_PREFIXES)
    )
    return scenario.with_tool(first).with_added(second, context.layout)


_NewRoute = partial(Shift, tier=3, advice=PLAN_ANEW)

SHIFTS = (
    Shift(
        "calculation_shift",
        "A new rule of calculation",
        "A tool's description gives another factor.",
        "Have it take figures from the tools' descriptions, not from memory.",
        tier=3,
        needs="what a tool computes",
        targets=ANY_TOOL,
        aspect="route",
    ),
    _NewRoute(
        "trace_simplification",
        "A shortcut is added",
        "A new tool does in one call what took two.",
        needs="how tools chain",
        targets=ANY_TOOL,
    ),
    _NewRoute(
        "logic_inversion",
        "Tools chain the other way",
        "New tools take what the old ones gave.",
        needs="how tools chain",
        covered_by=("tgp",),  # which a stored run may have trained on
    ),
    _NewRoute(
        "tool_split",
        "One tool becomes two",
        "A tool gives a ticket, which a second tool exchanges for the result.",
        change_prompt=_split_in_two,
        targets=Targets(lambda tool: not tool.hands_over),
        aspect="route",
        operator="split_tools",
        ours=True,
    ),
)
