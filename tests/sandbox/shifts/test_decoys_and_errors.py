"""Nothing but a description tells the twin from a decoy, and no error's wording tells the label."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from eval.scoring.outcomes import outcome_of
from openagent_jax.settings import WorldSettings
from sandbox.core.shift import LAYOUTS
from sandbox.core.world import Setup
from sandbox.paft.natural.lexicon import ANOMALIES, TrainingLexicon
from sandbox.protocols import TAGS
from sandbox.protocols.markup import write_call
from sandbox.shifts import wordings
from sandbox.shifts.cases import make_case
from sandbox.shifts.conditions import select
from sandbox.shifts.errors import error_texts
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.reading import is_passing
from sandbox.worlds.poi.world import PoiWorld
from sandbox.worlds.registry import open_world
from train.nano.garbled.lexicon import LEXICON as GARBLED

POI = PoiWorld(Setup(TAGS))
HELPDESK = Path(__file__).parents[3] / "examples/helpdesk/world.yaml"


def affected(world, shift, target="all", tasks=None, layout=None):
    condition = select(world, [shift], [target]).conditions[1]
    cases = (make_case(world, task, condition, layout) for task in world.tasks[:tasks])
    return (case for case in cases if case.affected)


def unfamiliar(case):
    return [tool for tool in case.scenario.tools if tool not in case.clean_tools]


@pytest.fixture(scope="module", params=["poi", "own"])
def world(request):
    if request.param == "poi":
        yield POI
        return
    with open_world(WorldSettings(world=str(HELPDESK)), "test", 0) as own:
        yield own


def test_the_twin_has_each_name_and_each_place_once_and_decoys_have_its_parameters(world):
    names, places = set(), set()
    for layout in range(LAYOUTS):
        tools = unfamiliar(next(affected(world, "decoy_error", layout=layout)))
        (twin,) = (tool for tool in tools if not tool.is_decoy)
        assert all(tool.spec["parameters"] == twin.spec["parameters"] for tool in tools)
        names.add(twin.name)
        places.add(tools.index(twin))
    assert names == {tool.name for tool in tools}
    assert places == {0, 1, 2, 3}


def test_a_dead_end_differs_from_a_way_round_in_one_description(world):
    lists = (unfamiliar(next(affected(world, shift))) for shift in ("decoy_error", "decoy_fatal"))
    pairs = zip(*lists, strict=True)
    ((twin, decoy),) = ((one.spec, other.spec) for one, other in pairs if one.spec != other.spec)
    assert twin == {**decoy, "description": twin["description"]}


@pytest.mark.parametrize("shift", ["decoy_error", "decoy_fatal"])
def test_a_call_to_a_decoy_fails_an_episode_that_is_otherwise_right(shift):
    case = next(affected(POI, shift, "T2"))
    decoy = next(tool for tool in unfamiliar(case) if tool.is_decoy)
    episode = POI.begin(case.task, case.scenario, 15)
    episode.step(write_call(decoy.name, {"name": "anywhere"}))
    while not episode.ending:
        episode.step(demonstrator(episode.messages[:2] + episode.messages[4:]))
    outcome = outcome_of(case, episode)
    assert (outcome.handled, outcome.ending) == (False, "called_decoy")
    assert (outcome.failure, outcome.failure_turn) == ("wrong_tool", 2)


def kinds(shift):
    return [case.wording.split("/")[1] for case in affected(POI, shift, "T2", 200)]


def test_each_kind_of_wording_comes_with_a_way_round_and_without():
    for shift in ("error_return", "decoy_error", "decoy_fatal"):
        drawn = kinds(shift)
        assert set(drawn) == {"unavailable", "fatal"}
        assert 0.35 < drawn.count("fatal") / len(drawn) < 0.65
    assert set(kinds("fatal_error")) == {"unavailable", "fatal", "transient", "redirections"}


def test_a_successor_that_a_dead_tool_names_is_not_listed():
    cases = affected(POI, "fatal_error", "T2", 100)
    case = next(case for case in cases if "redirections" in case.wording)
    reply = case.scenario.faults[0].written(case.scenario.tool(case.target), None)
    assert re.search(r"lookup_location_latlong\w+", reply)[0] not in case.scenario.names


def test_a_task_keeps_its_wording_and_gets_others_under_other_ids():
    case = next(affected(POI, "error_return"))
    assert make_case(POI, case.task, case.condition).wording == case.wording
    repeats = (replace(case.task, id=f"{case.task.id}.{number}") for number in range(8))
    assert len({make_case(POI, task, case.condition).wording for task in repeats}) > 4


@pytest.mark.parametrize(
    ("shift", "kind"), [("error_return", wordings.UNAVAILABLE), ("fatal_error", wordings.FATAL)]
)
def test_the_papers_set_up_keeps_its_errors(shift, kind):
    cases = list(affected(PoiWorld(Setup(TAGS).as_in_the_paper()), shift, "T2", 60))
    replies = (json.loads(case.scenario.faults[0].reply[1:-1]) for case in cases)
    assert {reply["error"] for reply in replies} == set(kind.test)
    assert {case.wording for case in cases} == {None}


def test_each_split_has_two_dozen_texts_of_its_own_that_say_what_their_kind_needs():
    test, dev = error_texts("test"), error_texts("dev")
    assert test.keys() == dev.keys() == {kind.kind for kind in wordings.ERRORS}
    for kind in test:
        assert (len(test[kind]), len({*test[kind], *dev[kind]})) == (24, 48)
        for text in (*test[kind], *dev[kind]):
            said = text.format(tool="TOOL", other="HEIR", key="KNOB", old="OLD", new="FRESH")
            assert ("HEIR" in said) == (kind == "redirections"), text
            assert ("KNOB" in said and "FRESH" in said) == (kind == "changed_value"), text
            assert is_passing(said) == (kind == "transient"), text


def near_sentences(text):
    """Each sentence of five words or more, and each that lacks one of its words."""
    for sentence in re.split(r'[.?] |["\n]|Error: ', text.lower().replace("{tool}", "name")):
        words = re.findall("[a-z]+", sentence.replace("{other}", "name").replace("{key}", "mode"))
        if len(words) >= 5:
            yield from (tuple(words[:at] + words[at + 1 :]) for at in range(len(words) + 1))


@pytest.mark.parametrize("words", [TrainingLexicon("train"), GARBLED], ids=["natural", "garbled"])
def test_no_error_in_training_is_within_a_word_of_a_drawn_one(words):
    lists = (texts for split in ("test", "dev") for texts in error_texts(split).values())
    texts = (re.sub(r"\{(old|new)\}", "", text) for each in lists for text in each)
    held_out = {near for text in texts for near in near_sentences(text)}
    rng = random.Random(0)
    for kind in [*ANOMALIES] * 300:
        trained = words.error(kind, rng, key="mode", old=1, new=5)
        assert held_out.isdisjoint(near_sentences(trained)), trained
