"""The lists of tools that EFP, SBP and SRP train on, made of the shifts' own changes."""

from dataclasses import replace

from openagent_jax.settings import PaftSettings
from sandbox.core.scenario import Scenario
from sandbox.core.shift import ShiftContext
from sandbox.paft.natural.lexicon import TrainingLexicon
from sandbox.shifts.added_tools import with_lookalikes, with_others_twins, with_twin

_TWINS_AMONG_DECOYS = 0.6  # the others are lookalikes


def with_twin_among_decoys(
    scenario: Scenario, context: ShiftContext, settings: PaftSettings
) -> Scenario:
    return _with_decoys(with_twin(scenario, context), context, settings, settings.decoys)


def with_decoys_only(scenario: Scenario, context: ShiftContext, settings: PaftSettings) -> Scenario:
    """One more may stand in the twin's place, so that the number of new tools tells nothing."""
    most = settings.decoys + 1 if settings.decoys else 0
    return _with_decoys(scenario, context, settings, most)


def _with_decoys(
    scenario: Scenario, context: ShiftContext, settings: PaftSettings, most: int
) -> Scenario:
    rng = context.layout
    count = rng.randint(0, most)
    wanted = len(scenario.tools) + count
    twins = sum(rng.random() < _TWINS_AMONG_DECOYS for _ in range(count))
    scenario = with_others_twins(scenario, context, twins)
    name = scenario.tool(context.target).name
    scenario = with_lookalikes(scenario, context, wanted - len(scenario.tools), name)
    # Where every name may be new, a new name is no sign of the way round.
    if "srp" in settings.operators and rng.random() < settings.srp_on_top:
        return rewritten(scenario, context, settings)
    return scenario


def rewritten(scenario: Scenario, context: ShiftContext, settings: PaftSettings) -> Scenario:
    """Gives some tools other names, parameters and descriptions, and often another order."""
    lexicon = context.lexicon
    assert isinstance(lexicon, TrainingLexicon)
    rng = context.layout
    share = rng.uniform(0.2, 1)
    names: dict[str, str] = {}
    tools = []
    for tool in scenario.tools:
        if rng.random() < share:
            taken = [*scenario.names, *names.values()]
            names[tool.name] = lexicon.tool_name(tool, "synonym", taken, rng)
        if rng.random() < share / 2:
            tool = tool.with_parameter_names(lexicon.parameter_names(tool, rng))
        if rng.random() < share:
            tool = replace(tool, description=lexicon.description(tool, rng))
        tools.append(tool)
    if rng.random() < 0.7:
        rng.shuffle(tools)
    system = scenario.system and scenario.mentions_of(names).in_prose(scenario.system)
    changed = replace(scenario, tools=tuple(tools), system=system).with_tool_names(names)
    return rewritten(scenario, context, settings) if changed.tools == scenario.tools else changed
