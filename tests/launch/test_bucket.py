"""A run folder on gs:// storage, served on loopback, for hosts that share no disk."""

import json
import signal
import threading
import time

import pytest

from tests.launch.bucket.server import Bucket

CLIENT, RUN = "tests.launch.bucket.client", "gs://bucket/run"


@pytest.fixture
def bucket(monkeypatch):
    with Bucket() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", server.url)
        yield server.objects
        server.shutdown()


def test_a_run_stops_goes_on_with_two_hosts_and_is_exported(
    bucket, finished, flags, logged, start, start_two, tmp_path
):
    command = [CLIENT, "train", *flags, f"--out={RUN}"]
    first = start(*command)
    first.until(lambda: any(name.startswith("run/checkpoints/2/") for name in list(bucket)))
    first.send_signal(signal.SIGTERM)
    assert "stopped, and saved" in first.end(1)[1]
    bucket["run/checkpoints/7/weights/cut_off"] = (b"", 1)

    table, _ = (host.end()[0] for host in start_two(*command, "--set=micro_batch_size=2"))
    assert "fatal_error" in table
    losses = [json.loads(line)["loss"] for line in bucket["run/metrics.jsonl"][0].splitlines()]
    assert losses == pytest.approx(logged(finished, "loss"), abs=1e-4)
    assert (
        bucket["run/eval/episodes.jsonl"][0] == (finished.path / "eval/episodes.jsonl").read_bytes()
    )
    assert {name.split("/")[2] for name in bucket if "/optimizer/" in name} == {"6"}
    assert not [name for name in bucket if "episodes-" in name or ".lock" in name]

    start(CLIENT, "export", RUN, f"--out={tmp_path}").end()
    assert (tmp_path / "model.safetensors").exists()


def test_a_busy_folder_is_refused(bucket, flags, start):
    bucket["run/.lock"] = (str(time.time() + 1000).encode(), 1)
    assert "another process" in start(CLIENT, "train", *flags, f"--out={RUN}").end(2)[1]
    assert list(bucket) == ["run/.lock"]
