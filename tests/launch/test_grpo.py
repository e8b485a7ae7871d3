"""Whole GRPO runs. A tiny random model earns no real reward, so one is made up for its text."""

import json

import pytest

from launch import train
from openagent_jax.runs import Run

REWARD = """
import os

def reward(rollout):
    if rollout["task"] == os.environ.get("FAILING_TASK"):
        return float("nan")
    return {"length": len(rollout["messages"][2]["content"]) / 10, **rollout["parts"]}
"""


@pytest.fixture(scope="module")
def command(tiny_folder, tmp_path_factory):
    file = tmp_path_factory.mktemp("reward") / "mine.py"
    file.write_text(REWARD)
    settings = (
        f"grpo.reward={file}:reward batch_size=4 grpo.rollouts=4 grpo.kl=0.1 grpo.sample_every=1 "
        "grpo.sampler.max_turn_tokens=8 grpo.sampler.groups=1 grpo.sampler.group_size=4 "
        "optimizer.learning_rate=0.003 checkpoint.every=2 eval.tasks=3 eval.shifts=clean "
        "eval.sampler.max_turn_tokens=8 eval.sampler.groups=1 eval.sampler.group_size=4"
    )
    flags = ["--config=grpo", f"--model={tiny_folder}", "--steps=4"]
    return [*flags, *(f"--set={each}" for each in settings.split())]


@pytest.fixture(scope="module")
def whole(command, tmp_path_factory):
    run = Run(tmp_path_factory.mktemp("grpo"))
    assert train.main([*command, f"--out={run}"]) == 0
    return run


def sample(run, step):
    return list(map(json.loads, (run.rollouts / f"{step}.jsonl").read_text().splitlines()))


def test_a_run_logs_its_parts_and_scores_its_start(whole, logged):
    rollouts = sample(whole, 2)
    assert logged(whole, "reward")[1] == pytest.approx(sum(r["reward"] for r in rollouts) / 4)
    assert logged(whole, "reward_length") == pytest.approx(logged(whole, "reward"))
    assert (
        logged(whole, "ending_token_limit")[1]
        == sum(r["ending"] == "token_limit" for r in rollouts) / 4
    )
    assert logged(whole, "equal_reward_groups") == logged(whole, "reward_correct") == [0] * 4
    assert logged(whole, "kl")[0] < 1e-6 < logged(whole, "kl")[-1]
    assert max(logged(whole, "sampler_gap")) < 1e-4 < min(logged(whole, "entropy"))
    before, after = (
        json.loads((whole.path / name / "results.json").read_text())
        for name in ("eval_start", "eval")
    )
    assert (before["agent"]["step"], after["agent"]["step"]) == (None, 4)


def test_a_nan_reward_stops_the_run_and_it_resumes_exactly(
    command, whole, logged, tmp_path, monkeypatch, capsys
):
    run, task = Run(tmp_path), sample(whole, 4)[0]["task"]
    with monkeypatch.context() as patch:
        patch.setenv("FAILING_TASK", task)
        assert train.main([*command, "--noeval", f"--out={run}"]) == 1
    assert f"on task {task}" in capsys.readouterr().err
    assert run.steps() == [2]
    assert train.main([*command, "--noeval", f"--out={run}"]) == 0
    assert logged(run, "resumed_from") == [None, None, 2, None]
    for key in ("loss", "reward", "kl", "gradient_norm"):
        assert logged(run, key) == logged(whole, key)


def test_two_processes_match_one_though_one_has_no_rollouts(
    command, whole, logged, start_two, tmp_path
):
    flags = [*command, "--noeval", "--set=mesh.fsdp=2", f"--out={tmp_path}"]
    for host in start_two("launch.train", *flags):
        host.end()
    assert sample(Run(tmp_path), 4) == sample(whole, 4)
    for key in ("loss", "kl", "gradient_norm"):
        assert logged(Run(tmp_path), key) == pytest.approx(logged(whole, key), abs=1e-4)


def test_a_warm_start_is_a_run_of_its_own_and_is_the_start_that_is_scored(
    command, tmp_path, logged
):
    sizes = ["--steps=1", "--set=grpo.warm_start=1", "--set=lora.rank=2"]
    assert train.main([*command, *sizes, f"--out={tmp_path}"]) == 0
    start = Run(tmp_path).warm_start()
    assert (start.settings().method, start.steps()) == ("sft", [1])
    results = json.loads((tmp_path / "eval_start/results.json").read_text())
    assert results["agent"]["fingerprint"] == start.read_record()["id"]
    assert logged(Run(tmp_path), "gradient_norm")[0] > 0


def test_the_7b_gets_the_papers_settings_and_a_plan(capsys):
    assert train.main(["--config=grpo", "--dry_run", "--machine=8xh100", "--set=grpo.kl=0.01"]) == 0
    printed = capsys.readouterr().out
    for expected in ("7B", "280 steps of 128", "KL term", "while sampling", "It fits"):
        assert expected in printed
