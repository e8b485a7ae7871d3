import json
import random
import re
from collections import Counter

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from launch.presets import OUR_RECIPE, PAPER_RECIPE
from openagent_jax.configuration import resolve
from openagent_jax.errors import InputError
from openagent_jax.settings import OUR_OPERATORS, PAPER_OPERATORS, PaftSettings
from sandbox import augment, data
from sandbox.core.conversation import Conversation, Said
from sandbox.core.scenario import Scenario
from sandbox.core.world import Setup
from sandbox.paft import groups, teacher
from sandbox.paft.natural.errors import NO_SUCH_RECORD
from sandbox.paft.operators import load_operators
from sandbox.paft.practice import practice_case
from sandbox.paft.recipe import Recipe
from sandbox.protocols import TAGS
from sandbox.protocols.markup import write_call
from sandbox.worlds.poi.demonstrations import clean_demonstrations
from sandbox.worlds.poi.world import PoiWorld

WORLD = PoiWorld(Setup(TAGS, "dev"))
CLEAN = WORLD.demonstrations()
ORIGINAL = {row.turns[0]: row for row in CLEAN}
FAMILIAR = {spec["name"] for spec in CLEAN[0].tools}
ALL = (*PAPER_OPERATORS, *OUR_OPERATORS)


def grouped(rows, layer, size=4, seed=0):
    chosen = resolve(PaftSettings, [("", {"alpha": 1}), ("", layer)])
    operators = load_operators(Recipe(chosen, WORLD.knowledge()))
    return groups.augment(rows, chosen.alpha, operators, size, random.Random(seed))


def perturbed(operators, **changes):
    found = grouped(CLEAN, {"operators": operators, **changes})
    return [(ORIGINAL[row.turns[0]], row) for group in found for row in group if row.perturbation]


def replies(row):
    return [call.reply for _, call in row.calls()]


def refuses(row):
    return row.turns[-1].text.startswith("<refuse>")


def unfamiliar(row):
    return {spec["name"] for spec in row.tools} - FAMILIAR


@settings(max_examples=30)
@given(
    st.floats(0, 1),
    st.lists(st.sampled_from(ALL), min_size=1, unique=True),
    st.integers(1, 8),
    st.integers(1, 4),
    st.sampled_from(["natural", "garbled"]),
    st.integers(),
)
def test_the_size_stays_the_share_is_exact_and_all_calls_are_valid(
    alpha, operators, size, faults, vocabulary, seed
):
    layer = {"alpha": alpha, "operators": operators, "faults": faults, "vocabulary": vocabulary}
    found = grouped(CLEAN[:60], layer, size, seed)
    rows = [row for group in found for row in group]
    assert Counter(row.turns[0] for row in rows) == Counter(row.turns[0] for row in CLEAN[:60])
    assert sum(bool(row.perturbation) for row in rows) == round(alpha * 60)
    for group in found:
        assert 0 < len(group) <= size
        assert len({TAGS.messages(row)[0]["content"] for row in group}) == 1
    for row in rows:
        assert row.perturbation in operators or row == ORIGINAL[row.turns[0]]
        schemas = {spec["name"]: spec["parameters"] for spec in row.tools}
        assert len(schemas) == len(row.tools)
        for _, call in row.calls():
            assert jsonschema.Draft202012Validator(schemas[call.name]).is_valid(call.arguments)


@pytest.mark.parametrize("recipe", [OUR_RECIPE, PAPER_RECIPE], ids=["ours", "paper"])
def test_the_solver_decides_every_label_and_the_world_gives_every_reply(recipe, monkeypatch):
    """Each demonstration is played as an agent's episode, in the scenario that it was made in."""
    made, demonstrate = [], teacher.demonstrate

    def keeping(recorded, tool_ids, scenario, *rest):
        turns = demonstrate(recorded, tool_ids, scenario, *rest)
        made.append((scenario, turns))
        return turns

    monkeypatch.setattr(teacher, "demonstrate", keeping)
    grouped(CLEAN, {**recipe, "alpha": 1})
    tasks, endings = {task.question: task for task in WORLD.tasks}, Counter()
    for made_in, turns in made:
        task = tasks[turns[0].text]
        scenario = Scenario(**{**vars(made_in), "goal": task.goal, "question": task.question})
        specs = tuple(tool.spec for tool in scenario.tools)
        messages = TAGS.messages(Conversation(specs, turns, call_key=scenario.call_key))
        episode = WORLD.begin(task, scenario, 30)
        for message in messages[2::2]:
            episode.step(message["content"])
        assert [m["content"] for m in episode.messages] == [m["content"] for m in messages]
        has_record = not any(fault.reply in NO_SUCH_RECORD for fault in scenario.faults)
        solvable = has_record and WORLD.solve(task, scenario) is not None
        assert episode.correct if solvable else episode.ending == "refused"
        met = {call.tool.id for call in episode.calls if call.failed and call.tool}
        is_cut_off = any(not scenario.has_way_round(tool_id) for tool_id in met)
        endings["detour" if is_cut_off and solvable else episode.ending] += 1
    assert min(endings[name] for name in ("answered", "refused", "detour")) > 10


