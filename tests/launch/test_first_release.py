"""A run that commit 0d10328 started goes on, on the data that it began with.

That commit wrote `first_release_run` (less nano's tokenizer), and gave the losses and the hashes.
"""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from launch import presets, train
from models.io.source import NANO
from models.parallel.mesh import Shape
from openagent_jax.runs import Run, read_settings
from openagent_jax.settings import PaftSettings, TrainSettings
from sandbox.paft.practice import practice_case
from sandbox.worlds.registry import open_world
from train.data.pipeline import make_dataset
from train.planning.layout import Layout

HELPDESK = {"world": str(Path(__file__).parents[2] / "examples/helpdesk/world.yaml")}


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def test_its_run_resumes_with_the_losses_of_an_unbroken_one(tmp_path, logged):
    run = Run(shutil.copytree(Path(__file__).parent / "first_release_run", tmp_path / "run"))
    for name in ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja"):
        shutil.copy(NANO / name, run.model)
    flags = ["--config=paft", "--model=tiny", "--steps=5", "--noeval", f"--out={run}"]
    flags += ["--set=batch_size=4", "--set=group_size=2", "--set=optimizer.learning_rate=0.01"]
    assert train.main(flags) == 0
    assert logged(run, "tokens") == [308, 350, 217, 480, 410]
    losses = [7.407425, 7.414780, 7.254262, 7.298379, 7.286860]
    assert logged(run, "loss") == pytest.approx(losses, abs=1e-4)


@pytest.mark.parametrize(
    ("changes", "paft", "expected"),
    [
        ({}, {}, "f007fbf0d4847b17"),
        ({"paper": True, "group_size": 1}, {}, "0af341830c57dc4d"),
        ({}, {"operators": "efp,sbp,srp,tgp"}, "e47d4cabc570cf87"),
        ({**HELPDESK, "protocol": "tags"}, {}, "53f658b1d14e57ee"),
    ],
)
def test_its_batches_are_the_same(nano_chat, changes, paft, expected):
    settings = TrainSettings(steps=12, batch_size=8, paft={**paft, "version": 1}, **changes)
    layout = Layout(Shape(), "float32", 8, False)
    with open_world(settings, "train", 0, settings.paper) as world:
        shares = make_dataset(settings, world, nano_chat, 10**6, layout, [0])
        examples = [example for share in shares for example in share.rows[0]]
    assert digest([[e.prompt, e.ids, e.trained] for e in examples]) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [({}, "dd4069f2ea123aa5"), ({**HELPDESK, "protocol": "tags"}, "9eeda8c6cae651e1")],
)
def test_grpos_scenarios_are_the_same(changes, expected):
    paft = PaftSettings(alpha=0.6, version=1)
    with open_world(TrainSettings(**changes), "train", 0) as world:
        scenarios = [practice_case(world, number, paft)[0].scenario for number in range(200)]
    seen = [
        [s.question, s.system_prompt, [[f.tools, f.reply, f.times] for f in s.faults]]
        for s in scenarios
    ]
    assert digest(seen) == expected


def test_its_settings_file_gives_the_same_run_in_a_new_folder():
    file = Path(__file__).parent / "first_release_run/config.yaml"
    chosen = [(str(file), presets.config_layer(str(file)))]
    assert presets.training_settings(chosen, None) == read_settings(file)
