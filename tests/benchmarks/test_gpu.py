import json
import os
import signal
import time

import psutil
import pytest

from benchmarks import gpu, gpu_attention, gpu_checks, gpu_speed
from benchmarks.work import Episode
from models.config import DecoderConfig, read_config

STAND_INS = """
import json, os, signal, subprocess, sys, time

def machine(config, is_cpu):
    yield {"is_cpu": is_cpu, "passed": True}

def raises(config):
    yield {"episodes_per_second": 7, "passed": True}
    raise ValueError("no such kernel")

def crashes(config):
    os.kill(os.getpid(), signal.SIGKILL)

def hangs(config):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    yield {"child": child.pid, "passed": True}
    child.wait()

def peer(config, ours):
    yield {"ours": ours, "layers": config.num_hidden_layers, "passed": True}
"""


@pytest.fixture
def small(tiny_folder, monkeypatch):
    monkeypatch.setattr("train.planning.layout.PROMPT_TOKENS", 128)
    monkeypatch.setattr("train.planning.layout.EPISODE_TOKENS", 16)
    monkeypatch.setattr(gpu_checks, "_TURN_TOKENS", 4)
    monkeypatch.setattr(gpu_checks, "_SYSTEM", "Be brief.")
    monkeypatch.setattr(gpu_speed, "PROMPT", 20)
    monkeypatch.setattr(gpu_speed, "TURNS", 1)
    monkeypatch.setattr(gpu_speed, "EPISODES", {"training": 2, "rollouts": 2})
    return read_config(tiny_folder)


@pytest.fixture
def checks(tmp_path, monkeypatch):
    """A table of checks to fill with the stand-ins above."""
    (tmp_path / "stand_ins.py").write_text(STAND_INS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    table = {"machine": gpu.Check("stand_ins:machine", "7B", 1, (False,), memory=0.1)}
    monkeypatch.setattr(gpu, "CHECKS", table)
    return table


def test_a_check_that_raises_crashes_or_hangs_costs_no_other(checks, tmp_path, monkeypatch, capsys):
    results = tmp_path / "out/results.jsonl"
    checks["crashes"] = gpu.Check("stand_ins:crashes", "7B", 1, memory=0.1)
    checks["raises"] = gpu.Check("stand_ins:raises", "7B", 1, memory=0.1)
    checks["hangs"] = gpu.Check("stand_ins:hangs", "7B", 1)
    checks["peer"] = gpu.Check("stand_ins:peer", "0.5B", 1, beside="raises")
    wait = gpu._failure

    def time_is_up_once_it_hangs(process, deadline):
        if "stand_ins:hangs" not in process.args[-1]:
            return wait(process, deadline)
        while process.poll() is None and "child" not in results.read_text():
            time.sleep(0.05)
        return wait(process, 0)

    monkeypatch.setattr(gpu, "_failure", time_is_up_once_it_hangs)
    assert gpu.main([f"--out={results.parent}", f"--checks={','.join(checks)}"]) == 1
    assert "--checks=crashes,raises,hangs\n" in capsys.readouterr().err
    rows = list(map(json.loads, results.read_text().splitlines()))
    assert {row["check"]: row["failure"] for row in rows if not row["passed"]} == {
        "crashes": f"its process ended with status {-signal.SIGKILL}",
        "raises": "ValueError: no such kernel",
        "hangs": "it ran out of time",
    }
    assert (rows[-1]["ours"], rows[-1]["layers"]) == (7, 24)
    assert "Traceback" in (results.parent / "log.txt").read_text()
    (child,) = (row["child"] for row in rows if "child" in row)
    left = [each for each in psutil.process_iter() if each.pid == child]
    _, alive = psutil.wait_procs(left, 5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


def test_without_a_gpu_it_says_how_to_rehearse(checks, tmp_path, capsys):
    checks["machine"] = gpu.Check("stand_ins:machine", "7B", 1, (True,), memory=0.1)
    assert gpu.main([f"--out={tmp_path}", "--checks=machine"]) == 2
    assert "--model=nano" in capsys.readouterr().err


def test_every_check_keeps_its_time_and_its_memory():
    stages = gpu.stages_of(list(gpu.CHECKS))
    ends = gpu.deadlines(stages, gpu.SECONDS)
    for stage, start, end in zip(stages, [0, *ends], ends, strict=False):
        assert all(end - start >= gpu.CHECKS[name].seconds - 1e-6 for name in stage)
    assert ends[-1] < 570
    assert sum(gpu.CHECKS[name].memory for name in stages[0]) < 0.9
    assert sorted(name for stage in stages for name in stage) == sorted(gpu.CHECKS)


def test_numbers_and_training_pass_on_a_small_models_shapes(small):
    (numbers,) = gpu_checks.numbers(small)
    speed, memory = gpu_speed.training(small, 16)
    assert 0 < numbers["gradient_error"] < 0.1
    assert numbers["passed"] and speed["passed"] and memory["passed"]
    assert memory["dry_run_bytes"] > 0


def test_a_speed_check_passes_only_well_ahead_of_transformers(small):
    (rollouts,) = gpu_speed.rollouts(small)
    assert rollouts["tokens_per_step"] > 2  # of two slots, so observations are read in bulk
    (behind,) = gpu_speed.rollouts_peer(small, 1e-6)
    (ahead,) = gpu_speed.training_peer(small, 16, 1e9)
    assert (behind["passed"], ahead["passed"]) == (False, True)
    assert ahead["our_ratio"] == 1e9 / ahead["episodes_per_second"]


def test_a_kernel_that_fails_leaves_the_others_timed(small, monkeypatch):
    monkeypatch.setattr(gpu_attention, "runs_here", lambda kernel: kernel != "triton")
    rows = [(row["use"], row["kernel"], row["passed"]) for row in gpu_attention.timings(small)]
    assert rows == [
        ("training", "cudnn", False),
        ("training", "xla", True),
        ("decoding", "xla", True),
    ]


def test_operations_match_a_count_on_paper():
    config = DecoderConfig(10, 4, 8, 2, 2, 1, 2)  # a layer has 4 x (12 + 24) weights
    episodes = [Episode([0, 0, 0], [0, 0], [False, True])] * 2
    pairs = 6 + 2 * (4 + 5)
    assert gpu_speed.operations(config, episodes) == 6 * (2 * (7 * 144 + 2 * pairs * 4) + 2 * 40)
