import json
import socket
import subprocess
import sys
import time

import pytest

from launch import train
from openagent_jax.runs import Run
from sandbox import data


@pytest.fixture(scope="session")
def few_rows(tmp_path_factory):
    """Flags to train on 40 of the sandbox's demonstrations. Making all takes a process seconds."""
    folder = tmp_path_factory.mktemp("rows")
    assert data.main(["--split=dev", "--alpha=0", f"--out={folder}/all.jsonl"]) == 0
    rows = (folder / "all.jsonl").read_text().splitlines(keepends=True)
    (folder / "few.jsonl").write_text("".join(rows[:40]))
    return [f"--data={folder}/few.jsonl", "--world=poi", "--protocol=tags"]


@pytest.fixture(scope="session")
def flags(tiny_folder, few_rows):
    """A run of a few seconds."""
    return [
        *few_rows,
        *(f"--model={tiny_folder}", "--steps=6", "--seed=1", "--set=checkpoint.every=2"),
        "--set=paft.alpha=0.3",
        *("--set=batch_size=2", "--set=group_size=1", "--set=optimizer.learning_rate=0.01"),
        *("--set=eval.tasks=3", "--set=eval.shifts=fatal_error"),
        *("--set=eval.sampler.max_turn_tokens=8", "--set=eval.sampler.groups=1"),
        "--set=eval.sampler.group_size=4",
    ]


@pytest.fixture(scope="session")
def finished(flags, tmp_path_factory):
    out = tmp_path_factory.mktemp("home") / "runs" / "first"
    assert train.main([*flags, f"--out={out}"]) == 0
    return Run(out)


@pytest.fixture(scope="session")
def logged():
    def column(run, key):
        return [json.loads(line).get(key) for line in run.metrics.read_text().splitlines()]

    return column


class Child(subprocess.Popen):
    def until(self, condition):
        while not condition():
            assert self.poll() is None, self.communicate()[1]
            time.sleep(0.002)

    def end(self, status=0):
        """Its standard output and its standard error."""
        out, err = self.communicate(timeout=400)
        assert self.returncode == status, err
        return out, err


@pytest.fixture
def start(child_environment):
    """Starts a module in another process, which does not outlive the test."""
    children = []

    def one(module, *flags, **environment):
        command = [sys.executable, "-m", module, *flags]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        children.append(Child(command, env=child_environment(**environment), **pipes))
        return children[-1]

    yield one
    for child in children:
        child.kill()
        child.wait()


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def start_two(start, port):
    """Two hosts over loopback. `second` holds flags for the second alone."""

    def both(module, *flags, second=(), **environment):
        common = [*flags, f"--coordinator=127.0.0.1:{port}", "--process_count=2"]
        return [
            start(module, *common, "--process_id=0", **environment),
            start(module, *common, "--process_id=1", *second, **environment),
        ]

    return both
