"""`openagent harden` on a program, and then `openagent test` on that with the one line."""

import json
import shutil
import sys
from pathlib import Path

from eval import harden

ROOT = Path(__file__).parents[3]


def test_the_one_line_gives_what_was_measured(tmp_path, plain, run_test, monkeypatch, capsys):
    monkeypatch.setenv("MODEL", "brittle")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(tmp_path)
    flags = ["--shifts=transient_error", "--targets=find_parcel", "--set=judge.model=none"]
    monkeypatch.delenv("OPENAGENT_YES")
    assert harden.main([*flags, "--out=out", "--", *plain]) == 2
    assert not (tmp_path / "tools.log").exists()
    assert harden.main([*flags, "--yes", "--out=out", "--", *plain]) == 0
    found = json.loads((tmp_path / "out/harden.json").read_text())
    assert found["shifts"]["transient_error"]["counts"] == [0, 4]
    (line,) = (each.strip() for each in capsys.readouterr().out.splitlines() if "hardened(" in each)

    shutil.copy(ROOT / "examples/programs/shop.py", tmp_path)
    source = (ROOT / "examples/programs/with_openai.py").read_text()
    made = next(each for each in source.splitlines() if each.startswith("client = "))
    (tmp_path / "own.py").write_text(source.replace(made, f"{made}\nimport openagent_jax\n{line}"))
    conditions, episodes = run_test(*flags, "--yes", command=[sys.executable, "own.py"])
    assert conditions["transient_error find_parcel"]["accuracy"] == 1
    assert all(each["met_fault"] for each in episodes if each["shift"] != "clean")


def test_a_program_whose_requests_no_client_could_remedy_is_refused(tmp_path, plain, capsys):
    body = 'body={"previous_response_id": "r"}'
    assert harden.main([f"--out={tmp_path}/out", "--", *plain, body, "questions=2"]) == 2
    assert "hold their whole conversation" in capsys.readouterr().err
