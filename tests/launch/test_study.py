import json
from importlib import import_module

import pytest

from launch import study
from launch.study_rows import make_rows
from models.io.source import locate
from tests.eval import scripted_agents


def test_the_rows_are_the_papers_with_ours():
    rows = {
        row.name: row for row in make_rows(["all"], locate("Qwen/Qwen2.5-7B-Instruct"), False, [])
    }
    assert (len(rows), rows["paft"].steps, rows["grpo"].steps) == (10, (200, 400, 600, 800), (280,))
    assert (rows["alpha0.2"].settings.paft.alpha, rows["sbp"].settings.paft.operators) == (
        0.2,
        ("sbp",),
    )


@pytest.mark.parametrize("text", ["model: other/model", "paper: true", "grpo.reward: nope.py:f"])
def test_a_mistake_in_a_row_is_reported_before_any_work(text, tmp_path):
    (tmp_path / "mine.yaml").write_text(text)
    assert study.main([f"--rows=sft,{tmp_path}/mine.yaml", f"--out={tmp_path}/out"]) == 2
    assert not (tmp_path / "out").exists()


def test_a_study_with_a_row_of_ones_own_resumes_and_refuses_changes(
    flags, tmp_path, capsys, monkeypatch
):
    (tmp_path / "mine.yaml").write_text("steps: 2")
    settings = [flag for flag in flags if flag.startswith(("--model", "--set"))]
    command = [*settings, f"--rows={tmp_path}/mine.yaml", f"--out={tmp_path}/out"]
    assert study.main([*command, "--seeds=0,1", "--dry_run"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:3] == ["mine", "2", "2"]
    evaluated = []

    def in_process(name, first, *flags):
        if name == "eval.tiers":  # a random model scores 0 throughout, so a script stands in
            evaluated.append(first)
            first = f"--agent={scripted_agents.__file__}:refuses_at_errors"
            flags = [flag for flag in flags if not flag.startswith("--set=sampler")]
        assert import_module(name).main([first, *flags]) == 0

    monkeypatch.setattr(study, "_command", in_process)
    assert study.main(command) == 0
    table = capsys.readouterr().out
    (line,) = json.loads((tmp_path / "out/table.json").read_text())["lines"]
    assert (line["row"], line["step"], line["clean"], line["RR"]) == ("mine", 2, [1], [1])
    assert evaluated == [f"--model={tmp_path}/out/mine/seed0/checkpoints/2"]
    monkeypatch.setattr(study, "_command", None)  # nothing is left to run
    assert study.main(command) == 0 and table.endswith(capsys.readouterr().out)
    assert study.main([*command, "--set=paft.alpha=0.5"]) == 2
