"""The evaluations in `stored`, which commit 5ae347d wrote, still open and resume."""

import json
import os
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import openagent_jax as oa
from benchmarks.mock_endpoint import completion
from eval import compare, report, search, test
from eval.request import Request

STORED = Path(__file__).with_name("stored")


@pytest.fixture(autouse=True)
def copied(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def lines(path):
    return list(map(json.loads, Path(path).read_text().splitlines()))


@pytest.mark.parametrize("name", ["program", "search", "log"])
def test_it_opens_whole_and_gets_new_pages(name):
    results = oa.load(name)
    stored = json.loads(Path(name, "results.json").read_text())["conditions"]
    assert [{key: getattr(c, key) for key in stored[0]} for c in results.conditions] == stored
    for episode, row in zip(results.episodes, lines(f"{name}/episodes.jsonl"), strict=True):
        omitted = row.get("omitted", {}).get("messages", 0)
        assert (episode.messages[omitted:], episode.correct) == (row["messages"], row["correct"])
    assert (report.main([name]), compare.main([name, name])) == (0, 0)


def test_a_search_is_not_overwritten(capsys):
    flags = ["--agent=model.py:act", "--tasks=20", "--out=search"]
    assert search.main(flags) == 2
    assert "holds" in capsys.readouterr().err
    assert lines("search/explored/episodes.jsonl") == lines(
        STORED / "search/explored/episodes.jsonl"
    )


def test_a_programs_unfinished_evaluation_resumes(serve):
    act = runpy.run_path("model.py")["act"]
    flag = serve(lambda request: completion(act(request["messages"], None)))
    record = json.loads(Path("program/evaluation.json").read_text())
    record["agent"]["upstreams"] = [flag.partition("=")[2]]
    Path("program/evaluation.json").write_text(json.dumps(record))
    Path("program/results.json").unlink()
    kept = lines("program/episodes.jsonl")[:4]
    Path("program/episodes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in kept))
    flags = [flag, "--shifts=transient_error,fatal_error", "--out=program"]
    assert test.main([*flags, "--", "python", "program.py"]) == 0
    assert all(row in lines("program/episodes.jsonl") for row in kept)
    assert oa.load("program").condition("fatal_error", "get_order").refusal_rate == 1


def test_a_models_evaluation_goes_on_with_the_turn_limit_that_it_began_with():
    def limit(out, **given):
        return Request([("--set", given)], model="nano", out=out).settings().sampler.max_turn_tokens

    assert (limit("log"), limit("new"), limit(None)) == (512, 1024, 1024)
    assert limit("log", sampler={"max_turn_tokens": 7}) == 7  # which the resume then refuses
