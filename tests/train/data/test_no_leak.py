"""No name, value, sentence or place of the test or development split is in any training data."""

import importlib
import json
import re
from types import SimpleNamespace

import pytest

from launch.presets import OUR_RECIPE
from openagent_jax.configuration import resolve
from openagent_jax.seeds import stream
from openagent_jax.settings import PaftSettings
from sandbox.core.lexicon import Wordings
from sandbox.core.world import Setup
from sandbox.paft.epochs import Epochs
from sandbox.paft.leaks import has_name
from sandbox.paft.natural.errors import error_reply
from sandbox.paft.practice import practice_case
from sandbox.protocols import TAGS
from sandbox.shifts import stateful
from sandbox.shifts.cases import make_case
from sandbox.shifts.catalogue import MODULES, SHIFTS
from sandbox.shifts.conditions import select
from sandbox.shifts.errors import error_texts
from sandbox.shifts.wordings import ERRORS, NEW_VALUES, SideTool
from sandbox.worlds.poi import held_out
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.places import KEYS
from sandbox.worlds.poi.questions import POI
from sandbox.worlds.poi.tasks import make_split
from sandbox.worlds.poi.world import PoiWorld
from train.nano.opinions import opinion_world, relay_world
from train.nano.siblings import sibling_world
from train.nano.worlds import FreeWorld, word_pool

# All wordings, also those that a shift keeps in its own module.
WORDINGS = {
    each
    for name in (*MODULES, "wordings", "held_out", "decoys")
    for each in vars(importlib.import_module(f"sandbox.shifts.{name}")).values()
    if isinstance(each, Wordings)
}
WORDINGS |= {
    Wordings(f"drawn {kind}", texts, error_texts("dev")[kind])
    for kind, texts in error_texts("test").items()
}
TEST, DEV = (
    SimpleNamespace(
        **vars(held_out.for_split(split)),
        general={each.kind: getattr(each, split) for each in WORDINGS},
    )
    for split in ("test", "dev")
)
WITH_STATE = {shift.id for shift in stateful.SHIFTS}
HELD_OUT = pytest.mark.parametrize("words", [TEST, DEV], ids=["test", "dev"])


def tool_names(words):
    tables = (words.added_tools, words.inverted_tools, words.domain.tool_names)
    return {*words.twins, *words.noisy, *words.erased, *(n for t in tables for n in t.values())}


def identifiers(words):
    fields = {*words.domain.fields.values()} - {*POI.fields.values()}
    parameters = {name for names in words.parameters.values() for name in names}
    return (
        tool_names(words)
        | fields
        | parameters
        | {*words.general["call_keys"], *words.domain.place.split()}
    )


def sentences(words):
    """A pattern for each sentence of each template, which any filling of its slots matches."""
    tables = (words.blurred, words.blurred_references, words.twin_descriptions)
    templates = [template for table in tables for group in table.values() for template in group]
    templates += words.vague
    for kind, texts in words.general.items():
        texts = [text.description if isinstance(text, SideTool) else text for text in texts]
        if kind in (each.kind for each in ERRORS):
            texts += [part for text in texts for part in text.split(". ")]
        if kind.startswith("drawn "):  # as a reply has them, in JSON
            templates += [
                json.dumps(text)[1:-1].replace("{{", "{").replace("}}", "}") for text in texts
            ]
        elif kind != "verbs":
            templates += [text for text in texts if len(re.findall("[ =]", str(text))) > 1]
    for template in templates:
        literals = re.split(r"\{\w+\}", template.replace("{key}", "mode").lower().rstrip("."))
        yield max(literals, key=len), re.compile(r"[^\0]{1,60}".join(map(re.escape, literals)))


def leaks(text, words):
    found = identifiers(words) & set(re.findall(r"\w+", text))
    text = text.lower()
    found |= {p.pattern for literal, p in sentences(words) if literal in text and p.search(text)}
    (mode,) = words.general["new_values"]
    values = rf"mode\W{{1,3}}{mode}\b|(?<![\d.]){re.escape(str(words.factor))}(?: times| =)"
    found |= set(re.findall(values, text))
    return found | {
        reply for reply in words.general["empty"] if f"\0observation: {reply}\0" in text
    }


def joined(conversations):
    return "\0".join({message["content"] for messages in conversations for message in messages})


def pretraining_rows(count):
    worlds = [FreeWorld(stream("nano", number)) for number in range(count)]
    rows = [row for world in worlds for row in (world.task(), world.quiz())]
    for number in range(count):
        rng = stream("nano", "opinions", number)
        rows += sibling_world(stream("nano", "siblings", number), 8)
        rows += opinion_world(rng, 6) + relay_world(rng, 8)
    return rows


