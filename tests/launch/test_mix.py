"""A run that mixes worlds, in SFT and in GRPO."""

import json
from collections import Counter

import pytest

from launch import presets, train
from models.io.chat import Chat
from models.io.source import NANO
from models.parallel.mesh import Shape
from openagent_jax.runs import Run
from openagent_jax.settings import TrainSettings
from sandbox.core.world import Setup
from sandbox.protocols import NATIVE, TAGS, tags
from sandbox.worlds.live.world import LiveWorld
from sandbox.worlds.poi.world import PoiWorld
from train.data.mixing import MixedWorld, draws, mixed_in
from train.data.pipeline import make_dataset
from train.forgetting import BUILT_IN
from train.planning.layout import Layout

LAYOUT = Layout(Shape(), "float32", episodes=8, remat=False)


def test_an_entry_ends_on_its_weight_and_only_files_get_absolute_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mix = "poi:0.2, domains:50:.5,domains:2,shop/world.yaml:1"
    settings = presets.training_settings([("", {"mix": mix})], None)
    shop = f"{tmp_path}/shop/world.yaml:1.0"
    assert settings.mix == ("poi:0.2", "domains:50:0.5", "domains:2.0", shop)


def test_each_world_is_perturbed_and_written_in_its_own_protocol(helpdesk):
    chat = Chat(NANO, "add_tools")
    paft = {"alpha": 0.5, "operators": "sbp"}
    mix = f"{helpdesk}/world.yaml:3"
    settings = TrainSettings(batch_size=4, group_size=1, steps=6, mix=mix, paft=paft)
    own = PoiWorld(Setup(TAGS, "dev"))
    with mixed_in(settings, Setup(TAGS, "train")) as mixed:
        shares = make_dataset(settings, own, chat, 8192, LAYOUT, {0}, mixed)
        texts = [chat.text(e.prompt + e.ids) for share in shares for e in share.rows[0]]
    kinds = Counter(("close_ticket" in text, tags.INTRODUCTION in text) for text in texts)
    assert kinds == {(True, False): 18, (False, True): 6}
    assert any(
        "close_ticket" in text and '"name": "transfer_to_human", "arg' in text for text in texts
    )
    with mixed_in(
        settings.model_copy(update={"protocol": "tags"}), Setup(NATIVE, "train")
    ) as mixed:
        assert mixed[0].world.setup.protocol is TAGS


def test_each_source_goes_through_its_own_groups_in_order():
    drawn = list(draws([MixedWorld(None, 0.5)] * 2, 40)[:40])
    for source, count in enumerate((20, 10, 10)):
        assert [each.number for each in drawn if each.source == source] == list(range(count))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--mix=domains:50", "write domains:50:1 for 50 tools"),
        ("--mix=poi", "world:weight"),
        ("--mix=pio:1", "mix: the world file"),
        ("--mix=bfcl:simple_python,parallel:1", "mix: BFCL is a test set"),
        ("--config=grpo --mix={log}:1", "GRPO needs live tools; take the log"),
    ],
)
def test_a_mistake_is_reported_in_a_dry_run(flags, message, helpdesk, capsys):
    own = flags.format(log=BUILT_IN).split()
    world = f"--world={helpdesk}/world.yaml"
    assert train.main([world, "--model=nano", "--noeval", "--dry_run", *own]) == 2
    assert message in capsys.readouterr().err


def test_grpo_plays_both_worlds_closes_them_and_notices_a_change(
    helpdesk, tiny_folder, tmp_path, monkeypatch, capsys
):
    closed = []
    close = LiveWorld.close
    monkeypatch.setattr(LiveWorld, "close", lambda world: (closed.append(world), close(world)))
    run = Run(tmp_path / "run")
    settings = (
        "batch_size=4 grpo.rollouts=2 grpo.sampler.max_turn_tokens=8 grpo.sampler.groups=1 "
        "grpo.sampler.group_size=4 chat_template=add_tools"
    )
    flags = ["--config=grpo", f"--model={tiny_folder}", "--steps=1", "--noeval", f"--out={run}"]
    flags += [f"--mix={helpdesk}/world.yaml:1", *(f"--set={each}" for each in settings.split())]
    assert train.main(flags) == 0
    rollouts = list(map(json.loads, (run.rollouts / "1.jsonl").read_text().splitlines()))
    played = Counter(
        (r["world"], tags.INTRODUCTION in r["messages"][0]["content"]) for r in rollouts
    )
    assert played == {("poi", True): 2, (closed[0].name, False): 2}
    assert {"close_ticket", "search_map_coordinates"} <= set(run.read_record()["tools"])
    (helpdesk / "prompt.txt").write_text("Be rude.")
    assert train.main(flags) == 2
    assert "the data's content was" in capsys.readouterr().err
    assert len(closed) == 2
