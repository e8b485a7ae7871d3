"""Training from the command line: the run folder, resuming, and the ways that a run stops."""

import errno
import json
import subprocess
import sys
import time

import orbax.checkpoint as ocp
import pytest

from eval import tiers
from launch import train
from openagent_jax.runs import Run, claim

STEPS = 6


@pytest.fixture(scope="module")
def flags(tiny_folder):
    return [
        *(f"--model={tiny_folder}", f"--steps={STEPS}", "--set=checkpoint.every=2"),
        *("--set=batch_size=4", "--set=group_size=1", "--set=optimizer.learning_rate=0.01"),
        *("--set=eval.tasks=3", "--set=eval.shifts=fatal_error"),
        "--set=eval.sampler.max_turn_tokens=8",
    ]


@pytest.fixture(scope="module")
def finished(flags, tmp_path_factory):
    out = tmp_path_factory.mktemp("home") / "runs" / "first"
    assert train.main([*flags, f"--out={out}"]) == 0
    return Run(out)


def logged(run, key):
    return [json.loads(line).get(key) for line in run.metrics.read_text().splitlines()]


def test_a_run_leaves_its_files_and_learns(finished):
    assert logged(finished, "step") == [1, 2, 3, 4, 5, 6]
    assert logged(finished, "loss")[-1] < logged(finished, "loss")[0] - 0.2
    assert sorted(entry.name for entry in finished.checkpoints.iterdir()) == ["2", "4", "6"]
    assert b"gradient_norm" in next((finished.path / "tensorboard").iterdir()).read_bytes()
    results = json.loads((finished.evaluation / "results.json").read_text())
    assert [c["seen_in_training"] for c in results["conditions"]] == [None, True, True, True]


def test_its_own_config_names_the_same_run_and_a_change_is_refused_by_name(finished, capsys):
    again = [f"--config={finished.config}", f"--out={finished.path}"]
    assert train.main(again) == 0
    assert "stored results" in capsys.readouterr().err
    assert train.main([*again, "--set=paft.alpha=0.1"]) == 2
    assert "paft.alpha was 0.3, is 0.1" in capsys.readouterr().err
    with claim(finished.path, "config.yaml"):
        assert train.main(again) == 2
    assert "another process" in capsys.readouterr().err


def test_tiers_takes_the_newest_run_and_repeats_its_evaluation(finished, monkeypatch, tmp_path):
    monkeypatch.chdir(finished.path.parents[1])
    same = ["--tasks=3", "--shifts=fatal_error", "--set=sampler.max_turn_tokens=8"]
    assert tiers.main([*same, f"--out={tmp_path}"]) == 0
    first, second = (folder / "episodes.jsonl" for folder in (finished.evaluation, tmp_path))
    assert first.read_text() == second.read_text()


def test_killed_while_saving_and_resumed_on_four_devices_it_has_the_same_losses(
    finished, flags, python, tmp_path
):
    run = Run(tmp_path)
    command = ["-m", "launch.train", *flags, "--noeval", f"--out={tmp_path}"]
    with subprocess.Popen([sys.executable, *command]) as child:
        while child.poll() is None and not any(run.checkpoints.glob("4*")):
            time.sleep(0.002)
        child.kill()
    done = run.latest_step()
    assert done in (2, 4)
    resumed = python(*command, JAX_NUM_CPU_DEVICES="4")
    assert resumed.returncode == 0, resumed.stderr
    assert "on 4 x" in resumed.stderr
    assert logged(run, "step") == logged(finished, "step")
    assert logged(run, "loss") == pytest.approx(logged(finished, "loss"), abs=1e-4)
    assert logged(run, "resumed_from") == [done if n == done else None for n in range(STEPS)]


def test_a_loss_that_is_not_finite_stops_the_run(flags, tmp_path, capsys):
    wild = ["--set=optimizer.learning_rate=1e30", f"--out={tmp_path}"]
    assert train.main([*flags, *wild]) == 1
    assert "not finite at step 2" in capsys.readouterr().err
    assert (logged(Run(tmp_path), "step"), Run(tmp_path).latest_step()) == ([1], None)


def test_a_full_disk_stops_the_run_and_the_last_checkpoint_goes_on(
    finished, flags, tmp_path, monkeypatch, capsys
):
    finalize, run = ocp.CompositeCheckpointHandler.finalize, Run(tmp_path)

    def fill_up(handler, directory):
        if run.latest_step():
            raise OSError(errno.ENOSPC, "No space left on device")
        finalize(handler, directory)

    command = [*flags, "--noeval", f"--out={tmp_path}"]
    with monkeypatch.context() as patch:
        patch.setattr(ocp.CompositeCheckpointHandler, "finalize", fill_up)
        assert train.main(command) == 1
    assert "No space left" in capsys.readouterr().err
    assert run.latest_step() == 2
    assert train.main(command) == 0
    assert logged(run, "loss") == logged(finished, "loss")


def test_a_limit_that_no_conversation_fits_is_refused(flags, tmp_path, capsys):
    assert train.main([*flags, "--set=max_length=100", f"--out={tmp_path}"]) == 2
    assert "raise max_length" in capsys.readouterr().err
