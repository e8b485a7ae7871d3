"""PAFT's changes to a scenario's list of tools. Each is drawn once for a group of episodes.

`needed` are the ids of the tools that the group's first episode calls.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from sandbox.core.scenario import Scenario
from sandbox.core.tool import Job, Parameter, Tool
from sandbox.paft import renaming
from sandbox.paft.natural import english, interfaces
from sandbox.paft.recipe import Recipe
from sandbox.shifts import naming
from sandbox.shifts.added_tools import twin_id

_TWINS_AMONG_DECOYS = 0.6  # the others are lookalikes


def with_twin(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario:
    """Adds a second tool for one needed job, among decoys."""
    original = scenario.tool(rng.choice(needed))
    decoys = rng.randint(0, recipe.settings.decoys)
    others = [tool for tool in scenario.tools if tool is not original]
    scenario = _add_twin(scenario, original, recipe, rng)
    scenario = _add_decoys(scenario, decoys, needed, others, recipe, rng)
    return _perhaps_rewritten(scenario, recipe, rng)


def with_decoys_only(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario:
    """Adds up to as many unfamiliar tools as `with_twin` does, of which none does a needed job."""
    most = recipe.settings.decoys + 1 if recipe.settings.decoys else 0
    others = [tool for tool in scenario.tools if tool.id not in needed]
    scenario = _add_decoys(scenario, rng.randint(0, most), needed, others, recipe, rng)
    return _perhaps_rewritten(scenario, recipe, rng)


def unchanged(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario:
    return scenario


def rewritten(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario:
    """Gives tools other names, parameters and descriptions, and often another order."""
    specs = [tool.spec for tool in scenario.tools]
    while (found := renaming.rewrite_tools(specs, recipe.words, rng)).tools == specs:
        pass
    by_new_name = {found.names[tool.name]: tool for tool in scenario.tools}
    tools = []
    for spec in found.tools:
        old = by_new_name[spec["name"]]
        description = renaming.with_names(spec["description"], found.names)
        renamed = replace(old, name=spec["name"], description=description)
        tools.append(_with_parameter_names(renamed, found.keys[old.name]))
    system = scenario.system and renaming.with_names(scenario.system, found.names)
    return replace(scenario, tools=tuple(tools), system=system)


def with_changed_schema(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario | None:
    """Changes the key of a call's arguments. Natively that is fixed, so parameters are renamed."""
    if scenario.protocol.has_call_key:
        return replace(scenario, call_key=rng.choice(interfaces.CALL_KEYS))
    tools = [tool for tool in scenario.tools if tool.id in needed and tool.parameters]
    for tool in tools:
        old = [parameter.name for parameter in tool.parameters]
        names = renaming.rename_parameters(old, recipe.words, rng)
        scenario = scenario.with_tool(_with_parameter_names(tool, names))
    return scenario if tools else None


def with_split_tool(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario | None:
    """Makes a needed tool return a ticket, which a second tool exchanges for the result."""
    tool = scenario.tool(rng.choice(needed))
    if tool.hands_over:
        return None
    key = rng.choice(interfaces.TICKET_KEYS)
    name, description = _side_tool(scenario, tool, rng.choice(interfaces.SECOND_STAGES))
    job = Job(f"{tool.id}:{key}")
    second = Tool(job.id, name, description, (Parameter(key, key, "string"),), "note", job)
    note = rng.choice(interfaces.FIRST_STAGES).format(key=key, other=name)
    first = replace(
        tool,
        description=f"{tool.description} {note}".strip(),
        then=second.id,
        ticket_prefix=rng.choice(interfaces.TICKET_PREFIXES),
    )
    return scenario.with_tool(first).with_added(second, rng)


def with_distractors(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario:
    """Adds lookalikes of needed tools, and shuffles the list."""
    for _ in range(rng.randint(2, 4)):
        scenario = _add_lookalike(scenario, scenario.tool(rng.choice(needed)), rng)
    return replace(scenario, tools=tuple(rng.sample(scenario.tools, len(scenario.tools))))


def _perhaps_rewritten(scenario: Scenario, recipe: Recipe, rng: random.Random) -> Scenario:
    """Where every name may be new, a new name is no sign of the way round."""
    settings = recipe.settings
    if "srp" in settings.operators and rng.random() < settings.srp_on_top:
        return rewritten(scenario, (), recipe, rng)
    return scenario


def _add_decoys(
    scenario: Scenario,
    count: int,
    needed: Sequence[str],
    others: Sequence[Tool],
    recipe: Recipe,
    rng: random.Random,
) -> Scenario:
    """Adds twins of the `others`, and lookalikes of needed tools."""
    originals = rng.sample(others, min(count, len(others)))
    for _ in range(count):
        if originals and rng.random() < _TWINS_AMONG_DECOYS:
            scenario = _add_twin(scenario, originals.pop(), recipe, rng)
        else:
            scenario = _add_lookalike(scenario, scenario.tool(rng.choice(needed)), rng)
    return scenario


def _add_twin(scenario: Scenario, tool: Tool, recipe: Recipe, rng: random.Random) -> Scenario:
    twin = replace(
        tool,
        id=twin_id(tool.id),
        name=recipe.words.rename_tool(tool.spec, scenario.names, rng),
        description=recipe.words.describe_twin(tool.spec, rng),
    )
    return scenario.with_added(twin, rng)


def _add_lookalike(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    name, description = _side_tool(scenario, tool, rng.choice(interfaces.LOOKALIKES))
    job = Job(f"{tool.id}:{name}", constant="Request accepted.")
    lookalike = Tool(job.id, name, description, tool.parameters, "status", job, tool.schema)
    return scenario.with_added(lookalike, rng)


def _side_tool(scenario: Scenario, tool: Tool, form: interfaces.SideTool) -> tuple[str, str]:
    """The name and the description of a tool that belongs to this one."""
    subject = english.subject_of(tool.spec)
    name = naming.unused(form.name.format(subject="_".join(subject)), scenario.names)
    return name, form.description.format(subject=" ".join(subject))


def _with_parameter_names(tool: Tool, names: dict[str, str]) -> Tool:
    parameters = (replace(p, name=names.get(p.name, p.name)) for p in tool.parameters)
    return replace(tool, parameters=tuple(parameters))
