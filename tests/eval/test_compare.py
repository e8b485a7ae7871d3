import csv

import pytest

from eval import compare

AGENTS = "--agent=tests/eval/scripted_agents.py"
FLAGS = ("--shifts=tool_redirection,fatal_error", "--targets=T2", "--tasks=30")


@pytest.fixture
def two(tiers, tmp_path, monkeypatch):
    tiers(f"{AGENTS}:demonstrator", *FLAGS, out="=1+1")
    tiers(f"{AGENTS}:refuses_at_errors", *FLAGS, out="<b>_|%")
    monkeypatch.chdir(tmp_path)
    return ["=1+1", "<b>_|%"]


def test_a_comparison_in_every_form_keeps_names_as_text(two, tmp_path, capsys):
    capsys.readouterr()
    assert compare.main([*two, "--out=out"]) == 0
    printed = capsys.readouterr().out
    assert max(map(len, printed.splitlines())) <= 80
    assert [line.split()[0] for line in printed.splitlines() if "* (" in line] == [
        "tool_redirection"
    ] * 2
    rows = list(csv.DictReader((tmp_path / "out/compare.csv").read_text().splitlines()))
    assert [row["evaluation"] for row in rows[:2]] == ["'=1+1", "<b>_|%"]
    before, after = (
        row
        for row in rows
        if (row["condition"], row["metric"]) == ("tool_redirection T2", "accuracy")
    )
    assert float(after["change"]) == pytest.approx(float(after["value"]) - float(before["value"]))
    for suffix, text in {
        "html": "&lt;b&gt;",
        "md": r"\<b\>\_\|%",
        "tex": r"tool\_redirection",
    }.items():
        assert text in (tmp_path / f"out/compare.{suffix}").read_text()


def test_other_tasks_are_refused(tiers, tmp_path, capsys):
    for seed in "01":
        tiers(f"{AGENTS}:demonstrator", "--shifts=clean", "--tasks=2", f"--seed={seed}", out=seed)
    assert compare.main([f"{tmp_path}/0", f"{tmp_path}/1"]) == 2
    assert "different tasks: see seed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("agent", "flags", "status"),
    [
        ("demonstrator", [], 0),
        ("refuses_at_errors", [], 3),
        ("demonstrator", ["--tasks=29"], 2),
        ("demonstrator", ["--shifts=format_shift"], 2),
    ],
)
def test_a_baseline_fails_a_significant_drop(tiers, tmp_path, agent, flags, status):
    tiers(f"{AGENTS}:demonstrator", *FLAGS, out="base")
    tiers(f"{AGENTS}:{agent}", *FLAGS, *flags, f"--baseline={tmp_path}/base", status=status)


def test_a_baseline_catches_a_collapse_on_few_tasks_after_the_prompt_was_edited(
    tiers, helpdesk, tmp_path
):
    world, baseline = f"--world={helpdesk}/world.yaml", f"--baseline={tmp_path}/base"
    tiers(world, f"--agent={helpdesk}/agent.py:act", out="base")
    (helpdesk / "prompt.txt").write_text("Be brief.")
    (helpdesk / "lost.py").write_text("def act(messages, tools):\n    return 'No idea.'")
    tiers(world, f"--agent={helpdesk}/agent.py:act", baseline, out="same")
    tiers(world, f"--agent={helpdesk}/lost.py:act", baseline, status=3)


def test_a_baseline_too_small_to_ever_fail_is_refused(tiers, tmp_path, capsys):
    flags = (f"{AGENTS}:demonstrator", "--shifts=clean", "--tasks=6")
    tiers(*flags, out="base")
    tiers(*flags, f"--baseline={tmp_path}/base", status=2)
    assert "needs 7 or more" in capsys.readouterr().err
