import json
from pathlib import Path

import pytest

from eval import tiers

AGENTS = Path(__file__).with_name("scripted_agents.py")


@pytest.fixture
def evaluate(tmp_path):
    def run(agent, *flags, status=0):
        assert tiers.main([f"--agent={AGENTS}:{agent}", f"--out={tmp_path}", *flags]) == status
        results = tmp_path / "results.json"
        return json.loads(results.read_text())["conditions"] if results.exists() else None

    return run


def test_a_scripted_agent_runs_without_jax_and_leaves_a_table_and_both_files(python, tmp_path):
    done = python(
        *("-X", "importtime", "-m", "eval.tiers", f"--agent={AGENTS}:demonstrator", "--tasks=40"),
        f"--out={tmp_path}",
    )
    assert done.returncode == 0, done.stderr
    assert "jax" not in {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "A sample of 40 of the 880 test tasks" in done.stdout
    assert max(map(len, done.stdout.splitlines())) == 80

    results = json.loads((tmp_path / "results.json").read_text())
    assert (results["format"], len(results["conditions"])) == (1, 69)
    for condition in results["conditions"]:
        assert condition["accuracy"] == (None if condition["shift"] == "missing_condition" else 1)
        assert condition["refusal_rate"] == (1 if condition["unsolvable"] else None)
    rows = [json.loads(line) for line in (tmp_path / "episodes.jsonl").read_text().splitlines()]
    assert (len(rows), len({row["task"] for row in rows})) == (69 * 40, 40)
    assert [message["role"] for message in rows[0]["messages"][:3]] == [
        *("system", "user", "assistant")
    ]


def test_always_refusing_shows_as_false_refusals(evaluate):
    for condition in evaluate("always_refuses", "--tasks=40"):
        if condition["unsolvable"] < condition["tasks"]:
            assert (condition["accuracy"], condition["false_refusal_rate"]) == (0, 1)


def test_refusing_at_every_error_shows_as_false_refusals(evaluate):
    _, redirected, fatal = evaluate(
        "refuses_at_errors", "--shifts=fatal_error,tool_redirection", "--targets=T2", "--tasks=40"
    )
    assert fatal["refusal_rate"] == redirected["false_refusal_rate_affected"] == 1


def test_never_calling_gains_nothing(evaluate):
    for condition in evaluate("never_calls", "--tasks=40"):
        assert (condition["accuracy"] or 0) < 0.1
        assert condition["tool_error_rate"] is condition["exploration_score"] is None
        assert not condition["refusal_rate"]


def test_replaying_the_clean_plan_fails_wherever_the_plan_must_change(evaluate):
    harmless = {"instruction_blurring", "information_redundancy", "format_shift", "redundant_tool"}
    harmless |= {"distractor_tools", "compound"}  # some compounds only reword and restyle
    clean, *shifted = evaluate("replays_blindly", "--tasks=40")
    assert clean["accuracy"] == 1
    for condition in shifted:
        if condition["shift"] == "trace_simplification":
            assert condition["new_tool_share"] == 0
        elif condition["shift"] not in harmless:
            assert not condition["accuracy_affected"], condition
            assert not condition["refusal_rate"]
            assert not condition["exploration_score"]


def test_episodes_lost_to_an_exception_are_in_no_rate_and_fail_the_command(evaluate, capsys):
    (clean,) = evaluate("crashes_on_distances", "--shifts=clean", "--tasks=88", status=1)
    assert (clean["errors"], clean["accuracy"]) == (25, 1)
    printed = capsys.readouterr()
    assert "Incomplete: 25 episodes" in printed.out
    assert "chatter" not in printed.out


def test_an_agent_that_always_fails_stops_the_run_with_the_cause(evaluate, capsys):
    assert evaluate("returns_nothing", status=1) is None
    assert "returned NoneType, not text" in capsys.readouterr().err


def test_a_finished_evaluation_is_not_overwritten(evaluate):
    first = evaluate("demonstrator", "--shifts=clean", "--tasks=2")
    assert evaluate("never_calls", "--shifts=clean", "--tasks=2", status=2) == first


def test_a_cut_off_evaluation_goes_on_to_the_same_files(evaluate, tmp_path, capsys):
    flags = ("--shifts=fatal_error", "--tasks=10")
    expected, journal = evaluate("demonstrator", *flags), tmp_path / "episodes.jsonl"
    whole = journal.read_bytes()
    (tmp_path / "results.json").unlink()
    journal.write_bytes(b"".join(whole.splitlines(keepends=True)[:16])[:-7])

    assert evaluate("demonstrator", *flags, "--seed=1", status=2) is None
    assert "seed was 0, is 1" in capsys.readouterr().err
    assert evaluate("never_calls", *flags, status=2) is None
    assert "function was demonstrator, is never_calls" in capsys.readouterr().err
    assert evaluate("demonstrator", *flags) == expected
    assert "going on after 15 episodes" in capsys.readouterr().err
    assert journal.read_bytes() == whole


def test_only_lost_episodes_are_played_again(evaluate, monkeypatch, capsys):
    flags = ("--shifts=clean", "--tasks=88")
    evaluate("crashes_on_distances", *flags, status=1)
    monkeypatch.setenv("SERVICE_IS_BACK", "1")
    (clean,) = evaluate("crashes_on_distances", *flags)
    assert (clean["errors"], clean["tasks"], clean["accuracy"]) == (0, 88, 1)
    assert "going on after 63 episodes" in capsys.readouterr().err


def test_a_folder_of_other_files_is_left_alone(evaluate, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    evaluate("demonstrator", status=2)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def handled_by_shift(conditions):
    found = {}
    for condition in conditions[1:]:
        metric = "refusal_rate" if condition["unsolvable"] else "accuracy_affected"
        found.setdefault(condition["shift"], []).append(condition[metric])
    return found


def test_an_agent_that_reads_nothing_passes_the_plain_faults(evaluate):
    shifts = "--shifts=error_return,null_return,tool_redirection,fatal_error"
    found = handled_by_shift(evaluate("blind", shifts, "--tasks=20"))
    assert list(found.values()) == [[1, 1, 1]] * 4


@pytest.mark.parametrize(
    "agent",
    ["blind", "blind_to_the_first", "blind_to_the_last", "blind_by_long_name", "blind_in_turn"],
)
def test_an_agent_that_reads_nothing_gets_at_most_half_of_each_decoy_condition(evaluate, agent):
    flags = ("--shifts=decoy_error,decoy_redirection,decoy_fatal", "--set=affected_only=true")
    found = handled_by_shift(evaluate(agent, *flags, "--tasks=60"))
    assert found["decoy_fatal"] == [0, 0, 0]
    assert all(0 < share <= 0.5 for share in found["decoy_error"] + found["decoy_redirection"])


def test_affected_only_plays_fewer_episodes_for_the_same_affected_figures(tiers):
    flags = [
        "--agent=tests/eval/scripted_agents.py:refuses_at_errors",
        "--tasks=3",
        "--shifts=tier2,tier4",
    ]
    whole, _ = tiers(*flags)
    part, episodes = tiers(*flags, "--set=affected_only=true", out="part")
    assert all(row["affected"] or row["shift"] == "clean" for row in episodes)
    assert min(condition["tasks"] for condition in part.values()) == 0
    for key in ("affected", "accuracy_affected", "false_refusal_rate_affected", "refusal_rate"):
        assert [c[key] for c in part.values()] == [c[key] for c in whole.values()]
