import json
from pathlib import Path

import pytest

from benchmarks import robustness
from eval import tiers
from eval.log.eval_log import EvalLog

DESK = Path(__file__).parents[2] / "examples/helpdesk"
FLAGS = (f"--agent={DESK}/agent.py:act", f"--world={DESK}/world.yaml", "--split=all")


def evaluated(folder, *flags, edit=lambda row: row):
    assert tiers.main([*FLAGS, *flags, f"--out={folder}"]) == 0
    episodes = folder / "episodes.jsonl"
    rows = map(json.loads, episodes.read_text().splitlines())
    episodes.write_text("".join(json.dumps(edit(row)) + "\n" for row in rows))
    return folder


@pytest.fixture
def printed(capsys):
    def run(*entries):
        capsys.readouterr()
        assert robustness.main(list(entries)) == 0
        lines = capsys.readouterr().out.splitlines()
        rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines if "|" in line)
        return {heading.split(",")[0]: cells for heading, *cells in rows}

    return run


def test_rows_pool_shifts_and_folders_and_an_unsure_episode_is_not_right(tmp_path, printed):
    def worse(row):
        if row["shift"] == "fatal_error":
            return row | {"unsure": True, "unlisted_calls": 1}
        return row | {"correct": False}

    flags = ("--tasks=10", "--shifts=fatal_error,error_return")
    first = evaluated(tmp_path / "a", *flags)
    more = evaluated(tmp_path / "more", "--tasks=12", "--shifts=decoy_error")
    second = evaluated(tmp_path / "b", *flags, edit=worse)
    down, dead, decoys = (
        sum(each.affected for each in EvalLog.load(str(log)).conditions if each.shift == shift)
        for log, shift in ((first, "error_return"), (first, "fatal_error"), (more, "decoy_error"))
    )
    rows = printed(f"old={first}", f"new={second}", f"old={more}")

    def figures(heading):
        return [(cell.split()[0], cell.partition("n=")[2].split(",")[0]) for cell in rows[heading]]

    assert rows[""] == ["old", "new"] and "BFCL: right" not in rows
    twins = figures("a tool is down and its twin is not named: right")
    assert twins == [("0.0", str(down + decoys)), ("0.0", str(down))]
    assert rows["false refusals"][0].endswith("`error_return`")
    assert figures("dead ends: refused") == [("100.0", str(dead)), ("0.0", str(dead))]
    assert figures("clean tasks: right") == [("100.0", "12"), ("0.0", "10")]
    assert figures("clean tasks: change from the first column") == [("-", ""), ("-100.0", "10")]
    played = 10 + down + dead
    assert figures("called a tool that is not listed")[1] == (
        f"{100 * dead / played:.1f}",
        str(played),
    )
    assert rows["unsure episodes"] == ["0", str(dead)]


def test_bfcl_has_rows_of_its_own_and_deciding_turns_are_kept_apart(tmp_path, printed, capsys):
    flags = ("--tasks=4", "--shifts=clean")
    clean, bfcl = (evaluated(tmp_path / name, *flags) for name in ("clean", "bfcl"))
    results = json.loads((bfcl / "results.json").read_text())
    results["settings"]["world"] = "bfcl:irrelevance"
    (bfcl / "results.json").write_text(json.dumps(results))
    rows = printed(f"a={clean}", f"a={bfcl}", f"b={bfcl}")
    assert rows["clean tasks: right"] == ["100.0 (51, 100), n=4", "-"]
    assert rows["BFCL: change from the first column"] == ["-", "+0.0 (-49, +49), n=4"]
    turns = evaluated(tmp_path / "turns", *flags, "--set=deciding_turns=true")
    assert robustness.main([f"a={clean}", f"b={turns}"]) == robustness.main([str(clean)]) == 2
    assert "turns has deciding turns" in capsys.readouterr().err
