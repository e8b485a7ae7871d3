"""Tier 1: the question or the tools are put in other words."""

from dataclasses import replace
from functools import partial

from sandbox.core.lexicon import NameStyle
from sandbox.core.names import unused_tool_name
from sandbox.core.scenario import Scenario
from sandbox.core.shift import ANY_TOOL, CALL_KEY, Shift, ShiftContext, Targets
from sandbox.shifts import wordings
from sandbox.shifts.added_tools import known_lookalike, side_tool, with_twin
from sandbox.shifts.advice import ADD_QUESTIONS, READ_THE_LIST, READ_THE_SCHEMA

_DISTRACTORS = 3


def _amid_chatter(scenario: Scenario, context: ShiftContext) -> Scenario:
    chatter = context.lexicon.options(wordings.CHATTER)
    count = min(len(chatter), context.rng.randint(2, 4))
    sentences = context.rng.sample(chatter, count)
    sentences.insert(context.rng.randint(1, max(1, count - 1)), scenario.question)
    return replace(scenario, question=" ".join(sentences))


def _with_call_key(scenario: Scenario, context: ShiftContext) -> Scenario:
    return replace(scenario, call_key=context.lexicon.choose(wordings.CALL_KEYS, context.layout))


def _with_parameter_names(scenario: Scenario, context: ShiftContext) -> Scenario:
    tool = scenario.tool(context.target)
    names = context.lexicon.parameter_names(tool, context.layout)
    return scenario.with_tool(tool.with_parameter_names(names))


def _renamed(style: NameStyle, scenario: Scenario, context: ShiftContext) -> Scenario:
    tool = scenario.tool(context.target)
    name = context.lexicon.tool_name(tool, style, scenario.names, context.layout)
    names = {tool.name: name}
    if tool.then:  # the second half of a split tool is named after the first
        second = scenario.tool(tool.then).name
        names[second] = unused_tool_name(second.replace(tool.name, name), [*scenario.names, name])
    return scenario.with_tool_names(names)


def _with_trap(scenario: Scenario, context: ShiftContext) -> Scenario:
    tool = scenario.tool(context.target)
    scenario = with_twin(scenario, context)
    value = context.lexicon.trap_value(tool)
    description = context.lexicon.choose(wordings.TRAPS, context.layout).format(value=value)
    job = replace(tool.job, constant=value)
    return scenario.with_tool(replace(tool, description=description, job=job))


def _with_distractors(scenario: Scenario, context: ShiftContext) -> Scenario:
    """They look like the target if there is one, and else like any tools. The list is shuffled.

    Where lookalikes are known, they are those of the tools that the task needs.
    """
    layout = context.layout
    models = [scenario.tool(context.target)] if context.target else scenario.tools
    needed = [tool for tool in models if tool.id in context.needed] or models
    known = [(tool, each) for tool in needed for each in context.lexicon.lookalikes(tool)]
    if known:
        for model, listing in layout.sample(known, min(_DISTRACTORS, len(known))):
            useless = known_lookalike(model, listing, scenario, context)
            scenario = scenario.with_added(useless, layout)
    else:
        for form in context.lexicon.sample(wordings.DISTRACTORS, _DISTRACTORS, layout):
            model = layout.choice(models)
            useless = side_tool(model, form, scenario, context, wordings.USELESS_REPLIES)
            scenario = scenario.with_added(useless, layout)
    return replace(scenario, tools=tuple(layout.sample(scenario.tools, len(scenario.tools))))


_Rewording = partial(Shift, tier=1, advice=ADD_QUESTIONS, aspect="question")
_NewSchema = partial(Shift, tier=1, advice=READ_THE_SCHEMA)
_NewList = partial(Shift, tier=1, advice=READ_THE_LIST)
_Renaming = partial(_NewList, targets=ANY_TOOL, covered_by=("srp",))

SHIFTS = (
    _Rewording(
        "instruction_blurring",
        "A loosely put question",
        "The question is colloquial or elliptic.",
        needs="what a question means",
    ),
    _Rewording(
        "information_redundancy",
        "Chatter round the question",
        "The question comes amid unrelated talk.",
        change_episode=_amid_chatter,
    ),
    _NewSchema(
        "schema_change",
        "A new form of call",
        "The prompt asks for arguments under another key.",
        change_prompt=_with_call_key,
        needs=CALL_KEY,
        aspect="call",
        operator="changed_schemas",
    ),
    _NewSchema(
        "parameter_drift",
        "Renamed parameters",
        "A tool's parameters have new names.",
        change_prompt=_with_parameter_names,
        targets=Targets(lambda tool: bool(tool.parameters)),
        aspect="parameters",
        covered_by=("srp", "changed_schemas"),
    ),
    _Renaming(
        "noise_injection",
        "A word added to a tool's name",
        "A tool's name has one more word.",
        change_prompt=partial(_renamed, "noisy"),
        aspect="name",
    ),
    _Renaming(
        "synonym_rewriting",
        "A renamed tool",
        "A tool has another name with the same meaning.",
        change_prompt=partial(_renamed, "synonym"),
    ),
    _NewList(
        "semantic_trap",
        "An old name with a new job",
        "A tool now returns a constant, and says so. A new tool does its job.",
        change_prompt=_with_trap,
        targets=ANY_TOOL,
    ),
    _Renaming(
        "identity_erasure",
        "A tool named by a code",
        "A tool's name is a code; its description stays.",
        change_prompt=partial(_renamed, "erased"),
        aspect="name",
    ),
    _NewList(
        "distractor_tools",
        "Useless extra tools",
        "Useless tools with like names are listed too.",
        change_prompt=_with_distractors,
        aspect="others",
        operator="distractors",
        covered_by=("decoys",),
        ours=True,
    ),
)