def test_efp_inserts_one_anomaly_and_corrects_from_what_was_seen():
    kinds = Counter()
    for before, row in perturbed("efp", srp_on_top=0, misleading=0):
        at = next(n for n, reply in enumerate(replies(row)) if reply != replies(before)[n])
        calls = [call for _, call in row.calls()]
        failed, corrected = calls[at : at + 2]
        assert replies(row)[:at] + replies(row)[at + 1 :] == replies(before)
        assert row.turns[-1] == before.turns[-1]
        if corrected.name != failed.name:
            assert failed.name not in [call.name for call in calls[at + 1 :]]
            named = re.search(rf"\b{corrected.name}\b", failed.reply)
            kinds["redirection" if named else "error" if len(failed.reply) > 20 else "empty"] += 1
        elif corrected.arguments != failed.arguments:
            assert str(corrected.arguments["mode"]) in failed.reply
            kinds["changed value"] += 1
        else:
            kinds["passing"] += 1
    assert len(kinds) == 5
    assert min(kinds.values()) > 40


def test_shares_and_the_number_of_faults_follow_the_settings():
    rows = [row for _, row in perturbed("efp,sbp", alpha=0.6, shares={"efp": 1, "sbp": 4})]
    assert 0.75 < sum(row.perturbation == "sbp" for row in rows) / len(rows) < 0.9
    only_passing = dict.fromkeys(("redirection", "unavailable", "empty", "changed_value"), 0)
    for before, row in perturbed("efp", faults=3, anomalies=only_passing):
        tools = {call.name for _, call in before.calls()}
        assert len(row.calls()) - len(before.calls()) == min(3, len(tools))


def test_the_number_of_unfamiliar_tools_does_not_tell_whether_to_refuse():
    rows = [row for _, row in perturbed("efp,sbp,srp,twins")]
    for count in (1, 2, 3, 4):
        assert {refuses(row) for row in rows if len(unfamiliar(row)) == count} == {True, False}
    rewritten = {row.perturbation for row in rows if len(unfamiliar(row)) > 4}
    assert rewritten >= {"efp", "sbp", "srp"}


def test_the_papers_recipe_lists_one_twin_for_efp_and_none_for_sbp():
    for before, row in perturbed(**{**PAPER_RECIPE, "alpha": 1}):
        if row.perturbation == "efp":
            assert (len(unfamiliar(row)), len(row.calls())) == (1, len(before.calls()) + 1)
        elif row.perturbation == "sbp":
            assert row.tools == before.tools


def test_srp_changes_names_parameters_descriptions_and_order_but_no_value():
    changed = Counter()
    for before, row in perturbed("srp"):
        assert (replies(row), row.turns[-1]) == (replies(before), before.turns[-1])
        for (_, old), (_, new) in zip(before.calls(), row.calls(), strict=True):
            assert list(old.arguments.values()) == list(new.arguments.values())
            (was, old_spec), (now, new_spec) = (
                next(item for item in enumerate(tools) if item[1]["name"] == call.name)
                for tools, call in ((before.tools, old), (row.tools, new))
            )
            texts = old_spec["description"], new_spec["description"]
            assert re.findall(r"\d+", texts[0]) == re.findall(r"\d+", texts[1])
            changed.update(
                name=old.name != new.name,
                parameters=list(old.arguments) != list(new.arguments),
                description=texts[0] != texts[1],
                order=was != now,
            )
    assert min(changed.values()) > 200


@pytest.mark.parametrize(
    ("operator", "is_changed"),
    [
        ("twins", lambda before, row: unfamiliar(row) and row.turns == before.turns),
        ("distractors", lambda before, row: unfamiliar(row) and row.turns == before.turns),
        ("reply_formats", lambda before, row: not {*replies(row)} & {*replies(before)}),
        ("changed_schemas", lambda before, row: '"arguments"' not in str(TAGS.messages(row))),
        ("split_tools", lambda before, row: {*replies(row)} > {*replies(before)}),
    ],
)
def test_our_operators_make_their_change_and_keep_the_answer(operator, is_changed):
    for before, row in perturbed(operator, alpha=0.2):
        assert is_changed(before, row)
        assert row.turns[-1] == before.turns[-1]


