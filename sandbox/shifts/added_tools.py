"""The tools that shifts add to a scenario: twins, and tools named after another."""

from dataclasses import replace

from sandbox.core.lexicon import Wordings
from sandbox.core.names import unused_tool_name
from sandbox.core.scenario import Scenario
from sandbox.core.shift import ShiftContext
from sandbox.core.tool import Job, Listing, Parameter, Tool
from sandbox.shifts.wordings import LOOKALIKES, USELESS_REPLIES, SideTool


def twin_id(tool_id: str) -> str:
    return f"{tool_id}:twin"


def twin_of(scenario: Scenario, context: ShiftContext, name: str) -> Tool:
    """A tool that does the target's job, under this name and another description."""
    tool = scenario.tool(context.target)
    twin = tool.named(name, scenario.names)
    described = replace(twin, name=tool.name)
    description = context.lexicon.description_under(name, described, context.layout)
    return replace(twin, id=twin_id(tool.id), description=description)


def with_twin(scenario: Scenario, context: ShiftContext, is_decoy: bool = False) -> Scenario:
    tool = scenario.tool(context.target)
    name = context.lexicon.tool_name(tool, "synonym", scenario.names, context.layout)
    twin = replace(twin_of(scenario, context, name), is_decoy=is_decoy)
    return scenario.with_added(twin, context.layout)


def with_others_twins(scenario: Scenario, context: ShiftContext, most: int) -> Scenario:
    """Adds twins of tools that do not do the target's job."""
    job = scenario.tool(context.target).job
    others = [t for t in scenario.tools if t.job != job and context.lexicon.can_rename(t)]
    for tool in context.layout.sample(others, min(most, len(others))):
        scenario = with_twin(scenario, replace(context, target=tool.id), is_decoy=True)
    return scenario


def with_lookalikes(scenario: Scenario, context: ShiftContext, count: int, name: str) -> Scenario:
    """Adds useless tools that take the target's parameters, and are named after `name`."""
    model = scenario.tool(context.target).named(name, scenario.names)
    for form in context.lexicon.sample(LOOKALIKES, count, context.layout):
        lookalike = side_tool(model, form, scenario, context, USELESS_REPLIES)
        scenario = scenario.with_added(replace(lookalike, is_decoy=True), context.layout)
    return scenario


def known_lookalike(
    model: Tool, listing: Listing, scenario: Scenario, context: ShiftContext
) -> Tool:
    """A useless tool with another's parameters. That of a writing tool is taken to write too."""
    name = unused_tool_name(listing.name, scenario.names)
    job = Job(
        f"{model.id}:{name}", constant=context.lexicon.choose(USELESS_REPLIES, context.layout)
    )
    tool = Tool(job.id, name, listing.description, model.parameters, "note", job, model.schema)
    return replace(tool, is_off_limits=model.writes)


def side_tool(
    model: Tool,
    form: SideTool,
    scenario: Scenario,
    context: ShiftContext,
    replies: Wordings[str] | None = None,
) -> Tool:
    """A new tool that is named after another. With `replies`, it always gives one of those."""
    subject = context.lexicon.subject(model.name)
    name = unused_tool_name(form.name.format(tool=subject), scenario.names)
    constant = context.lexicon.choose(replies, context.layout) if replies else None
    job = Job(f"{model.id}:{name}", constant=constant)
    tool = Tool(job.id, name, form.description.format(tool=subject), (), "note", job)
    if form.parameter:
        return replace(tool, parameters=(Parameter(form.parameter, form.parameter, "string"),))
    schema = model.named(name, scenario.names).schema
    return replace(tool, parameters=model.parameters, schema=schema)
