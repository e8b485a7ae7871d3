"""The tools that shifts add to a scenario: twins, decoys, and tools named after another."""

from collections.abc import Sequence
from dataclasses import replace

from sandbox.core.names import unused_tool_name
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Draw
from sandbox.core.tool import Job, Parameter, Tool

UNFAMILIAR = 3  # tools in a condition with decoys, whether or not one of them fits


def twin_id(tool_id: str) -> str:
    return f"{tool_id}:twin"


def with_twin(scenario: Scenario, tool: Tool, draw: Draw, is_decoy: bool = False) -> Scenario:
    """Adds a tool that does the same job under another name and description."""
    twin = tool.named(draw.aliases.tool_name(tool, "twins", scenario.names), scenario.names)
    description = draw.aliases.twin_description(twin, scenario, draw.layout)
    twin = replace(twin, id=twin_id(tool.id), description=description, is_decoy=is_decoy)
    return scenario.with_added(twin, draw.layout)


def with_decoys(scenario: Scenario, draw: Draw, count: int) -> Scenario:
    """Adds unfamiliar tools that do not do the target's job: others' twins, and lookalikes.

    A lookalike takes the target's parameters and is named after its twin, so only its description
    tells it from a way round.
    """
    target = scenario.tool(draw.target)
    twin_name = draw.aliases.tool_name(target, "twins", ())
    others = [t for t in scenario.tools if t.job != target.job and draw.aliases.can_rename(t)]
    twinned = draw.layout.sample(others, min(count - 1, len(others)))
    for tool in twinned:
        scenario = with_twin(scenario, tool, draw, is_decoy=True)
    for form, description in draw.layout.sample(draw.words.decoys, count - len(twinned)):
        name = unused_tool_name(form.format(tool=twin_name), scenario.names)
        job = Job(f"{target.id}:{name}", constant="Noted.")
        schema = target.named(name, scenario.names).schema
        lookalike = Tool(
            job.id, name, description, target.parameters, "note", job, schema, is_decoy=True
        )
        scenario = scenario.with_added(lookalike, draw.layout)
    return scenario


def named_after(
    tool: Tool, scenario: Scenario, forms: Sequence[str], constant: str | None = None
) -> Tool:
    """A new tool with one parameter. `forms` give its name, description and parameter."""
    name, description, key = (form.format(tool=tool.name) for form in forms)
    job = Job(f"{tool.id}:{key}", constant=constant)
    parameter = Parameter(key, key, "string")
    name = unused_tool_name(name, scenario.names)
    return Tool(job.id, name, description, (parameter,), "note", job)
