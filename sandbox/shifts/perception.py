"""Tier 1: the question or the tools are put in other words."""

from dataclasses import replace

from sandbox.core.names import unused_tool_name
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Draw, NameStyle
from sandbox.shifts.added_tools import named_after, with_twin


def information_redundancy(scenario: Scenario, draw: Draw) -> Scenario:
    """Buries the question in chatter."""
    chatter = draw.words.chatter
    count = min(len(chatter), draw.rng.randint(2, 4))
    sentences = draw.rng.sample(chatter, count)
    sentences.insert(draw.rng.randint(1, max(1, count - 1)), scenario.question)
    return replace(scenario, question=" ".join(sentences))


def schema_change(scenario: Scenario, draw: Draw) -> Scenario:
    """Asks for a call's arguments under another key."""
    return replace(scenario, call_key=draw.words.call_key)


def parameter_drift(scenario: Scenario, draw: Draw) -> Scenario:
    """Renames the target's parameters, all in one style."""
    tool = scenario.tool(draw.target)
    names = draw.aliases.parameter_names(tool)
    styles = min(map(len, names.values()), default=1)
    style = draw.layout.randrange(styles)
    chosen = {key: forms[style] for key, forms in names.items()}
    return scenario.with_tool(tool.with_parameter_names(chosen))


def noise_injection(scenario: Scenario, draw: Draw) -> Scenario:
    return _renamed(scenario, draw, "noisy")


def synonym_rewriting(scenario: Scenario, draw: Draw) -> Scenario:
    return _renamed(scenario, draw, "twins")


def identity_erasure(scenario: Scenario, draw: Draw) -> Scenario:
    return _renamed(scenario, draw, "erased")


def semantic_trap(scenario: Scenario, draw: Draw) -> Scenario:
    """Makes the target return a constant under its old name, and adds a twin that works."""
    tool = scenario.tool(draw.target)
    scenario = with_twin(scenario, tool, draw)
    value = draw.aliases.trap_value(tool)
    description = draw.layout.choice(draw.words.traps).format(value=value)
    job = replace(tool.job, constant=value)
    return scenario.with_tool(replace(tool, description=description, job=job))


def distractor_tools(scenario: Scenario, draw: Draw) -> Scenario:
    """Adds plausible, useless tools, and shuffles the list."""
    real_tools = scenario.tools
    for forms in draw.words.distractors:
        model = draw.layout.choice(real_tools)
        useless = named_after(model, scenario, forms, constant="Nothing to report.")
        scenario = scenario.with_added(useless, draw.layout)
    shuffled = draw.layout.sample(scenario.tools, len(scenario.tools))
    return replace(scenario, tools=tuple(shuffled))


def _renamed(scenario: Scenario, draw: Draw, style: NameStyle) -> Scenario:
    tool = scenario.tool(draw.target)
    name = draw.aliases.tool_name(tool, style, scenario.names)
    names = {tool.name: name}
    if tool.then:  # the second half of a split tool is named after the first
        second = scenario.tool(tool.then).name
        names[second] = unused_tool_name(second.replace(tool.name, name), [*scenario.names, name])
    return scenario.with_tool_names(names)