def practice(count):
    """What GRPO's perturbed worlds can say."""
    world = PoiWorld(Setup(TAGS, "train"))
    for number in range(count):
        case, _ = practice_case(
            world, number, PaftSettings(alpha=1, operators=OUR_RECIPE["operators"])
        )
        faults = (fault.reply.format(tool="a", other="b") for fault in case.scenario.faults)
        texts = (case.scenario.system_prompt, *(f"Observation: {reply}" for reply in faults))
        yield [{"content": text} for text in texts]


@pytest.fixture(scope="module")
def training_text():
    """Epochs of our recipe, of the default one and of nano's; nano's worlds, and GRPO's."""
    nanos = {"vocabulary": "garbled", "alpha": 1, "operators": "efp,sbp,srp"}
    contrasts = {"alpha": 0.5, "operators": "contrasts", "candidates": 4, "misleading": 0.3}
    rows = []
    for seed, layer in enumerate([OUR_RECIPE, {}, nanos, contrasts]):
        epochs = Epochs(
            PoiWorld(Setup(TAGS, "train", seed)), resolve(PaftSettings, [("", layer)]), 4
        )
        del epochs.conversations[1500:]
        rows += [row for group in epochs.make(seed) for row in group]
    return joined([*(TAGS.messages(row) for row in rows + pretraining_rows(400)), *practice(500)])


@HELD_OUT
def test_no_held_out_name_value_or_sentence(training_text, words):
    assert leaks(training_text, words) == set()


def test_no_held_out_error_of_a_shift_with_state(training_text):
    """Their own file keeps its splits apart. This holds them against all other training data."""
    kinds = ("timeouts", "expiries")
    held = {text for k in kinds for split in ("test", "dev") for text in stateful.texts()[k][split]}
    assert len(held) > 20
    assert '\0Observation: {"error": ' in training_text
    assert {text for text in held if text in training_text} == set()
    trained = {
        error_reply(kind, stream(at)) for kind in ("passing", "unclear") for at in range(3000)
    }
    assert held.isdisjoint(reply.format(tool="a", other="b") for reply in trained)


def test_no_split_shares_a_wording_with_training():
    assert len(WORDINGS) > 20
    for each in WORDINGS:
        assert not {*each.train} & {*each.test, *each.dev}, each.kind


@HELD_OUT
def test_paft_knows_the_names_that_it_must_not_draw(words):
    parameters = {name for names in words.parameters.values() for name in names}
    assert all(map(has_name, (tool_names(words) | parameters) - {*words.erased}))


@HELD_OUT
def test_no_held_out_name_is_in_nanos_vocabulary(nano_chat, words):
    assert not identifiers(words) & {text.strip(" _") for text in nano_chat.token_texts()}


@pytest.mark.parametrize("name", ["test", "dev"])
def test_no_held_out_place(training_text, name):
    split = make_split(name, 0)
    places = [split.atlas.find(f.key, f.value) for task in split.tasks for f in task.goal.facts]
    seen = set(re.findall(r"[\d.]+,[\d.]+\d|\w+", training_text))
    assert not seen & {getattr(place, key) for place in places for key in KEYS}
    assert make_split("train", 0).tasks[0].goal.facts[0].value in seen


@pytest.mark.parametrize("shift", sorted(SHIFTS.keys() - {"clean", "tool_removed"} - WITH_STATE))
def test_the_search_for_leaks_would_notice_each_shift(shift):
    """A removed tool brings no words with it."""
    world = PoiWorld(Setup(TAGS))
    posed = (make_case(world, task, select(world, [shift]).conditions[1]) for task in world.tasks)
    case = next(case for case in posed if case.affected)
    episode = world.begin(case.task, case.scenario, 15)
    while not episode.ending:
        episode.step(demonstrator(episode.messages))
    assert leaks(f"\0{joined([episode.messages])}\0", TEST)


@HELD_OUT
def test_invented_worlds_lack_the_words_of_held_out_tools_and_their_edges(words):
    pool = set(word_pool())
    assert all(not pool.issuperset(name.split("_")) for name in tool_names(words))
    rows = pretraining_rows(200)
    edges = {
        (*call.arguments, *(key for key in json.loads(call.reply) if key != "notice"))
        for row in rows
        for _, call in row.calls()
    }
    assert ("name", "location") in edges
    assert not edges & {tuple(tool_id.split(">")) for tool_id in words.inverted_tools}
    assert words.general["new_values"][0] not in NEW_VALUES.train


def test_nanos_worlds_hold_no_fault_refusal_or_tool_of_the_sandbox():
    rows = pretraining_rows(200)
    assert not re.search(r'"error"|<refuse>', joined(TAGS.messages(row)[1:] for row in rows))
    assert not {spec["name"] for row in rows for spec in row.tools} & {*POI.tool_names.values()}
