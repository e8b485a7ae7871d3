"""Planning for machines that are not here, and compiling the 7B for simulated devices."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from launch import train
from models.attention.dense import QUERY_CHUNK
from models.config import QWEN
from models.io.source import locate
from models.layers import Compute
from models.parallel import machines
from models.sampling.serving import groups_for
from openagent_jax.configuration import parse_assignments, resolve
from openagent_jax.errors import InputError
from openagent_jax.runs import Run
from openagent_jax.settings import SamplerSettings, TrainSettings
from train.planning import advice
from train.planning.layout import precision
from train.planning.plan import make_plan, sampling_settings, with_compilers_figure

SEVEN = "Qwen/Qwen2.5-7B-Instruct"


def plan_for(machine, *assignments):
    settings = resolve(TrainSettings, [("", parse_assignments(assignments))])
    return make_plan(QWEN[SEVEN], settings, machines.named(machine))


def test_the_7b_compiles_on_8_devices_with_every_matrix_split_and_moved_only_by_layer(python):
    done = python("-m", "tests.train.planning.compile_7b", JAX_NUM_CPU_DEVICES="8")
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert (found["training_split"], found["decoding_split"]) == (8, 4)
    assert found["state_bytes"] == pytest.approx(found["planned_bytes"], rel=1e-4)
    assert found["state_bytes"] == pytest.approx(16 * found["parameters"] / 8, rel=1e-3)
    assert [4] in found["loops"]  # the chunks of the loss
    assert found["loops_that_move_weights"] == [[], [3]]  # none, and the layers


def test_auto_gives_the_papers_run_on_8_cards_and_a_dry_run_writes_nothing(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    assert train.main(["--config=paft", "--dry_run", "--machine=8xh100"]) == 0
    printed = capsys.readouterr()
    assert f"Taking {SEVEN}" in printed.err
    for expected in ("7,615,616,512", "800 steps of 16", "activations (estimate)", "It fits"):
        assert expected in printed.out
    assert max(map(len, printed.out.splitlines())) <= 80
    assert not list(tmp_path.iterdir())


def test_one_card_needs_lora_and_is_told_so(tmp_path):
    full, lora = plan_for("h100"), plan_for("h100", "lora.rank=16")
    assert (full.fits, lora.fits) == (False, True)
    assert lora.trained == 40_370_176  # as PEFT counts it
    assert list(advice.cures(full)) == [
        *("--set=lora.rank=16", "4 such devices", "--model=Qwen/Qwen2.5-1.5B-Instruct")
    ]
    with pytest.raises(InputError, match=r"need 121\.8 GB.*lora\.rank=16"):
        advice.check(full, Run(tmp_path))


def test_fewer_adapted_layers_need_less():
    every, half = (plan_for("h200", "lora.rank=16", f"lora.layers={n}") for n in (99, 14))
    assert (every.trained, half.trained) == (40_370_176, 40_370_176 // 2)
    activations = [plan.transient["activations (estimate)"] for plan in (every, half)]
    assert 0.5 < activations[1] / activations[0] < 0.7


@pytest.mark.parametrize(
    ("model", "units", "expected"),
    [(SEVEN, True, "bfloat16"), (SEVEN, False, "float32"), ("nano", True, "float32")],
)
def test_a_cpu_trains_in_bfloat16_where_that_pays(model, units, expected):
    machine = replace(machines.present(), cpu_bfloat16=units)
    assert precision(locate(model).config, TrainSettings(), machine) == expected


@pytest.mark.parametrize(("gigabytes", "tokens"), [(500, 9216), (200, 6144)])
def test_a_cpu_takes_longer_rows_only_with_memory_to_spare(gigabytes, tokens):
    machine = replace(machines.present(), devices=1, per_host=1, memory=gigabytes * machines.GB)
    settings = TrainSettings(precision="float32", lora={"rank": 16})
    layout = make_plan(QWEN[SEVEN], settings, machine).layout
    assert (layout.tokens, layout.remat) == (tokens, False)


@pytest.mark.parametrize("machine", ["4xh100", "8xa100", "64xh100", "v4-32", "v5e-16", "v6e-256"])
def test_other_machines_fit_and_use_every_device(machine):
    plan = plan_for(machine)
    data, fsdp, tensor = plan.layout.shape
    assert plan.fits
    assert data * fsdp * tensor == plan.machine.devices


def test_auto_takes_a_smaller_model_for_a_smaller_card():
    def chosen(machine):
        return advice.auto_model(TrainSettings(), machine)[0]

    assert chosen(machines.named("24gb")) == "Qwen/Qwen2.5-0.5B-Instruct"
    assert chosen(machines.named("4gb")) == chosen(machines.present()) == "nano"


def test_the_compiler_can_be_asked_in_place_of_the_estimate(tiny_folder, monkeypatch):
    monkeypatch.setattr(Compute, "one_cpu", False)
    machine = replace(machines.present(), accelerated=True)
    config = locate(str(tiny_folder)).config
    plan = make_plan(config, TrainSettings(micro_batch_size=1), machine)
    asked = with_compilers_figure(plan)
    # With dense attention, a step holds at least the scores of its first chunk of queries.
    scores = config.num_attention_heads * QUERY_CHUNK**2 * 4
    (held,) = asked.transient.values()
    assert scores < held < 2 * sum(plan.transient.values())
    assert asked.memory == sum(plan.state.values()) + held != plan.memory
    assert "activations (compiler)" in advice.render(asked, None)


def test_chunks_and_rows_follow_the_card():
    large, small = plan_for("h200", "lora.rank=16"), plan_for("36gb", "lora.rank=16")
    assert large.layout.logits > 10 * small.layout.logits
    assert large.layout.tokens > small.layout.tokens


def test_slots_follow_the_free_memory(monkeypatch, compute):
    decoder = SimpleNamespace(config=QWEN[SEVEN], compute=replace(compute, dtype="bfloat16"))
    assert groups_for(decoder, SamplerSettings()) == 2  # on this CPU
    for gigabytes, groups in ((1, 1), (45, 18), (1000, 32)):
        monkeypatch.setattr(machines, "free_memory", lambda _, free=gigabytes * 10**9: free)
        assert groups_for(decoder, SamplerSettings()) == groups
    assert groups_for(decoder, SamplerSettings(groups=3)) == 3
    assert groups_for(decoder, SamplerSettings(), needed=5) == 5


def test_turning_fused_attention_off_holds_for_rollouts_too():
    plan = plan_for("8xh100", "attention=xla", "method=grpo")
    assert sampling_settings(plan.settings, plan.layout).attention == "xla"
    assert (plan.layout.kernel, plan.settings.evaluation().attention) == ("xla", "xla")
    assert plan_for("8xh100").layout.kernel == "triton"
    assert plan_for("v5e-16").layout.kernel == "splash"


@pytest.mark.parametrize(
    ("kind", "capability", "precision"),
    [
        ("Tesla T4", "7.5", "float32"),
        ("NVIDIA L4", "8.9", "bfloat16"),
        ("AMD", "gfx942", "bfloat16"),
    ],
)
def test_auto_takes_a_precision_that_the_card_has(monkeypatch, kind, capability, precision):
    card = SimpleNamespace(platform="gpu", device_kind=kind, compute_capability=capability)
    card.memory_stats = lambda: {"bytes_limit": 10**10}
    monkeypatch.setattr(machines.jax, "local_devices", lambda: [card])
    assert machines.present().precision("auto") == precision
    if precision == "float32":
        with pytest.raises(InputError, match="Tesla T4 has no bfloat16"):
            machines.present().precision("bfloat16")
