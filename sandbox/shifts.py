"""The shifts. Each is a pure, seeded function from a scenario to a scenario."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from sandbox.scenario import Fault, Scenario
from sandbox.tasks import word_question
from sandbox.tools import describe, domain_tools, make_tool
from sandbox.wordings.held_out import Wordings
from sandbox.wordings.questions import POI

T1, T2, T3 = EACH = ("location>distance", "name>location", "name>adult")
T4 = "name>child"
SHORTCUTS = ("name>tel", "location>name", "tel>location")
_CYCLE = ("name>location", "location>tel", "tel>name")
_CONSTANTS: dict[str, str | float] = {T1: 1000.0, T2: "0.000000,0.000000", T3: 1.0}


@dataclass(frozen=True)
class Draw:
    """What a shift may draw on."""

    target: str  # a tool id; empty for a shift without targets
    words: Wordings
    rng: random.Random  # differs from task to task
    layout: random.Random  # one of a few, for the system prompt, so that tasks still share it
    paper: bool

    def pick(self, names: tuple[str, ...]) -> str:
        """The target's entry in a triple."""
        return names[EACH.index(self.target)]


@dataclass(frozen=True)
class Shift:
    id: str
    tier: int
    apply: Callable[[Scenario, Draw], Scenario]
    targets: tuple[str, ...]
    taught_by: tuple[str, ...]  # the training data with this kind of change: operators, or nano's


SHIFTS: dict[str, Shift] = {}
_Function = Callable[[Scenario, Draw], Scenario]


def _shift(
    tier: int, targets: tuple[str, ...] = (), taught_by: tuple[str, ...] = ()
) -> Callable[[_Function], _Function]:
    def register(apply: _Function) -> _Function:
        SHIFTS[apply.__name__] = Shift(apply.__name__, tier, apply, targets, taught_by)
        return apply

    return register


def _add_named(scenario: Scenario, tool_id: str, names: Mapping[str, str], draw: Draw) -> Scenario:
    return scenario.with_added(make_tool(tool_id, names[tool_id], POI), draw.layout)


def _rename(scenario: Scenario, draw: Draw, names: tuple[str, ...]) -> Scenario:
    return scenario.with_tool(replace(scenario.tool(draw.target), name=draw.pick(names)))


def _break_one_of_pair(
    scenario: Scenario, draw: Draw, replies: tuple[str, ...], is_error: bool = True
) -> Scenario:
    tools = (draw.target,) if draw.paper else (draw.target, f"{draw.target}:twin")
    return redundant_tool(scenario, draw).with_fault(
        Fault(tools, draw.rng.choice(replies), is_error)
    )


@_shift(0)
def clean(scenario: Scenario, draw: Draw) -> Scenario:
    return scenario


@_shift(1)
def instruction_blurring(scenario: Scenario, draw: Draw) -> Scenario:
    words = draw.words
    question = word_question(scenario.goal, draw.rng, POI, words.blurred, words.blurred_references)
    return replace(scenario, question=question)


@_shift(1)
def information_redundancy(scenario: Scenario, draw: Draw) -> Scenario:
    parts = draw.rng.sample(draw.words.chatter, draw.rng.randint(2, 4))
    parts.insert(draw.rng.randint(1, len(parts) - 1), scenario.question)
    return replace(scenario, question=" ".join(parts))


@_shift(1)
def schema_change(scenario: Scenario, draw: Draw) -> Scenario:
    return replace(scenario, call_key=draw.words.call_key)


@_shift(1, EACH, ("srp",))
def parameter_drift(scenario: Scenario, draw: Draw) -> Scenario:
    tool, names = scenario.tool(draw.target), draw.words.parameters
    style = draw.layout.randrange(len(names["name"]))
    parameters = tuple(replace(p, name=names[p.id][style]) for p in tool.parameters)
    return scenario.with_tool(replace(tool, parameters=parameters))


@_shift(1, EACH, ("srp",))
def noise_injection(scenario: Scenario, draw: Draw) -> Scenario:
    return _rename(scenario, draw, draw.words.noisy)


@_shift(1, EACH, ("srp",))
def synonym_rewriting(scenario: Scenario, draw: Draw) -> Scenario:
    return _rename(scenario, draw, draw.words.twins)


