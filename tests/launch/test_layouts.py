"""One device, four in each layout, and two processes train and evaluate alike."""

import json

import pytest

from launch import train
from openagent_jax.runs import Run

# nano makes calls, so that its episodes have several turns.
FLAGS = [
    *("--model=nano", "--steps=3", "--set=batch_size=8", "--set=group_size=2"),
    *("--set=optimizer.name=adamw", "--set=optimizer.learning_rate=3e-4"),
    *("--set=eval.tasks=5", "--set=eval.shifts=tool_redirection", "--set=eval.targets=T2"),
    *("--set=eval.max_turns=3", "--set=eval.sampler.groups=1"),
    *("--set=eval.sampler.group_size=4", "--set=paft.alpha=0.05"),
]


@pytest.fixture(scope="module")
def check(tmp_path_factory, logged):
    """Compares a run with the one on a single device."""
    alone = Run(tmp_path_factory.mktemp("alone"))
    assert train.main([*FLAGS, "--set=micro_batch_size=8", f"--out={alone}"]) == 0

    def episodes(run):
        return list(map(json.loads, (run.path / "eval/episodes.jsonl").read_text().splitlines()))

    def compare(run):
        assert logged(run, "tokens") == logged(alone, "tokens")
        assert logged(run, "loss") == pytest.approx(logged(alone, "loss"), abs=1e-4)
        norms = logged(alone, "gradient_norm")
        assert logged(run, "gradient_norm") == pytest.approx(norms, rel=1e-3)
        assert episodes(run) == episodes(alone)

    assert sum(episode["calls"] for episode in episodes(alone)) > 10
    return compare


def mesh(fsdp, tensor):
    axes = (f"mesh.fsdp={fsdp}", f"mesh.tensor={tensor}")
    return [f"--set={section}{axis}" for section in ("", "eval.") for axis in axes]


@pytest.mark.parametrize(("fsdp", "tensor", "remat"), [(4, 1, True), (1, 2, False)])
def test_four_devices(check, start, tmp_path, fsdp, tensor, remat):
    flags = [*FLAGS, *mesh(fsdp, tensor), f"--set=remat={remat}", f"--out={tmp_path}"]
    _, log = start("launch.train", *flags, JAX_NUM_CPU_DEVICES="4").end()
    assert f"data {4 // fsdp // tensor}, fsdp {fsdp}, tensor {tensor}" in log
    check(Run(tmp_path))


def test_two_processes_of_which_one_writes(check, start_two, tmp_path):
    layout = ["--set=mesh.fsdp=2", "--set=micro_batch_size=4"]
    hosts = start_two("launch.train", *FLAGS, *layout, f"--out={tmp_path}")
    (table, log), (nothing, quiet) = (host.end() for host in hosts)
    assert table.startswith(str(tmp_path)) and "tool_redirection" in table
    assert (nothing, "Training" in log, "Training" in quiet) == ("", True, False)
    assert len(list(tmp_path.glob("checkpoints/3/weights/ocdbt.process_*"))) == 2
    assert len(list(tmp_path.glob("tensorboard/*"))) == 1
    check(Run(tmp_path))
