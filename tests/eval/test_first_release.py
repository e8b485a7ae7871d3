"""The commands, flags and evaluations of commit 0d10328 still work.

That commit wrote all that is in `first_release`, but for the agent.
"""

import importlib
import json
import shutil
from pathlib import Path

import pytest

import openagent_jax as oa
from eval import compare, tiers
from launch.cli import VERBS

STORED = Path(__file__).parent / "first_release"
COMMANDS = json.loads((STORED / "flags.json").read_text())
POI = [f"--agent={STORED}/agent.py:act", "--tasks=7", "--shifts=fatal_error", "--targets=T2"]


@pytest.mark.parametrize("verb", COMMANDS)
def test_each_command_has_its_flags(verb, capsys):
    assert verb in VERBS
    assert importlib.import_module(COMMANDS[verb]["module"]).main(["--help"]) == 0
    listed = [line.split()[0] for line in capsys.readouterr().out.splitlines() if "  --" in line]
    for flag in COMMANDS[verb]["flags"].split():
        assert f"--{flag}" in listed or f"--no{flag}" in listed


@pytest.mark.parametrize("name", ["poi", "desk"])
def test_its_evaluations_open_whole(name, capsys):
    results = oa.load(STORED / name)
    stored = json.loads((STORED / name / "results.json").read_text())["conditions"]
    lines = (STORED / name / "episodes.jsonl").read_text().splitlines()
    assert [c.accuracy for c in results.conditions] == [c["accuracy"] for c in stored]
    assert [e.messages for e in results.episodes] == [json.loads(n)["messages"] for n in lines]
    assert stored[1]["shift"] in str(results)
    assert compare.main([str(STORED / name)] * 2) == 0
    assert stored[1]["shift"] in capsys.readouterr().out


def test_its_evaluation_is_a_baseline(tmp_path):
    assert tiers.main([*POI, f"--baseline={STORED}/poi", f"--out={tmp_path}"]) == 0


def test_its_unfinished_evaluation_resumes(tmp_path):
    out = shutil.copytree(STORED / "poi", tmp_path / "eval")
    (out / "results.json").unlink()
    lines = (out / "episodes.jsonl").read_text().splitlines(keepends=True)
    (out / "episodes.jsonl").write_text("".join(lines[:9]))
    assert tiers.main([*POI, f"--out={out}"]) == 0
    assert (out / "episodes.jsonl").read_text().startswith("".join(lines[:9]))
    stored = json.loads((STORED / "poi/results.json").read_text())["conditions"]
    for condition, before in zip(oa.load(out).conditions, stored, strict=True):
        before.pop("intervals")
        assert {key: getattr(condition, key) for key in before} == before