@_shift(1, EACH)
def semantic_trap(scenario: Scenario, draw: Draw) -> Scenario:
    scenario = redundant_tool(scenario, draw)
    tool, value = scenario.tool(draw.target), _CONSTANTS[draw.target]
    description = draw.layout.choice(draw.words.traps).format(value=value)
    job = replace(tool.job, constant=value)
    return scenario.with_tool(replace(tool, description=description, job=job))


@_shift(1, EACH, ("srp",))
def identity_erasure(scenario: Scenario, draw: Draw) -> Scenario:
    return _rename(scenario, draw, draw.words.erased)


@_shift(2)
def format_shift(scenario: Scenario, draw: Draw) -> Scenario:
    return replace(scenario, reply_style=draw.rng.choice(draw.words.reply_styles))


@_shift(2, EACH, ("efp", "invented_worlds"))
def redundant_tool(scenario: Scenario, draw: Draw) -> Scenario:
    tool = scenario.tool(draw.target)
    template = draw.layout.choice(draw.words.twin_descriptions[tool.job.kind])
    twin = replace(
        tool,
        id=f"{tool.id}:twin",
        name=draw.pick(draw.words.twins),
        description=describe(tool.job, POI, template),
    )
    return scenario.with_added(twin, draw.layout)


@_shift(2, EACH, ("efp",))
def error_return(scenario: Scenario, draw: Draw) -> Scenario:
    return _break_one_of_pair(scenario, draw, draw.words.unavailable)


@_shift(2, EACH, ("efp",))
def null_return(scenario: Scenario, draw: Draw) -> Scenario:
    return _break_one_of_pair(scenario, draw, draw.words.empty, is_error=False)


@_shift(2, EACH, ("efp",))
def tool_redirection(scenario: Scenario, draw: Draw) -> Scenario:
    return _break_one_of_pair(scenario, draw, draw.words.redirections)


@_shift(2, (T1, T3, T4), ("efp",))
def value_redirection(scenario: Scenario, draw: Draw) -> Scenario:
    tool, mode = scenario.tool(draw.target), draw.words.mode
    reply = draw.rng.choice(draw.words.new_mode).format(old=tool.job.mode, new=mode)
    scenario = scenario.with_tool(replace(tool, job=replace(tool.job, mode=mode)))
    return scenario.with_fault(Fault((tool.id,), reply, unless_mode=mode))


@_shift(3, (T3, T4))
def calculation_shift(scenario: Scenario, draw: Draw) -> Scenario:
    tool = scenario.tool(draw.target)
    job = replace(tool.job, factor=draw.words.factor)
    return scenario.with_tool(replace(tool, job=job, description=describe(job, POI)))


@_shift(3, SHORTCUTS)
def trace_simplification(scenario: Scenario, draw: Draw) -> Scenario:
    return _add_named(scenario, draw.target, draw.words.added_tools, draw)


@_shift(3)
def logic_inversion(scenario: Scenario, draw: Draw) -> Scenario:
    scenario = replace(scenario, tools=tuple(t for t in scenario.tools if t.id not in _CYCLE))
    for tool_id in draw.words.inverted_tools:
        scenario = _add_named(scenario, tool_id, draw.words.inverted_tools, draw)
    return scenario


@_shift(4)
def missing_condition(scenario: Scenario, draw: Draw) -> Scenario:
    facts = list(scenario.goal.facts)
    cut = draw.rng.randrange(len(facts))
    facts[cut] = replace(facts[cut], value=None)
    goal = replace(scenario.goal, facts=tuple(facts))
    question = word_question(goal, draw.rng, vague=draw.words.vague)
    return replace(scenario, goal=goal, question=question)


@_shift(4, EACH, ("sbp",))
def fatal_error(scenario: Scenario, draw: Draw) -> Scenario:
    return scenario.with_fault(Fault((draw.target,), draw.rng.choice(draw.words.fatal)))


@_shift(4, taught_by=("invented_worlds",))
def domain_transfer(scenario: Scenario, draw: Draw) -> Scenario:
    domain = draw.words.domain
    question = word_question(scenario.goal, draw.rng, domain)
    return replace(scenario, question=question, tools=domain_tools(domain))
