"""Two real processes: when one dies, has no work, or disagrees."""

import json
from pathlib import Path

import pytest

from openagent_jax.runs import Run

AGENT = f"--agent={Path(__file__).parents[1]}/eval/scripted_agents.py:demonstrator"
IMPATIENT = "tests.launch.impatient"


def test_when_a_host_dies_in_training_the_leader_exits_with_an_error(flags, start_two, tmp_path):
    run = Run(tmp_path)
    sizes = ["--set=mesh.fsdp=2", "--set=checkpoint.every=1"]
    leader, other = start_two(IMPATIENT, "launch.train", *flags, *sizes, f"--out={run}")
    other.until(run.steps)
    other.kill()
    leader.communicate(timeout=200)
    assert leader.returncode != 0
    assert (run.checkpoints / str(run.latest_step()) / "optimizer").exists()


def test_when_the_leader_dies_in_an_evaluation_no_hosts_episodes_are_lost(
    start, start_two, tmp_path
):
    command = ["eval.tiers", AGENT, "--tasks=25", f"--out={tmp_path}"]
    leader, other = start_two(IMPATIENT, *command)
    own = tmp_path / "episodes-1.jsonl"
    leader.until(lambda: own.exists() and own.stat().st_size)
    leader.kill()
    other.communicate(timeout=200)
    assert other.returncode != 0
    played = sum(file.read_bytes().count(b"\n") for file in tmp_path.glob("*.jsonl"))
    assert f"going on after {played} episodes" in start(*command).end()[1]


def test_slurm_is_detected_and_a_host_without_work_waits(start, port, tmp_path):
    slurm = {
        **{"SLURM_JOB_ID": "1", "SLURM_STEP_NODELIST": "127.0.0.1", "SLURM_NTASKS": "2"},
        **{"SLURM_LOCALID": "0", "JAX_COORDINATOR_PORT": str(port)},
        "JAX_COORDINATOR_BIND_ADDRESS": f"127.0.0.1:{port}",
    }
    command = ["eval.tiers", AGENT, "--shifts=clean", "--tasks=1"]
    hosts = [
        start(*command, "--multihost", f"--out={tmp_path}/two", **slurm, SLURM_PROCID=number)
        for number in "01"
    ]
    assert ["clean" in host.end()[0] for host in hosts] == [True, False]
    (clean,) = json.loads((tmp_path / "two/results.json").read_text())["conditions"]
    assert (clean["tasks"], clean["accuracy"]) == (1, 1)
    # Without the flag, the same environment makes it wait for nobody.
    assert "clean" in start(*command, f"--out={tmp_path}/one", **slurm, SLURM_PROCID="1").end()[0]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("--seed=1", "different settings"),
        ("--out={}/elsewhere", "do not share"),
        ("--agent=absent.py:act", "absent.py"),
    ],
)
def test_a_mistake_on_one_host_stops_both_with_its_cause(start_two, tmp_path, second, cause):
    flags = [AGENT, "--tasks=1", f"--out={tmp_path}/out"]
    for host in start_two("eval.tiers", *flags, second=[second.format(tmp_path)]):
        assert cause in host.end(2)[1]
