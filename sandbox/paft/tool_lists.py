"""PAFT's changes to a scenario's list of tools. Each is drawn once for a group of episodes.

`needed` are the ids of the tools that the group's first episode calls.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from sandbox.core.names import unused_tool_name
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Job, Parameter, Tool
from sandbox.paft.natural import english, interfaces
from sandbox.paft.recipe import Recipe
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
    while (changed := _rewritten_once(scenario, recipe, rng)).tools == scenario.tools:
        pass
    return changed


def _rewritten_once(scenario: Scenario, recipe: Recipe, rng: random.Random) -> Scenario:
    words = recipe.words
    share = rng.uniform(0.2, 1)
    names: dict[str, str] = {}
    tools = []
    for tool in scenario.tools:
        spec = tool.spec
        if rng.random() < share:
            names[tool.name] = words.rename_tool(spec, [*scenario.names, *names.values()], rng)
        if rng.random() < share / 2:
            tool = _with_parameters_renamed(tool, recipe, rng)
        if rng.random() < share:
            tool = replace(tool, description=words.reword(spec, rng))
        tools.append(tool)
    if rng.random() < 0.7:
        rng.shuffle(tools)
    system = scenario.system and scenario.mentions_of(names).in_prose(scenario.system)
    return replace(scenario, tools=tuple(tools), system=system).with_tool_names(names)


def with_changed_schema(
    scenario: Scenario, needed: Sequence[str], recipe: Recipe, rng: random.Random
) -> Scenario | None:
    """Changes the key of a call's arguments. Natively that is fixed, so parameters are renamed."""
    if scenario.protocol.has_call_key:
        return replace(scenario, call_key=rng.choice(interfaces.CALL_KEYS))
    tools = [tool for tool in scenario.tools if tool.id in needed and tool.parameters]
    for tool in tools:
        scenario = scenario.with_tool(_with_parameters_renamed(tool, recipe, rng))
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
    name = recipe.words.rename_tool(tool.spec, scenario.names, rng)
    twin = replace(
        tool, id=twin_id(tool.id), description=recipe.words.describe_twin(tool.spec, rng)
    )
    twin = twin.named(name, scenario.names)
    return scenario.with_added(twin, rng)


def _add_lookalike(scenario: Scenario, tool: Tool, rng: random.Random) -> Scenario:
    name, description = _side_tool(scenario, tool, rng.choice(interfaces.LOOKALIKES))
    job = Job(f"{tool.id}:{name}", constant="Request accepted.")
    lookalike = Tool(job.id, name, description, tool.parameters, "status", job, tool.schema)
    return scenario.with_added(lookalike, rng)


def _side_tool(scenario: Scenario, tool: Tool, form: interfaces.SideTool) -> tuple[str, str]:
    """The name and the description of a tool that belongs to this one."""
    subject = english.subject_of(tool.spec)
    name = unused_tool_name(form.name.format(subject="_".join(subject)), scenario.names)
    return name, form.description.format(subject=" ".join(subject))


def _with_parameters_renamed(tool: Tool, recipe: Recipe, rng: random.Random) -> Tool:
    names = {parameter.id: parameter.name for parameter in tool.parameters}
    for parameter in tool.parameters:
        others = [name for key, name in names.items() if key != parameter.id]
        names[parameter.id] = recipe.words.rename_parameter(parameter.name, others, rng)
    return tool.with_parameter_names(names)
