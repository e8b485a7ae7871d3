import json
import re
from collections import Counter

import numpy as np
import pytest

from models.io.chat import Chat, Emphasis
from models.parallel.mesh import Shape
from openagent_jax.settings import TrainSettings
from sandbox.core.world import Setup
from sandbox.protocols import TAGS
from sandbox.worlds.poi.world import PoiWorld
from sandbox.worlds.registry import open_world
from train.data.mixing import mixed_in
from train.data.pipeline import _filled, assemble, make_dataset
from train.planning.layout import Layout

WORLD = PoiWorld(Setup(TAGS, "dev"))
ALONE = Layout(Shape(), "float32", episodes=8, remat=False)
NANOS = {"vocabulary": "garbled", "decoys": 0, "srp_on_top": 0}  # other words cost it many tokens


def dataset(chat, max_length=4096, world=WORLD, **changes):
    settings = TrainSettings(**{"batch_size": 8, "paft": NANOS, **changes})
    shares = make_dataset(settings, world, chat, max_length, ALONE, own={0})
    return shares.map(lambda share: assemble(share, ALONE))


def tokens(data):
    return [batch.tokens_GN.tolist() for batch in data.batches]


def test_a_batch_depends_on_seed_and_step_alone_also_across_an_epochs_end(nano_chat):
    steps = range(107, 113)  # an epoch has 220 groups, and a step takes two
    forwards = dataset(nano_chat)
    expected = [tokens(forwards[step]) for step in steps]
    backwards = dataset(nano_chat)
    assert [tokens(backwards[step]) for step in reversed(steps)] == expected[::-1]
    assert tokens(dataset(nano_chat, world=PoiWorld(Setup(TAGS, "dev", 1)))[107]) != expected[0]


