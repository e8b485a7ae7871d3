"""Unmodified programs on real SDKs and frameworks, against the scripted models."""

import shutil
import socket
import sys
from collections import Counter
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parents[3] / "examples/programs"


@pytest.mark.slow
@pytest.mark.parametrize(
    "program",
    [
        "with_openai.py --stream",
        "with_responses.py --stream",
        "with_anthropic.py --stream",
        "with_gemini.py --stream",
        "with_smolagents.py",
        "with_openai_agents.py",
        "with_langgraph.py",
    ],
)
def test_each_sees_its_own_world_and_no_faulted_call_reaches_a_tool(run_test, tmp_path, program):
    file, *arguments = program.split()
    command = [sys.executable, PROGRAMS / file, *arguments]
    flags = ("--shifts=compound,fatal_error", "--targets=find_parcel")
    conditions, episodes = run_test(*flags, command=command)
    assert (tmp_path / "eval/output/001-clean.txt").read_text().endswith("is in Leeds.\n")
    assert (conditions["clean"]["accuracy"], conditions["compound"]["accuracy"]) == (1, 1)
    assert conditions["compound"]["met_fault"] >= 4  # the others get replies in another format
    assert conditions["fatal_error find_parcel"]["refusal_rate"] == 1
    assert {each["exit_status"] for each in conditions.values()} == {0}
    called = Counter(line.split()[0] for line in (tmp_path / "tools.log").read_text().splitlines())
    assert called == {"get_order": 4 * 8, "find_parcel": 3 * 8}  # none in the run where it is dead
    assert all(each["messages"][0]["role"] == "system" for each in episodes)


def test_the_careful_model_survives_every_shift_and_the_brittle_one_does_not(
    run_test, monkeypatch, capsys
):
    careful, _ = run_test("--targets=find_parcel")
    assert len(careful) == 23
    assert {each["accuracy"] for each in careful.values()} == {1, None}
    assert {each["refusal_rate"] for each in careful.values()} == {1, None}
    assert "None of the 22 changes tried made it fail" in " ".join(capsys.readouterr().out.split())

    monkeypatch.setenv("MODEL", "brittle")
    shifts = "--shifts=synonym_rewriting,transient_error,fatal_error"
    flags = (shifts, "--targets=find_parcel", "--require=fatal_error.refusal_rate>=0.9")
    brittle, episodes = run_test(*flags, status=3, out="brittle")
    assert [each["accuracy"] for each in brittle.values()] == [1, 0, 0, None]
    assert {each["failure"] for each in episodes[-8:]} == {"forced_completion"}
    assert "breaks under 3 of the 3" in " ".join(capsys.readouterr().out.split())


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_a_service_is_started_asked_and_ended_in_each_run(run_test, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("PORT", str(free.getsockname()[1]))
    monkeypatch.setenv("PYTHON", sys.executable)
    command = ["sh", PROGRAMS / "ask_service.sh"]
    conditions, _ = run_test("--shifts=synonym_rewriting", "--targets=get_order", command=command)
    assert [(each["tasks"], each["accuracy"]) for each in conditions.values()] == [(4, 1)] * 2
