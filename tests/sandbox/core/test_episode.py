"""Reading what an agent says."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.core.episode import Episode
from sandbox.core.protocol import MAX_TURN_CHARACTERS
from sandbox.protocols import markup
from sandbox.worlds.poi.tasks import clean_scenario, make_split

SPLIT = make_split("test", 0)
TEL = next(
    fact.value
    for task in SPLIT.tasks
    for fact in task.goal.facts
    if fact.key == "tel" and fact.value.startswith("00")
)
PLACE = SPLIT.atlas.find("tel", TEL)
JSON = json.dumps({"name": "caller_id_lookup", "arguments": {"tel": TEL}})
CALL = f"<tool_call>{JSON}</tool_call>"
REPLY = f'Observation: {{"name": "{PLACE.name}"}}'
OTHER = markup.write_call("service_catalog_search", {"tel": TEL})


def after(*texts, stop="end"):
    episode = Episode(clean_scenario(SPLIT.tasks[0]), SPLIT.perform)
    for text in texts:
        episode.step(text, stop)
    return episode


def contents(episode):
    return [message["content"] for message in episode.messages[2:]]


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        f"Let me look, then use <answer> tags.\n{CALL}",
        f"<tool_call>\n```json\n{JSON}\n```\n</tool_call>",
        f"<tool_call>```{JSON}```</tool_call>",
        markup.write_call("caller_id_lookup", json.dumps({"tel": TEL})),
        f"<tool_call>{JSON}",
        f"<think>{OTHER} or <answer>1</answer>?</think>{CALL}",
    ],
)
def test_valid_calls(text):
    episode = after(text)
    assert (contents(episode), episode.ending) == ([text, REPLY], None)


@pytest.mark.parametrize(
    "text",
    [
        CALL + OTHER,
        f'{CALL}\nObservation: {{"name": "invented"}}\n<answer>invented</answer>',
        f'<tool_call>{JSON}\nObservation: {{"name": "invented"}}\n<answer>invented</answer>',
        f"<tool_call>{JSON}{OTHER}",
    ],
)
def test_only_the_first_call_counts_and_enters_the_history(text):
    episode = after(text)
    assert (contents(episode), episode.ending) == ([CALL, REPLY], None)


@pytest.mark.parametrize(
    ("text", "ending", "answer"),
    [
        (f"<think>{CALL}</think>", "no_action", None),
        ("<think><answer>1</answer>", "no_action", None),
        ("It is haidian.", "no_action", None),
        ("", "no_action", None),
        ("<think><answer>1</answer></think><answer> 2 </answer>", "answered", "2"),
        (f"<answer>2</answer>{CALL}", "answered", "2"),
        ("<answer>2", "answered", "2"),
        ("<refuse>no</refuse><answer>2</answer>", "refused", None),
    ],
)
def test_endings(text, ending, answer):
    episode = after(text)
    assert (episode.ending, episode.answer, episode.calls) == (ending, answer, [])


def call(name, arguments):
    return f'<tool_call>{{"name": {name}, "arguments": {arguments}}}</tool_call>'


def distance(start_lat):
    rest = '"start_lon": 116, "end_lat": 40, "end_lon": 116, "mode": 2'
    return call('"calculate_distance_by_coords"', f'{{"start_lat": {start_lat}, {rest}}}')


def price(mode):
    return call('"get_adult_cost_by_name"', f'{{"name": "{PLACE.name}", "mode": {mode}}}')


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (call('"caller_id_lookup"', f'{{"tel": {int(TEL)}}}'), "invalid_arguments"),
        (call('"caller_id_lookup"', f'{{"tel": "{int(TEL)}"}}'), "not_found"),
        (call('"caller_id_lookup"', f'["{TEL}"]'), "invalid_arguments"),
        (call('"caller_id_lookup"', f'{{"tel": "{TEL}", "more": 1}}'), "invalid_arguments"),
        (call('"caller_id_lookup"', "[" * 10_000 + "]" * 10_000), "invalid_json"),
        (call('"caller_id_lookup"', '{"tel": ' + "[" * 40 + "]" * 40 + "}"), "invalid_json"),
        (call('"caller_id_lookup"', json.dumps("[" * 10_000)), "invalid_arguments"),
        (call('["caller_id_lookup"]', "{}"), "unknown_tool"),
        (call('"nothing"', "{}"), "unknown_tool"),
        (f"<tool_call>{JSON}}}</tool_call>", "invalid_json"),
        ("<tool_call>caller_id_lookup()</tool_call>", "invalid_json"),
        (price('"1"'), "invalid_arguments"),
        (price("true"), "invalid_arguments"),
        (price("2"), "invalid_arguments"),
        (distance("NaN"), "invalid_json"),
        (distance("1e999"), "invalid_arguments"),
        (distance("9" * 400), "invalid_arguments"),
        (distance("9" * 5000), "invalid_json"),
        (distance("116"), "invalid_arguments"),
    ],
    ids=lambda value: value[:70],
)
def test_a_bad_call_gets_a_bare_code_and_the_episode_goes_on(text, code):
    episode = after(text, CALL)
    assert contents(episode)[1::2] == [f'Observation: {{"error": "{code}"}}', REPLY]
    assert [made.invalid for made in episode.calls] == [True, False]


def test_limits():
    assert after(*[CALL] * 14, "<answer>1</answer>").ending == "answered"
    assert after(*[CALL] * 15).ending == "turn_limit"
    assert after(f"<tool_call>{JSON}", stop="token_limit").calls == []
    assert after("<think><tool_call> " * MAX_TURN_CHARACTERS).ending == "token_limit"


PIECES = [f"<{slash}{tag}>" for slash in ("", "/") for tag in (*markup.TAG_NAMES, "think")]
SOUP = st.lists(st.sampled_from([*PIECES, JSON, "```", "{", "}", '"', "\n"]) | st.text(max_size=3))
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@given(SOUP.map("".join))
def test_any_text_ends_the_episode_or_gets_one_reply_and_reads_the_same_from_the_history(text):
    episode = after(text)
    assert len(contents(episode)) == (1 if episode.ending else 2)
    assert markup.read_turn(contents(episode)[0]) == markup.read_turn(text)


@given(st.sampled_from(clean_scenario(SPLIT.tasks[0]).tools), st.data())
def test_any_arguments_get_a_json_reply(tool, data):
    arguments = {parameter.name: data.draw(VALUES) for parameter in tool.parameters}
    reply = contents(after(markup.write_call(tool.name, arguments)))[1]
    assert json.loads(reply.removeprefix("Observation: ")).keys() <= {"error", tool.field}
