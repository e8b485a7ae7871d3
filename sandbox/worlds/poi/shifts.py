"""The shifts that need to know what this world's questions mean, or what its tools do."""

from dataclasses import replace

from sandbox.core.scenario import Scenario
from sandbox.core.shift import ShiftContext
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


def instruction_blurring(words: PoiWordings, scenario: Scenario, context: ShiftContext) -> Scenario:
    goal = goal_of(scenario)
    question = word_question(goal, context.rng, POI, words.blurred, words.blurred_references)
    return replace(scenario, question=question)


def calculation_shift(words: PoiWordings, scenario: Scenario, context: ShiftContext) -> Scenario:
    tool = scenario.tool(context.target)
    job = replace(job_of(tool), factor=words.factor)
    return scenario.with_tool(replace(tool, job=job, description=describe(job, POI)))


def trace_simplification(words: PoiWordings, scenario: Scenario, context: ShiftContext) -> Scenario:
    shortcut = make_tool(context.target, words.added_tools[context.target], POI)
    return scenario.with_added(shortcut, context.layout)


def logic_inversion(words: PoiWordings, scenario: Scenario, context: ShiftContext) -> Scenario:
    """Turns the cycle from name to location to tel round."""
    others = (tool for tool in scenario.tools if tool.id not in _CYCLE)
    scenario = replace(scenario, tools=tuple(others))
    for tool_id, name in words.inverted_tools.items():
        scenario = scenario.with_added(make_tool(tool_id, name, POI), context.layout)
    return scenario


def missing_condition(words: PoiWordings, scenario: Scenario, context: ShiftContext) -> Scenario:
    goal = goal_of(scenario)
    facts = list(goal.facts)
    cut = context.rng.randrange(len(facts))
    facts[cut] = replace(facts[cut], value=None)
    goal = replace(goal, facts=tuple(facts))
    question = word_question(goal, context.rng, POI, words.questions, words.references, words.vague)
    return replace(scenario, goal=goal, question=question)


def domain_transfer(words: PoiWordings, scenario: Scenario, context: ShiftContext) -> Scenario:
    goal = goal_of(scenario)
    question = word_question(goal, context.rng, words.domain, words.questions, words.references)
    return replace(scenario, question=question, tools=domain_tools(words.domain))


FUNCTIONS = (
    instruction_blurring,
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
