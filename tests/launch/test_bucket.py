"""A run folder on gs:// storage, served on loopback, for hosts that share no disk."""

import json
import signal
import threading
import time

import pytest

from eval import tiers
from tests.eval import scripted_agents
from tests.launch.bucket.server import Bucket

CLIENT, RUN = "tests.launch.bucket.client", "gs://bucket/run"


@pytest.fixture
def bucket(monkeypatch):
    with Bucket() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", server.url)
        yield server.objects
        server.shutdown()


def test_sigterm_to_one_host_stops_both_at_one_step_and_one_process_goes_on(
    bucket, finished, flags, logged, start, start_two
):
    def losses():
        return [json.loads(line)["loss"] for line in bucket["run/metrics.jsonl"][0].splitlines()]

    command = [CLIENT, "train", *flags, f"--out={RUN}"]
    hosts = start_two(*command, "--set=mesh.fsdp=2")
    hosts[1].until(lambda: "run/metrics.jsonl" in bucket)
    hosts[1].send_signal(signal.SIGTERM)
    for log in [host.end(1)[1] for host in hosts]:
        assert f"saved at step {len(losses())}" in log
    assert len(losses()) < 6
    bucket["run/checkpoints/7/weights/cut_off"] = (b"", 1)

    assert "fatal_error" in start(*command).end()[0]
    assert losses() == pytest.approx(logged(finished, "loss"), abs=1e-4)
    assert {name.split("/")[2] for name in bucket if "/optimizer/" in name} == {"6"}
    assert "run/eval/results.json" in bucket


def test_two_hosts_merge_their_episodes(bucket, start, start_two, tmp_path):
    flags = [
        f"--agent={scripted_agents.__file__}:demonstrator",
        "--shifts=fatal_error",
        "--tasks=9",
    ]
    for host in start_two(CLIENT, "tiers", *flags, f"--out={RUN}"):
        host.end()
    assert tiers.main([*flags, f"--out={tmp_path}"]) == 0
    assert {name: content for name, (content, _) in bucket.items()} == {
        f"run/{file.name}": file.read_bytes() for file in tmp_path.glob("[!.]*")
    }
    assert "fatal_error T1" in start(CLIENT, "compare", RUN, str(tmp_path)).end()[0]
    again = [*flags, f"--baseline={RUN}", f"--out={tmp_path}/again"]
    assert "gate is met" in start(CLIENT, "tiers", *again).end()[1]


def test_a_busy_folder_is_refused(bucket, flags, start):
    bucket["run/.lock"] = (str(time.time() + 1000).encode(), 1)
    assert "another process" in start(CLIENT, "train", *flags, f"--out={RUN}").end(2)[1]
    assert list(bucket) == ["run/.lock"]
