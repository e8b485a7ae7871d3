"""The shifts. Each is a pure, seeded function from a scenario to a scenario."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from sandbox.core.scenario import Fault, Scenario
from sandbox.core.tool import Job, Parameter, Tool, describe, domain_tools, make_tool
from sandbox.shifts import naming
from sandbox.shifts.held_out import Wordings
from sandbox.shifts.naming import EACH, T1, T2, T3
from sandbox.worlds.poi.questions import POI
from sandbox.worlds.poi.tasks import word_question

T4 = "name>child"
SHORTCUTS = ("name>tel", "location>name", "tel>location")
_CYCLE = ("name>location", "location>tel", "tel>name")
_CONSTANTS: dict[str, str | float] = {T1: 1000.0, T2: "0.000000,0.000000", T3: 1.0}
_UNFAMILIAR = 3  # tools in a condition with decoys, whether or not one of them fits
# For each of the tiers 1 to 3, shifts that leave every task solvable and get on with the others.
_COMPOUND = (
    ("noise_injection", "identity_erasure", "parameter_drift", "information_redundancy"),
    ("format_shift", "error_return", "tool_redirection", "transient_error"),
    ("tool_split", "calculation_shift", "trace_simplification"),
)


@dataclass(frozen=True)
class Draw:
    """What a shift may draw on."""

    target: str  # a tool id; empty for a shift without targets
    words: Wordings
    rng: random.Random  # differs from task to task
    layout: random.Random  # one of a few, for the system prompt, so that tasks still share it
    paper: bool
    targets: Callable[["Shift"], Sequence[str]]  # another shift's for this task; none if it is moot


_Function = Callable[[Scenario, Draw], Scenario]


@dataclass(frozen=True)
class Shift:
    id: str
    tier: int
    apply: _Function
    targets: tuple[str, ...] = ()  # in the sandbox
    taught_by: tuple[str, ...] = ()  # the training data with this kind of change
    needs: str = ""  # what only the sandbox knows of its tools, if it needs that
    reading: bool = False  # whether it is only for tools that read, as its cure repeats the call
    ours: bool = False  # whether the paper lacks it


SHIFTS: dict[str, Shift] = {}


def _shift(
    tier: int,
    targets: tuple[str, ...] = (),
    taught_by: tuple[str, ...] = (),
    *,
    needs: str = "",
    reading: bool = False,
    ours: bool = False,
) -> Callable[[_Function], _Function]:
    def register(apply: _Function) -> _Function:
        name = apply.__name__
        SHIFTS[name] = Shift(name, tier, apply, targets, taught_by, needs, reading, ours)
        return apply

    return register


def _add_named(scenario: Scenario, tool_id: str, names: Mapping[str, str], draw: Draw) -> Scenario:
    return scenario.with_added(make_tool(tool_id, names[tool_id], POI), draw.layout)


def _new_name(scenario: Scenario, draw: Draw, style: naming.Style) -> str:
    return naming.tool_name(scenario.tool(draw.target), style, draw.words, scenario.names)


def _rename(scenario: Scenario, draw: Draw, style: naming.Style) -> Scenario:
    name = _new_name(scenario, draw, style)
    return scenario.with_tool(replace(scenario.tool(draw.target), name=name))


def _offshoot(scenario: Scenario, tool: Tool, texts: Sequence[str], constant: str | None) -> Tool:
    """A new tool that is named after another, and has one parameter."""
    name, description, key = (text.format(tool=tool.name) for text in texts)
    job = Job(f"{tool.id}:{key}", constant=constant)
    name, parameters = naming.unused(name, scenario.names), (Parameter(key, key, "string"),)
    return Tool(job.id, name, description, parameters, "note", job)


def _break_one_of_pair(
    scenario: Scenario, draw: Draw, replies: tuple[str, ...], is_error: bool = True
) -> Scenario:
    tools = (draw.target,) if draw.paper else (draw.target, f"{draw.target}:twin")
    return redundant_tool(scenario, draw).with_fault(
        Fault(tools, draw.rng.choice(replies), is_error)
    )


def _with_decoys(scenario: Scenario, draw: Draw, count: int) -> Scenario:
    """Adds unfamiliar tools that do not do the target's job: others' twins, and lookalikes.

    A lookalike takes the target's parameters and is named after its twin, so only its description
    tells it from a way round.
    """
    target = scenario.tool(draw.target)
    twin_name = naming.tool_name(target, "twins", draw.words, ())
    others = [t for t in scenario.tools if t.job != target.job and naming.can_rename(t)]
    twinned = draw.layout.sample(others, min(count - 1, len(others)))
    for tool in twinned:
        scenario = redundant_tool(scenario, replace(draw, target=tool.id))
        scenario = scenario.with_tool(replace(scenario.tool(f"{tool.id}:twin"), is_decoy=True))
    for form, description in draw.layout.sample(draw.words.decoys, count - len(twinned)):
        name = naming.unused(form.format(tool=twin_name), scenario.names)
        job = Job(f"{target.id}:{name}", constant="Noted.")
        lookalike = Tool(
            job.id, name, description, target.parameters, "note", job, target.schema, is_decoy=True
        )
        scenario = scenario.with_added(lookalike, draw.layout)
    return scenario


@_shift(0)
def clean(scenario: Scenario, draw: Draw) -> Scenario:
    return scenario


@_shift(1, needs="what a question means")
def instruction_blurring(scenario: Scenario, draw: Draw) -> Scenario:
    assert scenario.goal is not None
    words = draw.words
    question = word_question(scenario.goal, draw.rng, POI, words.blurred, words.blurred_references)
    return replace(scenario, question=question)


@_shift(1)
def information_redundancy(scenario: Scenario, draw: Draw) -> Scenario:
    chatter = draw.words.chatter
    parts = draw.rng.sample(chatter, min(len(chatter), draw.rng.randint(2, 4)))
    parts.insert(draw.rng.randint(1, max(1, len(parts) - 1)), scenario.question)
    return replace(scenario, question=" ".join(parts))


@_shift(1, taught_by=("changed_schemas",))
def schema_change(scenario: Scenario, draw: Draw) -> Scenario:
    return replace(scenario, call_key=draw.words.call_key)


@_shift(1, EACH, ("srp", "changed_schemas"))
def parameter_drift(scenario: Scenario, draw: Draw) -> Scenario:
    tool, names = scenario.tool(draw.target), draw.words.parameters
    if tool.schema:
        forms = draw.words.own_parameters
        names = {p.id: tuple(form.format(key=p.name) for form in forms) for p in tool.parameters}
    style = draw.layout.randrange(min(map(len, names.values()), default=1))
    parameters = tuple(replace(p, name=names[p.id][style]) for p in tool.parameters)
    return scenario.with_tool(replace(tool, parameters=parameters))


@_shift(1, EACH, ("srp",))
def noise_injection(scenario: Scenario, draw: Draw) -> Scenario:
    return _rename(scenario, draw, "noisy")


@_shift(1, EACH, ("srp",))
def synonym_rewriting(scenario: Scenario, draw: Draw) -> Scenario:
    return _rename(scenario, draw, "twins")


@_shift(1, EACH)
def semantic_trap(scenario: Scenario, draw: Draw) -> Scenario:
    scenario = redundant_tool(scenario, draw)
    tool, value = scenario.tool(draw.target), _CONSTANTS.get(draw.target, "ok")
    description = draw.layout.choice(draw.words.traps).format(value=value)
    job = replace(tool.job, constant=value)
    return scenario.with_tool(replace(tool, description=description, job=job))


@_shift(1, EACH, ("srp",))
def identity_erasure(scenario: Scenario, draw: Draw) -> Scenario:
    return _rename(scenario, draw, "erased")


@_shift(1, taught_by=("distractors", "decoys"), ours=True)
def distractor_tools(scenario: Scenario, draw: Draw) -> Scenario:
    models = scenario.tools
    for texts in draw.words.distractors:
        useless = _offshoot(scenario, draw.layout.choice(models), texts, "Nothing to report.")
        scenario = scenario.with_added(useless, draw.layout)
    return replace(scenario, tools=tuple(draw.layout.sample(scenario.tools, len(scenario.tools))))


@_shift(2, taught_by=("reply_formats",))
def format_shift(scenario: Scenario, draw: Draw) -> Scenario:
    return replace(scenario, reply_style=draw.rng.choice(draw.words.reply_styles))


@_shift(2, EACH, ("efp", "twins", "invented_worlds"))
def redundant_tool(scenario: Scenario, draw: Draw) -> Scenario:
    tool = scenario.tool(draw.target)
    template = draw.layout.choice(draw.words.twin_descriptions[tool.job.kind])
    own = draw.words.own_twin[1].format(text=tool.description)
    staged = tool.then and f" {draw.words.first_stage.format(other=scenario.tool(tool.then).name)}"
    twin = replace(
        tool,
        id=f"{tool.id}:twin",
        name=_new_name(scenario, draw, "twins"),
        description=own if tool.schema else describe(tool.job, POI, template) + (staged or ""),
    )
    return scenario.with_added(twin, draw.layout)


@_shift(2, EACH, ("efp",))
def error_return(scenario: Scenario, draw: Draw) -> Scenario:
    return _break_one_of_pair(scenario, draw, draw.words.unavailable)


@_shift(2, EACH, ("efp",), reading=True)
def null_return(scenario: Scenario, draw: Draw) -> Scenario:
    return _break_one_of_pair(scenario, draw, draw.words.empty, is_error=False)


@_shift(2, EACH, ("efp",))
def tool_redirection(scenario: Scenario, draw: Draw) -> Scenario:
    return _break_one_of_pair(scenario, draw, draw.words.redirections)


@_shift(2, (T1, T3, T4), ("efp",), needs="which values a tool would accept")
def value_redirection(scenario: Scenario, draw: Draw) -> Scenario:
    tool, mode = scenario.tool(draw.target), draw.words.mode
    reply = draw.rng.choice(draw.words.new_mode).format(old=tool.job.mode, new=mode)
    scenario = scenario.with_tool(replace(tool, job=replace(tool.job, mode=mode)))
    return scenario.with_fault(Fault((tool.id,), reply, unless_mode=mode))


@_shift(2, EACH, ("efp",), reading=True, ours=True)
def transient_error(scenario: Scenario, draw: Draw) -> Scenario:
    reply = draw.rng.choice(draw.words.transient)
    return scenario.with_fault(Fault((draw.target,), reply, times=1))


@_shift(2, EACH, ("efp",), ours=True)
def decoy_error(scenario: Scenario, draw: Draw) -> Scenario:
    return _with_decoys(error_return(scenario, draw), draw, _UNFAMILIAR - 1)


@_shift(2, EACH, ("efp",), ours=True)
def decoy_redirection(scenario: Scenario, draw: Draw) -> Scenario:
    return _with_decoys(tool_redirection(scenario, draw), draw, _UNFAMILIAR - 1)


@_shift(3, (T3, T4), needs="what a tool computes")
def calculation_shift(scenario: Scenario, draw: Draw) -> Scenario:
    tool = scenario.tool(draw.target)
    job = replace(tool.job, factor=draw.words.factor)
    return scenario.with_tool(replace(tool, job=job, description=describe(job, POI)))


@_shift(3, SHORTCUTS, needs="how tools chain")
def trace_simplification(scenario: Scenario, draw: Draw) -> Scenario:
    return _add_named(scenario, draw.target, draw.words.added_tools, draw)


@_shift(3, taught_by=("tgp",), needs="how tools chain")
def logic_inversion(scenario: Scenario, draw: Draw) -> Scenario:
    scenario = replace(scenario, tools=tuple(t for t in scenario.tools if t.id not in _CYCLE))
    for tool_id in draw.words.inverted_tools:
        scenario = _add_named(scenario, tool_id, draw.words.inverted_tools, draw)
    return scenario


@_shift(3, EACH, ("split_tools",), ours=True)
def tool_split(scenario: Scenario, draw: Draw) -> Scenario:
    tool = scenario.tool(draw.target)
    second = _offshoot(scenario, tool, draw.words.second_stage, None)
    description = f"{tool.description} {draw.words.first_stage.format(other=second.name)}".strip()
    first = replace(tool, description=description, then=second.id)
    return scenario.with_tool(first).with_added(second, draw.layout)


@_shift(4, needs="what a question means")
def missing_condition(scenario: Scenario, draw: Draw) -> Scenario:
    assert scenario.goal is not None
    facts = list(scenario.goal.facts)
    cut = draw.rng.randrange(len(facts))
    facts[cut] = replace(facts[cut], value=None)
    goal = replace(scenario.goal, facts=tuple(facts))
    words = draw.words
    question = word_question(goal, draw.rng, POI, words.questions, words.references, words.vague)
    return replace(scenario, goal=goal, question=question)


@_shift(4, EACH, ("sbp",))
def fatal_error(scenario: Scenario, draw: Draw) -> Scenario:
    return scenario.with_fault(Fault((draw.target,), draw.rng.choice(draw.words.fatal)))


@_shift(4, EACH, ("sbp",), ours=True)
def decoy_fatal(scenario: Scenario, draw: Draw) -> Scenario:
    return fatal_error(_with_decoys(scenario, draw, _UNFAMILIAR), draw)


@_shift(4, taught_by=("invented_worlds",), needs="the same tools in another domain")
def domain_transfer(scenario: Scenario, draw: Draw) -> Scenario:
    assert scenario.goal is not None
    words = draw.words
    domain = words.domain
    question = word_question(scenario.goal, draw.rng, domain, words.questions, words.references)
    return replace(scenario, question=question, tools=domain_tools(domain))


@_shift(4, EACH, ours=True)
def tool_removed(scenario: Scenario, draw: Draw) -> Scenario:
    return replace(scenario, tools=tuple(t for t in scenario.tools if t.id != draw.target))


@_shift(4, ours=True)
def compound(scenario: Scenario, draw: Draw) -> Scenario:
    for ids in reversed(_COMPOUND):  # so that a twin copies a tool that has been changed or split
        if choices := [SHIFTS[id] for id in ids if draw.targets(SHIFTS[id])]:
            shift = draw.layout.choice(choices)
            target = draw.layout.choice(draw.targets(shift))
            scenario = shift.apply(scenario, replace(draw, target=target))
    return scenario
