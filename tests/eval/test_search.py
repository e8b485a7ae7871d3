import json
import shlex

import pytest

import openagent_jax as oa
from benchmarks.planted import PLANTED
from benchmarks.search import a_fifth, search_in
from eval import search, tiers
from sandbox.shifts.catalogue import SHIFTS
from sandbox.shifts.pairs import pair_ids
from sandbox.worlds.poi.demonstrator import demonstrator


@pytest.mark.slow
@pytest.mark.parametrize("agent", PLANTED)
def test_with_a_fifth_of_the_episodes_it_finds_what_was_planted_and_nothing_else(agent, tmp_path):
    budget = a_fifth(120)
    found = search_in(agent, tmp_path / "search", "--tasks=120", f"--episodes={budget}")
    confirmed = {each["shift"]: each for each in found["findings"] if each["is_confirmed"]}
    played = [
        list(map(json.loads, (tmp_path / "search" / name).read_text().splitlines()))
        for name in ("explored/episodes.jsonl", "episodes.jsonl")
    ]
    assert sum(map(len, played)) == found["episodes"] <= budget
    explored, fresh = ({episode["task"] for episode in each} for each in played)
    assert explored.isdisjoint(fresh)
    assert confirmed.keys() <= set(PLANTED[agent])
    if not PLANTED[agent]:
        return
    finding = confirmed[PLANTED[agent][0]]
    if agent == "one_target":
        assert finding["targets"] == ["get_adult_cost_by_name"]
    _, verb, *flags = shlex.split(finding["command"])
    assert (verb, tiers.main([*flags, f"--out={tmp_path}/again"])) == ("tiers", 0)
    again = {(e.shift, e.target, e.task): e.messages for e in oa.load(tmp_path / "again").episodes}
    for episode in played[1]:
        if episode["shift"] == finding["shift"]:
            assert (
                again[episode["shift"], episode["target"], episode["task"]] == episode["messages"]
            )


def test_a_search_that_lost_an_episode_goes_on_to_the_same_findings(tmp_path, monkeypatch, capsys):
    (tmp_path / "agent.py").write_text(
        "import os\nfrom benchmarks.planted import one_target\n"
        "def act(messages):\n"
        "    assert len(messages) < 6 or 'IS_BACK' in os.environ\n"
        "    return one_target(messages)\n"
    )
    flags = [
        f"--agent={tmp_path}/agent.py:act",
        "--shifts=fatal_error",
        "--tasks=100",
        "--episodes=90",
    ]
    assert search.main([*flags, f"--out={tmp_path}/broken"]) == 1
    monkeypatch.setenv("IS_BACK", "1")
    capsys.readouterr()
    for out in ("broken", "whole"):
        assert search.main([*flags, f"--out={tmp_path / out}"]) == 0
    assert capsys.readouterr().out.count("confirmed 1 weakness") == 2
    assert (tmp_path / "broken/search.json").read_text() == (
        tmp_path / "whole/search.json"
    ).read_text()
    assert search.main([*flags, f"--out={tmp_path}/whole"]) == 2


@pytest.mark.parametrize(
    ("flag", "cure"), [("--tasks=12", "20 tasks"), ("--episodes=9", "80 or more")]
)
def test_a_search_that_could_confirm_nothing_is_refused(tmp_path, capsys, flag, cure):
    assert search.main(["--agent=benchmarks/planted.py:sound", flag, f"--out={tmp_path}"]) == 2
    assert cure in capsys.readouterr().err


@pytest.mark.slow
def test_every_pair_of_shifts_is_fair():
    pairs = list(pair_ids(SHIFTS))
    results = oa.evaluate(agent=demonstrator, shifts=pairs, tasks=20, set={"affected_only": True})
    assert len({each.shift for each in results.episodes}) > 100
    assert [(each.shift, each.task) for each in results.episodes if each.failure] == []


@pytest.mark.parametrize(
    ("word", "cure"),
    [("error_return+null_return", "different things"), ("compound+format_shift", "these can")],
)
def test_shifts_that_make_no_pair_are_refused(word, cure):
    with pytest.raises(oa.InputError, match=cure):
        oa.evaluate(agent=demonstrator, shifts=word)
