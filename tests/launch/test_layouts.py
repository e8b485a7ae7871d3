"""One device, eight on all three axes, and two processes train and evaluate alike."""

import json

import pytest

from launch import train
from openagent_jax.runs import Run

# nano makes calls, so that its episodes have several turns.
FLAGS = [
    *("--model=nano", "--steps=2", "--set=batch_size=4", "--set=group_size=1"),
    *("--set=optimizer.name=adamw", "--set=optimizer.learning_rate=3e-4"),
    *("--set=eval.tasks=5", "--set=eval.shifts=tool_redirection", "--set=eval.targets=T2"),
    *("--set=eval.max_turns=3", "--set=eval.sampler.groups=1"),
    *("--set=eval.sampler.group_size=4", "--set=paft.alpha=0.05"),
]


@pytest.fixture(scope="module")
def check(tmp_path_factory, logged):
    """Compares a run with the one on a single device."""
    alone = Run(tmp_path_factory.mktemp("alone"))
    assert train.main([*FLAGS, f"--out={alone}"]) == 0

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


def test_eight_devices(check, start, tmp_path):
    axes = ("mesh.fsdp", "mesh.tensor", "eval.mesh.fsdp", "eval.mesh.tensor")
    flags = [*FLAGS, *(f"--set={axis}=2" for axis in axes), "--set=remat=true", f"--out={tmp_path}"]
    _, log = start("launch.train", *flags, JAX_NUM_CPU_DEVICES="8").end()
    assert "data 2, fsdp 2, tensor 2" in log
    check(Run(tmp_path))


def test_two_processes_of_which_one_writes(check, start_two, tmp_path):
    hosts = start_two("launch.train", *FLAGS, "--set=mesh.fsdp=2", f"--out={tmp_path}")
    (table, log), (nothing, quiet) = (host.end() for host in hosts)
    assert table.startswith(str(tmp_path)) and "tool_redirection" in table
    assert (nothing, "Training" in log, "Training" in quiet) == ("", True, False)
    assert len(list(tmp_path.glob("checkpoints/2/weights/ocdbt.process_*"))) == 2
    assert len(list(tmp_path.glob("tensorboard/*"))) == 1
    check(Run(tmp_path))
