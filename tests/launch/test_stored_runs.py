"""Unfinished runs of earlier releases open, export and resume.

Each folder of `stored_runs` was written by the commit that it is named after. Left out are nano's
tokenizer, and the folders in the starting model's path.
"""

import shutil
from pathlib import Path

import pytest
import yaml

from launch import export, presets, train
from models.io.source import NANO
from openagent_jax.runs import Run, read_settings

STORED = Path(__file__).parent / "stored_runs"
RELEASES = pytest.mark.parametrize("release", ["0d10328", "5ae347d"])


@pytest.fixture
def run(release, tmp_path):
    copy = Run(shutil.copytree(STORED / release, tmp_path / "run"))
    for name in ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja"):
        shutil.copy(NANO / name, copy.model)
    return copy


@RELEASES
def test_it_exports_and_then_resumes_on_its_own_settings(run, logged, capsys):
    done, losses = run.latest_step(), logged(run, "loss")
    assert export.main([str(run)]) == 0
    assert (run.path / "export/model.safetensors").is_file()
    assert train.main(["--noeval", f"--out={run}"]) == 0
    assert "An earlier release began" in capsys.readouterr().err
    assert run.latest_step() == run.settings().steps > done
    assert logged(run, "loss")[:done] == losses[:done]
    assert logged(run, "resumed_from")[done] == done


@RELEASES
def test_other_settings_are_refused(run, capsys):
    assert train.main(["--noeval", f"--out={run}", "--set=paft.alpha=0.7"]) == 2
    assert "holds another run (paft.alpha was" in capsys.readouterr().err


@RELEASES
def test_its_settings_file_gives_the_same_run_in_a_new_folder(release):
    file = STORED / release / "config.yaml"
    chosen = [(str(file), presets.config_layer(str(file)))]
    assert presets.training_settings(chosen, None) == read_settings(file)


def test_the_migration_keeps_what_was_in_effect_and_drops_what_is_gone():
    first, second = (
        read_settings(STORED / name / "config.yaml") for name in ("0d10328", "5ae347d")
    )
    assert (first.paft.vocabulary, first.paft.decoys, first.logs.join_requests) == (
        "garbled",
        0,
        False,
    )
    assert (second.paft.vocabulary, second.paft.decoys, second.logs.join_requests) == (
        "natural",
        3,
        True,
    )
    assert second.paft.operators == ("efp", "sbp")


@pytest.mark.parametrize("release", ["5ae347d"])
def test_a_run_of_format_2_keeps_its_recipe(run):
    first = run.settings()
    run.config.write_text(yaml.safe_dump({**first.model_dump(mode="json"), "format": 2}))
    assert run.is_of_earlier_release()
    assert run.settings() == first
