"""The shifts that need to know what this world's questions mean, or what its tools do."""

from dataclasses import replace

from sandbox.core.fault import Fault
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Draw
from sandbox.worlds.poi.held_out import PoiWordings
from sandbox.worlds.poi.questions import POI
from sandbox.worlds.poi.tasks import goal_of, word_question
from sandbox.worlds.poi.tools import (
    SHORTCUTS,
    T1,
    T3,
    T4,
    describe,
    domain_tools,
    job_of,
    make_tool,
)

_CYCLE = ("name>location", "location>tel", "tel>name")


def instruction_blurring(words: PoiWordings, scenario: Scenario, draw: Draw) -> Scenario:
    goal = goal_of(scenario)
    question = word_question(goal, draw.rng, POI, words.blurred, words.blurred_references)
    return replace(scenario, question=question)


def value_redirection(words: PoiWordings, scenario: Scenario, draw: Draw) -> Scenario:
    """Changes the target's mode. Its error says so, and its description does not."""
    tool = scenario.tool(draw.target)
    reply = draw.rng.choice(draw.words.new_mode).format(old=tool.job.mode, new=words.mode)
    changed = replace(tool, job=replace(tool.job, mode=words.mode))
    fault = Fault((tool.id,), reply, parameter="mode", new_value=words.mode)
    return scenario.with_tool(changed).with_fault(fault)


def calculation_shift(words: PoiWordings, scenario: Scenario, draw: Draw) -> Scenario:
    tool = scenario.tool(draw.target)
    job = replace(job_of(tool), factor=words.factor)
    return scenario.with_tool(replace(tool, job=job, description=describe(job, POI)))


def trace_simplification(words: PoiWordings, scenario: Scenario, draw: Draw) -> Scenario:
    shortcut = make_tool(draw.target, words.added_tools[draw.target], POI)
    return scenario.with_added(shortcut, draw.layout)


def logic_inversion(words: PoiWordings, scenario: Scenario, draw: Draw) -> Scenario:
    """Turns the cycle from name to location to tel round."""
    others = (tool for tool in scenario.tools if tool.id not in _CYCLE)
    scenario = replace(scenario, tools=tuple(others))
    for tool_id, name in words.inverted_tools.items():
        scenario = scenario.with_added(make_tool(tool_id, name, POI), draw.layout)
    return scenario


def missing_condition(words: PoiWordings, scenario: Scenario, draw: Draw) -> Scenario:
    goal = goal_of(scenario)
    facts = list(goal.facts)
    cut = draw.rng.randrange(len(facts))
    facts[cut] = replace(facts[cut], value=None)
    goal = replace(goal, facts=tuple(facts))
    question = word_question(goal, draw.rng, POI, words.questions, words.references, words.vague)
    return replace(scenario, goal=goal, question=question)


def domain_transfer(words: PoiWordings, scenario: Scenario, draw: Draw) -> Scenario:
    goal = goal_of(scenario)
    question = word_question(goal, draw.rng, words.domain, words.questions, words.references)
    return replace(scenario, question=question, tools=domain_tools(words.domain))


FUNCTIONS = (
    instruction_blurring,
    value_redirection,
    calculation_shift,
    trace_simplification,
    logic_inversion,
    missing_condition,
    domain_transfer,
)
# Where they are not the usual three.
TARGETS = {
    "value_redirection": (T1, T3, T4),
    "calculation_shift": (T3, T4),
    "trace_simplification": SHORTCUTS,
}
