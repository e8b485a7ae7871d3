"""One device, eight on all three axes, and two processes train and evaluate alike."""

import json

import pytest

from launch import train
from openagent_jax.runs import Run

# nano makes calls, so that its episodes have several turns.
FLAGS = [
    *("--model=nano", "--steps=2", "--set=batch_size=4", "--set=group_size=1"),
    *("--set=optimizer.name=adamw", "--set=optimizer.learning_rate=3e-4"),
    *("--set=eval.tasks=3", "--set=eval.shifts=tool_redirection", "--set=eval.targets=T2"),
    *("--set=eval.max_turns=2", "--set=eval.sampler.groups=1"),
    *("--set=eval.sampler.group_size=2", "--set=paft.alpha=0.05"),
]


@pytest.fixture
def check(logged):
    def episodes(run):
        return list(map(json.loads, (run.path / "eval/episodes.jsonl").read_text().splitlines()))

    def compare(run, alone):
        assert logged(run, "tokens") == logged(alone, "tokens")
        assert logged(run, "loss") == pytest.approx(logged(alone, "loss"), abs=1e-4)
        norms = logged(alone, "gradient_norm")
        assert logged(run, "gradient_norm") == pytest.approx(norms, rel=1e-3)
        assert episodes(run) == episodes(alone)
        return episodes(run)

    return compare


def test_eight_devices(check, few_rows, start, tmp_path):
    alone, spread = Run(tmp_path / "alone"), Run(tmp_path / "spread")
    axes = ("mesh.fsdp", "mesh.tensor", "eval.mesh.fsdp", "eval.mesh.tensor")
    flags = [
        *FLAGS,
        *few_rows,
        *(f"--set={axis}=2" for axis in axes),
        "--set=remat=true",
        f"--out={spread}",
    ]
    _, log = start("launch.train", *flags, JAX_NUM_CPU_DEVICES="8").end()
    assert "data 2, fsdp 2, tensor 2" in log
    assert train.main([*FLAGS, *few_rows, f"--out={alone}"]) == 0
    assert sum(episode["calls"] > 1 for episode in check(spread, alone)) > 1


def test_two_processes_of_which_one_writes(check, finished, flags, start_two, tmp_path):
    hosts = start_two("launch.train", *flags, "--set=mesh.fsdp=2", f"--out={tmp_path}")
    (table, log), (nothing, quiet) = (host.end() for host in hosts)
    assert table.startswith(str(tmp_path)) and "fatal_error" in table
    assert (nothing, "Training" in log, "Training" in quiet) == ("", True, False)
    assert len(list(tmp_path.glob("checkpoints/6/weights/ocdbt.process_*"))) == 2
    assert len(list(tmp_path.glob("tensorboard/*"))) == 1
    check(Run(tmp_path), finished)
