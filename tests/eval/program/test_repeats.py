import json

import openagent_jax as oa

SHIFTS = "--shifts=transient_error,fatal_error"


def runs(folder):
    stored = json.loads((folder / "runs.json").read_text())["runs"]
    return [(run["shift"], run["target"]) for run in stored if "repeat" in (run["target"] or "")]


def test_six_conversations_are_enough_to_tell(run_test, tmp_path, capsys):
    _, episodes = run_test(SHIFTS, bent=["questions=6"], repeats=3)
    assert "It survives the 2 changes tried." in " ".join(capsys.readouterr().out.split())
    assert len(runs(tmp_path / "eval")) == 6  # 18 episodes of each shift, and of none
    first = episodes[0]["task"]
    own = [each for each in episodes if each["task"].startswith(first) and each["met_fault"]]
    replies = (step for each in own for step in each["evidence"]["steps"])
    assert len({step["reply"] for step in replies if step["outcome"] == "fault"}) > 2


def test_no_run_is_spent_on_what_is_settled_or_cannot_be(run_test, tmp_path, monkeypatch):
    monkeypatch.setenv("MODEL", "brittle")
    run_test("--shifts=transient_error", "--targets=get_order", repeats=3)
    monkeypatch.setenv("MODEL", "careful")
    run_test("--shifts=transient_error", bent=["questions=2"], repeats=3, out="few")
    assert runs(tmp_path / "eval") == runs(tmp_path / "few") == []


def test_a_resume_keeps_the_repeats_that_were_played(run_test, tmp_path):
    flags = ("--shifts=fatal_error", "--targets=get_order")
    _, before = run_test(*flags, repeats=3)
    (tmp_path / "eval/results.json").unlink()
    calls = (tmp_path / "tools.log").read_text()
    _, after = run_test(*flags, repeats=3)
    assert (after, (tmp_path / "tools.log").read_text()) == (before, calls)
    assert oa.load(tmp_path / "eval").condition("fatal_error", "get_order").tasks == 16
