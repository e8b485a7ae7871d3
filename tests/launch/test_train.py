"""Training from the command line: the run folder, resuming, and the ways that a run stops."""

import errno
import json
import shutil
import signal
import threading

import orbax.checkpoint as ocp
import pytest

from eval import tiers
from launch import train
from openagent_jax.folders import claim
from openagent_jax.runs import Run
from sandbox import data
from train.update import Learner


def test_a_run_leaves_its_files_and_learns(finished, logged):
    assert logged(finished, "step") == [1, 2, 3, 4, 5, 6]
    _drill, first, *_, last = logged(finished, "loss")
    assert last < first - 0.2
    assert finished.steps() == [2, 4, 6]
    assert [path.parent.name for path in finished.checkpoints.glob("*/optimizer")] == ["6"]
    assert b"gradient_norm" in next((finished.path / "tensorboard").iterdir()).read_bytes()
    results = json.loads((finished.path / "eval" / "results.json").read_text())
    assert [c["seen_in_training"] for c in results["conditions"]] == [None, True, True, True]


def test_its_own_config_names_the_same_run_and_a_change_is_refused_by_name(finished, capsys):
    again = [f"--config={finished.config}", f"--out={finished}"]
    assert train.main(again) == 0
    assert "stored results" in capsys.readouterr().err
    assert train.main([*again, "--set=paft.alpha=0.1"]) == 2
    assert "paft.alpha was 0.3, is 0.1" in capsys.readouterr().err
    with claim(finished, "run.json"):
        assert train.main(again) == 2
    assert "another process" in capsys.readouterr().err


def test_tiers_takes_the_newest_run_or_an_older_checkpoint(finished, monkeypatch, tmp_path):
    monkeypatch.chdir(finished.path.parents[1])
    same = ["--tasks=3", "--shifts=fatal_error", "--set=sampler.max_turn_tokens=8"]
    same.append("--set=sampler.groups=1")
    assert tiers.main([*same, f"--out={tmp_path}/newest"]) == 0
    assert tiers.main([*same, f"--out={tmp_path}/old", f"--model={finished}/checkpoints/2"]) == 0
    own, newest, old = (
        (folder / "episodes.jsonl").read_text()
        for folder in (finished.path / "eval", tmp_path / "newest", tmp_path / "old")
    )
    assert own == newest != old


def test_a_checkpoint_that_is_cut_off_is_named(finished, tmp_path, capsys):
    run = Run(shutil.copytree(finished.path, tmp_path / "run"))
    for file in (run.path / "checkpoints/6/weights").rglob("d/*"):
        file.write_bytes(file.read_bytes()[:50])
    assert tiers.main([f"--model={run}", "--tasks=1", f"--out={tmp_path}/eval"]) == 2
    assert "checkpoints/6/weights cannot be read" in capsys.readouterr().err


def test_killed_while_saving_and_resumed_on_another_mesh_it_has_the_same_losses(
    finished, flags, start, logged, tmp_path
):
    run, command = Run(tmp_path), ["launch.train", *flags, "--noeval", f"--out={tmp_path}"]
    child = start(*command)
    child.until(lambda: any(tmp_path.glob("checkpoints/4*")))
    child.kill()
    child.end(-signal.SIGKILL)
    done = run.latest_step()
    assert done in (2, 4)
    mesh = ["--set=mesh.fsdp=2", "--set=mesh.tensor=2"]
    assert "fsdp 2, tensor 2" in start(*command, *mesh, JAX_NUM_CPU_DEVICES="4").end()[1]
    assert logged(run, "step") == logged(finished, "step")
    assert logged(run, "loss") == pytest.approx(logged(finished, "loss"), abs=1e-4)
    assert logged(run, "resumed_from") == [done if n == done else None for n in range(6)]


@pytest.fixture
def on_step(monkeypatch):
    """Calls a function once, during the step of that number."""

    def arrange(number, action):
        step, numbers = Learner.step, iter(range(1, 100))

        def counted(learner, batches):
            if next(numbers) == number:
                action()
            return step(learner, batches)

        monkeypatch.setattr(Learner, "step", counted)

    return arrange


def test_ctrl_c_saves_the_step_at_hand_and_the_run_goes_on_exactly(
    finished, flags, logged, on_step, tmp_path, capsys
):
    run, command = Run(tmp_path), [*flags, "--noeval", f"--out={tmp_path}"]
    on_step(3, lambda: signal.raise_signal(signal.SIGINT))
    assert train.main(command) == 1
    assert "saved at step 3" in capsys.readouterr().err
    assert run.steps() == [2, 3]
    assert train.main(command) == 0
    assert logged(run, "loss") == logged(finished, "loss")


def test_a_lora_run_that_is_terminated_goes_on_exactly_without_its_starting_model(
    flags, tiny_folder, logged, on_step, tmp_path
):
    base = shutil.copytree(tiny_folder, tmp_path / "base")
    command = [*flags, f"--model={base}", "--steps=3", "--set=lora.rank=4", "--noeval"]
    whole, broken = Run(tmp_path / "whole"), Run(tmp_path / "broken")
    assert train.main([*command, f"--out={whole}"]) == 0
    on_step(1, lambda: signal.raise_signal(signal.SIGTERM))
    assert train.main([*command, f"--out={broken}"]) == 1
    shutil.rmtree(base)
    assert train.main([*command, f"--out={broken}"]) == 0
    assert logged(broken, "loss") == logged(whole, "loss")


def test_steps_go_on_while_a_checkpoint_is_written(flags, on_step, tmp_path, monkeypatch):
    finalize, went_on, waits = ocp.CompositeCheckpointHandler.finalize, threading.Event(), []

    def slowly(handler, directory):
        waits.append(went_on.wait(120))
        finalize(handler, directory)

    monkeypatch.setattr(ocp.CompositeCheckpointHandler, "finalize", slowly)
    on_step(4, went_on.set)
    assert train.main([*flags, "--noeval", f"--out={tmp_path}"]) == 0
    assert waits == [True] * 3


def test_a_loss_that_is_not_finite_stops_the_run(flags, logged, tmp_path, capsys):
    wild = ["--set=optimizer.learning_rate=1e30", f"--out={tmp_path}"]
    assert train.main([*flags, *wild]) == 1
    assert "not finite at step 2" in capsys.readouterr().err
    assert (logged(Run(tmp_path), "step"), Run(tmp_path).latest_step()) == ([1], None)


def test_a_full_disk_stops_the_run_and_the_last_checkpoint_goes_on(
    finished, flags, logged, tmp_path, monkeypatch, capsys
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


def test_a_run_on_logs_is_evaluated_in_the_world_that_is_named(flags, helpdesk, tmp_path):
    log = tmp_path / "log.jsonl"
    assert data.main([f"--world={helpdesk}/world.yaml", "--alpha=0", f"--out={log}"]) == 0
    own = [f"--data={log}", "--world=poi", "--protocol=tags", "--steps=1"]
    assert train.main([*flags, *own, f"--out={tmp_path}/run"]) == 0
    results = json.loads((tmp_path / "run/eval/results.json").read_text())
    assert (results["settings"]["world"], results["measure"]) == ("poi", "accuracy")