def test_the_number_of_compilations_is_small_and_levels_off(nano_chat):
    shapes = [batch.tokens_GN.shape for data in dataset(nano_chat)[:200] for batch in data.batches]
    assert len(set(shapes)) <= min(20, len(set(shapes[: len(shapes) // 2])) + 3)


def test_a_step_computes_each_of_its_prompts_once(nano_chat):
    shares = make_dataset(TrainSettings(batch_size=8), WORLD, nano_chat, 4096, ALONE, {0})
    counts = set()
    for share in shares[:30]:
        (batch,) = assemble(share, ALONE).batches
        counts.add(count := len({example.prompt for example in share.rows[0]}))
        whole = sum(len(example.prompt) + len(example.ids) for example in share.rows[0])
        saved = (8 - count) * min(len(example.prompt) for example in share.rows[0])
        assert assemble(share, ALONE).computed_tokens == batch.computed_tokens <= whole - saved
    assert counts == {1, 2}


def test_hosts_tokenize_only_their_own_parts_which_make_up_the_step(nano_chat):
    layout = Layout(Shape(data=2), "float32", episodes=2, remat=False)
    whole, first, second = (
        make_dataset(TrainSettings(), WORLD, nano_chat, 4096, layout, own)[3].rows
        for own in ({0, 1}, {0}, {1})
    )
    assert (list(first), list(second)) == ([0], [1])
    assert first | second == whole
    assert list(map(len, whole.values())) == [8, 8]


def test_a_conversation_over_the_limit_is_counted_and_not_cut(nano_chat):
    steps = list(dataset(nano_chat, max_length=500)[:10])
    assert 0 < sum(data.too_long for data in steps) < 80
    for data in steps:
        assert data.episodes + data.too_long == 8
        closing = nano_chat.tokenizer.convert_tokens_to_ids(["</answer>", "</refuse>"])
        closed = sum(b.weights_GN[np.isin(b.targets_GN, closing)].sum() for b in data.batches)
        assert closed == data.episodes


def weighted(chat, example, weight):
    return chat.text([t for t, w in zip(example.ids, example.trained, strict=True) if w == weight])


def test_a_messages_weight_and_the_deciding_tokens_weight_multiply(nano_chat):
    call = '<tool_call>{"name": "get_it", "arguments": {"mode": 7}}</tool_call>'
    messages = [
        {"role": "user", "content": "7?"},
        {"role": "assistant", "content": call, "weight": 5},
        {"role": "user", "content": "7"},
        {"role": "assistant", "content": "<answer>7</answer>"},
    ]
    example = nano_chat.example(messages, None, Emphasis(4, [("get_it",), None]))
    assert weighted(nano_chat, example, 20).startswith("<tool_call>")
    assert "get_it" in weighted(nano_chat, example, 20)
    assert "7}}" in weighted(nano_chat, example, 5)
    assert weighted(nano_chat, example, 1).startswith("<answer>7</answer>")


def test_the_deciding_weight_falls_on_the_move_after_a_fault_and_tokens_count_once(
    nano_chat,
):
    paft = {**NANOS, "alpha": 1, "operators": "sbp"}
    settings = TrainSettings(batch_size=4, paft={**paft, "deciding_weight": 9})
    share = make_dataset(settings, WORLD, nano_chat, 4096, ALONE, {0})[0]
    for example in share.rows[0]:
        assert re.search("<refuse>|<answer>", weighted(nano_chat, example, 9))
        assert "</tool_call>" in weighted(nano_chat, example, 1)
    plain = dataset(nano_chat, batch_size=4, paft=paft)[0]
    assert assemble(share, ALONE).tokens == plain.tokens == plain.batches[0].weights_GN.sum()


def test_a_made_up_name_has_no_weight_but_turning_it_down_has(chatml_folder):
    chat = Chat(chatml_folder)
    paft = {"alpha": 1, "operators": "contrasts", "candidates": 4}
    settings = TrainSettings(world="domains", batch_size=8, group_size=8, steps=40, paft=paft)
    with open_world(settings, "dev", 0) as world:
        shares = list(make_dataset(settings, world, chat, 10**5, ALONE, {0}))
    slips = 0
    for example in (example for share in shares for example in share.rows[0]):
        whole, trained = chat.text(example.ids), weighted(chat, example, 1)
        for name in re.findall(r'"([^"]*)"\} Not listed', whole):
            slips += 1
            assert f", {name}.\n" in whole
            assert f", {name}.\n" not in trained
            assert " Not listed." in trained
    assert slips > 5


@pytest.mark.parametrize("world", ["domains", "poi"])
def test_drills_train_only_verdicts_and_displace_no_demonstration(chatml_folder, world):
    chat = Chat(chatml_folder)

    def rows(steps, drills):
        paft = {"alpha": 0.01, "operators": "srp", "candidates": 4, "drills": drills}
        settings = TrainSettings(world=world, batch_size=4, steps=steps, paft=paft)
        with open_world(settings, "dev", 0) as own:
            shares = make_dataset(settings, own, chat, 10**5, ALONE, {0})
            return [share.rows[0] for share in shares]

    run = rows(6, drills=0.5)
    assert run[1::2] == rows(3, drills=0)
    for example in (*run[0], *run[2], *run[4]):
        verdicts = re.findall(r"(?:read|right|through)\?( Yes| No)", chat.text(example.ids))
        assert len(verdicts) in (1, 3)
        learned = weighted(chat, example, 1)
        assert re.sub(r'"[,}]', "", learned) == "".join(verdicts)
        assert learned.count('"}') == chat.text(example.ids).count("Tried already")


@pytest.mark.parametrize("paft", [{"alpha": 0, "candidates": 4}, {"alpha": 0.01}])
def test_a_run_without_thoughts_has_no_drills(nano_chat, paft):
    plain = dataset(nano_chat, paft=paft)
    assert tokens(dataset(nano_chat, paft={**paft, "drills": 0.5})[0]) == tokens(plain[0])


def test_whole_groups_stay_whole_and_the_rest_fill_up():
    assert _filled([[1], [2, 3, 4], [5, 6], [7, 8]], 3) == [[2, 3, 4], [1, 5, 6], [7, 8]]


def test_files_are_mixed_in_by_weight_and_plain_chat_gets_no_tags(nano_chat, tmp_path):
    for word in ("north", "south"):
        turns = ([("user", f"Where is {n}?"), ("assistant", word)] for n in range(40))
        rows = ([{"role": role, "content": text} for role, text in each] for each in turns)
        (tmp_path / f"{word} 1").write_text("\n".join(json.dumps({"messages": r}) for r in rows))
    mix = f"{tmp_path}/north 1:0.5, {tmp_path}/south 1:.5"
    settings = TrainSettings(batch_size=4, group_size=1, steps=20, mix=mix, paft={"alpha": 0})
    with mixed_in(settings, Setup(TAGS, "train")) as files:
        shares = make_dataset(settings, WORLD, nano_chat, 4096, ALONE, {0}, files)
    said = Counter(weighted(nano_chat, e, 1)[:5] for share in shares for e in share.rows[0])
    assert said == {"<tool": 40, "north": 20, "south": 20}
