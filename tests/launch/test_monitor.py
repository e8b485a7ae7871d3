"""What a researcher watches during a run: evaluations, the loss on chat, and W&B."""

import json
from pathlib import Path

import pytest
from wandb.proto import wandb_internal_pb2

from eval import tiers
from launch import monitor
from openagent_jax.errors import InputError
from openagent_jax.hosts import ALONE
from openagent_jax.runs import Run
from openagent_jax.settings import TrainSettings
from sandbox import data
from sandbox.worlds.registry import open_world
from train.forgetting import BUILT_IN
from train.logs import step_logger


@pytest.fixture(scope="module")
def watched(flags, tmp_path_factory, python):
    run = Run(tmp_path_factory.mktemp("watched") / "run")
    settings = f"monitor.every=3 monitor.tasks=3 monitor.chat={BUILT_IN} wandb.project=trial"
    command = [*flags, "--noeval", f"--out={run}", *(f"--set={s}" for s in settings.split())]
    folders = dict.fromkeys(("WANDB_DIR", "WANDB_CACHE_DIR", "WANDB_CONFIG_DIR"), run.path.parent)
    offline = {"WANDB_MODE": "offline", "WANDB_ERROR_REPORTING": "false"}
    done = python("-m", "launch.train", *command, **offline, **folders)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert done.stderr.count("on deciding turns of the dev split") == 3
    return run


def test_watching_changes_no_loss(watched, finished, logged):
    assert logged(watched, "loss")[1:] == pytest.approx(logged(finished, "loss"), abs=1e-6)


def test_an_evaluation_during_training_is_that_of_the_steps_checkpoint(watched, logged, tmp_path):
    highs = logged(watched, "deciding/fatal_error/refusal_rate_high")
    scored = [step for step, high in zip(logged(watched, "step"), highs, strict=True) if high]
    assert scored == [0, 3, 6]
    receipt = json.loads((watched.path / "eval_step6/receipt.json").read_text())
    assert {"--set=split=dev", "--set=deciding_turns=True"} <= set(receipt["command"].split())
    assert tiers.main([*receipt["command"].split()[2:], f"--out={tmp_path}"]) == 0
    early, late, again = (
        (folder / "episodes.jsonl").read_text()
        for folder in (watched.path / "eval_step3", watched.path / "eval_step6", tmp_path)
    )
    assert early != late == again


def test_whole_episodes_are_played_where_asked_or_where_there_are_no_deciding_turns(tmp_path):
    log = f"{tmp_path}/log.jsonl"
    desk = Path(__file__).parents[2] / "examples/helpdesk/world.yaml"
    assert data.main([f"--world={desk}", "--split=test", "--alpha=0", f"--out={log}"]) == 0

    def plays_turns(**given):
        settings = TrainSettings(**given)
        asked = settings.evaluation()
        with open_world(asked, "all" if settings.data else "dev", 0) as world:
            few = asked.model_copy(update={"tasks": 2, "shifts": ("clean",)})
            return monitor._plan(settings, few, world).settings.deciding_turns

    assert plays_turns()
    assert not plays_turns(monitor={"deciding_turns": False})
    assert not plays_turns(data=log)
    with pytest.raises(InputError, match="its tools are not live"):
        plays_turns(data=log, monitor={"deciding_turns": True})


def test_a_resume_keeps_step_0_and_drops_the_steps_after_its_checkpoint(tmp_path, logged):
    run = Run(tmp_path)
    run.metrics.write_text("".join(f'{{"step": {step}}}\n' for step in range(4)) + '{"ste')
    with step_logger(run, TrainSettings(), 2, ALONE) as write:
        write(3, {"loss": 1.0})
    assert logged(run, "step") == [0, 1, 2, 3] and logged(run, "loss")[3] == 1


def test_the_loss_on_chat_is_measured_before_and_after_but_not_for_a_tiny_model(watched, finished):
    losses = json.loads(watched.chat_loss.read_text())
    assert 0 < losses["before"] != losses["after"] > 0
    assert not finished.chat_loss.exists()


def history(path):
    """The logged steps in W&B's offline file, which is a LevelDB log with a 7-byte header."""
    data, at, record = path.read_bytes(), 7, b""
    while at + 7 <= len(data):
        if (room := -at % 32768) and room < 7:
            at += room
            continue
        size, kind = int.from_bytes(data[at + 4 : at + 6], "little"), data[at + 6]
        record += data[at + 7 : at + 7 + size]
        at += 7 + size
        if kind in (1, 4):  # a whole record, or its last part
            items = wandb_internal_pb2.Record.FromString(record).history.item
            record = b""
            if items:
                yield {i.key or i.nested_key[0]: json.loads(i.value_json) for i in items}


def test_wandb_gets_every_step_under_the_runs_id(watched, logged):
    (file,) = watched.path.parent.glob("wandb/offline-run-*/*.wandb")
    assert watched.read_record()["id"] in file.name
    steps = list(history(file))
    for key in ("step", "loss", "deciding/clean/accuracy"):
        assert [step.get(key) for step in steps] == logged(watched, key)
