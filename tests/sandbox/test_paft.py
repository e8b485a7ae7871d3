import json
import random
import re
from collections import Counter

import jsonschema
from hypothesis import given, settings
from hypothesis import strategies as st
from sandbox.operators import load_operators

from sandbox import paft
from sandbox.conversation import Conversation, Said
from sandbox.demonstrations import clean_demonstrations

CLEAN = clean_demonstrations("dev", 0)
ORIGINAL = {row.turns[0]: row for row in CLEAN}
ALL = ("efp", "sbp", "srp")


def perturbed(operator):
    groups = paft.augment(CLEAN, 1.0, load_operators([operator]), 4, random.Random(0))
    return [(ORIGINAL[row.turns[0]], row) for group in groups for row in group]


def replies(row):
    return [call.reply for _, call in row.calls()]


@settings(max_examples=30)
@given(
    st.floats(0, 1),
    st.lists(st.sampled_from(ALL), min_size=1, unique=True),
    st.integers(1, 8),
    st.integers(),
)
def test_the_size_stays_the_share_is_exact_and_all_calls_are_valid(alpha, operators, size, seed):
    groups = paft.augment(CLEAN[:60], alpha, load_operators(operators), size, random.Random(seed))
    rows = [row for group in groups for row in group]
    assert Counter(row.turns[0] for row in rows) == Counter(row.turns[0] for row in CLEAN[:60])
    assert sum(bool(row.perturbation) for row in rows) == round(alpha * 60)
    for group in groups:
        assert 0 < len(group) <= size
        assert len({row.messages()[0]["content"] for row in group}) == 1
    for row in rows:
        assert row.perturbation in operators or row == ORIGINAL[row.turns[0]]
        schemas = {spec["name"]: spec["parameters"] for spec in row.tools}
        assert len(schemas) == len(row.tools)
        for _, call in row.calls():
            assert jsonschema.Draft202012Validator(schemas[call.name]).is_valid(call.arguments)


def test_efp_inserts_one_anomaly_and_corrects_from_what_was_seen():
    kinds = Counter()
    for before, row in perturbed("efp"):
        at = next(n for n, reply in enumerate(replies(row)) if reply != replies(before)[n])
        calls = [call for _, call in row.calls()]
        failed, corrected = calls[at : at + 2]
        assert replies(row)[:at] + replies(row)[at + 1 :] == replies(before)
        assert row.turns[-1] == before.turns[-1]
        if corrected.name != failed.name:
            assert failed.name not in [call.name for call in calls[at + 1 :]]
            named = re.search(rf"\b{corrected.name}\b", failed.reply)
            kinds["redirection" if named else "error" if "error" in failed.reply else "empty"] += 1
        elif corrected.arguments != failed.arguments:
            assert str(corrected.arguments["mode"]) in failed.reply
            kinds["changed value"] += 1
        else:
            assert re.search("retry|try again", failed.reply, re.IGNORECASE)
            kinds["passing"] += 1
    assert len(kinds) == 5
    assert min(kinds.values()) > 40


def test_sbp_ends_in_an_error_and_a_refusal_with_no_way_round_listed():
    for before, row in perturbed("sbp"):
        assert row.tools == before.tools
        assert "error" in json.loads(replies(row)[-1])
        assert re.fullmatch("<refuse>.+</refuse>", row.turns[-1].text)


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


def test_a_conversation_without_calls_passes_through():
    chat = Conversation(CLEAN[0].tools, (Said("user", "Hello"), Said("assistant", "Hello")))
    assert paft.augment([chat], 1.0, paft.OPERATORS, 4, random.Random(0)) == [[chat]]


def test_the_same_seed_gives_the_same_bytes_in_another_process(python, tmp_path):
    out = tmp_path / "data.jsonl"
    assert python("-m", "sandbox.data", f"--out={out}", PYTHONHASHSEED="1").returncode == 0
    again = python("-m", "sandbox.data", "--seed=0", PYTHONHASHSEED="2").stdout
    assert out.read_bytes() == again.encode()
    rows = [json.loads(line) for line in again.splitlines()]
    assert (len(rows), sum(bool(row["perturbation"]) for row in rows)) == (6050, 1815)
    assert rows[0]["tools"][0]["type"] == "function"
    assert clean_demonstrations("dev", 1)[0] != CLEAN[0]


def test_tgp_follows_a_graph_of_four_or_more_invented_keys():
    groups = paft.augment(CLEAN[:200], 1.0, load_operators(["tgp"]), 4, random.Random(0))
    for row in (row for group in groups for row in group):
        keys = {spec["name"]: spec["parameters"]["required"][0] for spec in row.tools}
        assert len({*keys.values()} - {"name", "location", "tel"}) == len({*keys.values()}) >= 4
        known = row.turns[0].text
        for _, call in row.calls():
            assert call.arguments[keys[call.name]] in known
            known = call.reply
        assert row.turns[-1].text == f"<answer>{json.loads(known).popitem()[1]}</answer>"