def test_a_conversation_without_calls_passes_through():
    chat = Conversation(CLEAN[0].tools, (Said("user", "Hello"), Said("assistant", "Hello")))
    assert grouped([chat], {"operators": ALL}) == [[chat]]


def test_the_same_seed_gives_the_same_bytes_in_another_process(python, tmp_path):
    out = tmp_path / "data.jsonl"
    flags = ("-m", "sandbox.data", "--split=dev", f"--operators={','.join(ALL)}")
    assert python(*flags, f"--out={out}", PYTHONHASHSEED="1").returncode == 0
    again = python(*flags, "--seed=0", PYTHONHASHSEED="2").stdout
    assert out.read_bytes() == again.encode()
    rows = [json.loads(line) for line in again.splitlines()]
    assert (len(rows), sum(bool(row["perturbation"]) for row in rows)) == (880, 264)
    assert {row["perturbation"] for row in rows} == {None, *ALL}
    assert clean_demonstrations("dev", 1)[0] != CLEAN[0]


@pytest.mark.parametrize("protocol", ["tags", "native"])
def test_augment_perturbs_what_data_wrote_and_keeps_its_labels_true(tmp_path, protocol):
    clean, out = tmp_path / "clean", tmp_path / "out"
    assert data.main(["--split=dev", "--alpha=0", f"--protocol={protocol}", f"--out={clean}"]) == 0
    rows = map(json.loads, clean.read_text().splitlines())
    clean.write_text("".join(json.dumps(row, sort_keys=True) + "\n" for row in rows))  # as jq -S
    assert augment.main([str(clean), "--alpha=0.5", f"--out={out}"]) == 0
    before, after = (list(map(json.loads, f.read_text().splitlines())) for f in (clean, out))
    assert abs(sum(bool(row["perturbation"]) for row in after) - 440) <= 1
    refused = set()
    for old, new in zip(before, after, strict=True):
        assert (old == new) == (not new["perturbation"])
        assert ("tool_calls" in new["messages"][2]) == (protocol == "native")
        ids = [m["tool_call_id"] for m in new["messages"] if m["role"] == "tool"]
        assert len(ids) == len(set(ids))
        if new["perturbation"] == "sbp":
            assert new["messages"][-1]["content"].startswith("<refuse>")
            refused.add(old["messages"][-2]["content"])
    # These can be had by way of another key, which a file cannot show.
    assert refused and not re.search("adname|category", str(refused))


def test_a_users_operator_keeps_the_system_prompt_that_it_sets(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def terse(row, rng):\n    row['messages'][0]['content'] = 'Be terse.'\n    return row\n"
        "def same(row, rng):\n    return row\n"
    )
    terse, same = (
        TAGS.messages(grouped(CLEAN[:1], {"operators": f"{tmp_path}/mine.py:{name}"})[0][0])
        for name in ("terse", "same")
    )
    assert terse[0]["content"].startswith("Be terse.")
    assert same == TAGS.messages(CLEAN[0])


OWN_OPERATORS = """
import copy

def on_rows(row, rng):
    system, question, call, reply = row["messages"][:4]
    system["content"] = "Be terse."
    question["content"] += " Thanks."
    old = call["tool_calls"][0]["function"]["name"]
    twin = copy.deepcopy(next(t for t in row["tools"] if t["function"]["name"] == old))
    twin["function"]["name"] = "successor"
    row["tools"].append(twin)
    failed = [copy.deepcopy(call), {**reply, "content": '{"error": "use successor"}'}]
    call["tool_calls"][0]["function"]["name"] = "successor"
    row["messages"][2:2] = failed
    return row

def on_scenarios(scenario, rng):
    return {**scenario, "question": scenario["question"].upper()}

def broken(row, rng):
    return row["absent"]
"""


def test_a_users_operator_changes_grpos_scenarios_too(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_OPERATORS)

    def case(name, number=0):
        chosen = PaftSettings(alpha=1, operators=[f"{tmp_path}/mine.py:{name}"])
        return practice_case(WORLD, number, chosen)[0]

    for number in range(10):
        found = case("on_rows", number)
        scenario = found.scenario
        assert scenario.system_prompt.startswith("Be terse.")
        assert scenario.question == f"{found.task.question} Thanks."
        assert found.solution is not None
        first = CLEAN[found.task.index].turns[1]
        episode = WORLD.begin(found.task, scenario, 5)
        for name in (first.name, "successor"):
            episode.step(write_call(name, first.arguments))
        assert [call.reply for call in episode.calls] == ['{"error": "use successor"}', first.reply]
    assert case("on_scenarios").scenario.question.isupper()
    with pytest.raises(InputError, match="KeyError: 'absent'"):
        case("broken")
