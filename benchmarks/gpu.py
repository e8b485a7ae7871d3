"""Checks kernels, commands, memory and speed on an 80 GB GPU, with random weights and no network.

Each result is a line of JSON, which is printed and added to results.jsonl at once.
"""

import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.gpu_worker import Order, add_row
from models.io.source import locate
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.console import log
from openagent_jax.errors import InputError, RunError, unknown

_ROOT = str(Path(__file__).parents[1])
_SECONDS_TO_DIE = 3  # a process that waits for a stuck driver outlives its kill


@dataclass(frozen=True)
class Check:
    function: str  # from a model's sizes and the arguments to rows of figures
    size: str  # of the Qwen2.5 whose shapes it takes
    seconds: int  # that are kept for it. It also gets what earlier checks have left
    arguments: tuple[Any, ...] = ()
    # The share of the card's memory for a check that times nothing. All such run at once.
    memory: float | None = None
    beside: str | None = None  # the check whose speed is its last argument


SECONDS = 565  # with the start and the end, under 10 minutes
_TOGETHER = 190  # seconds
# In order of worth.
CHECKS = {
    "machine": Check("benchmarks.gpu_checks:machine", "0.5B", _TOGETHER, memory=0.01),
    "triton": Check("benchmarks.gpu_checks:kernel", "7B", _TOGETHER, ("triton",), memory=0.03),
    "cudnn": Check("benchmarks.gpu_checks:kernel", "7B", _TOGETHER, ("cudnn",), memory=0.03),
    "bfloat16": Check("benchmarks.gpu_checks:numbers", "0.5B", _TOGETHER, memory=0.16),
    "paft": Check("benchmarks.gpu_commands:paft", "0.5B", _TOGETHER, memory=0.27),
    "resume": Check("benchmarks.gpu_commands:resume", "0.5B", _TOGETHER, memory=0.12),
    "grpo": Check("benchmarks.gpu_commands:grpo", "0.5B", _TOGETHER, memory=0.15),
    "tiers": Check("benchmarks.gpu_commands:tiers", "0.5B", _TOGETHER, memory=0.1),
    "full": Check("benchmarks.gpu_speed:training", "1.5B", 85, (0,)),
    "rollouts": Check("benchmarks.gpu_speed:rollouts", "7B", 85),
    "attention": Check("benchmarks.gpu_attention:timings", "7B", 45),
    "lora": Check("benchmarks.gpu_speed:training", "7B", 80, (16,)),
    "full_peer": Check("benchmarks.gpu_speed:training_peer", "1.5B", 25, (0,), beside="full"),
    "rollouts_peer": Check("benchmarks.gpu_speed:rollouts_peer", "7B", 30, beside="rollouts"),
    "lora_peer": Check("benchmarks.gpu_speed:training_peer", "7B", 25, (16,), beside="lora"),
}
FLAGS = (
    Flag("checks", "which to run, with commas", ",".join(CHECKS)),
    Flag("out", "the folder for results.jsonl and log.txt, which are added to", "runs/gpu-checks"),
    Flag("seconds", "for all checks together", SECONDS),
    Flag("model", "take this model's shapes in every check; nano's run on a CPU"),
)


def stages_of(names: Sequence[str]) -> list[list[str]]:
    """The checks that run at once, and then each of the others."""
    chosen = [name for name in CHECKS if name in ("machine", *names)]
    together = [name for name in chosen if CHECKS[name].memory]
    return [together, *([name] for name in chosen if name not in together)]


def deadlines(stages: Sequence[Sequence[str]], seconds: float) -> list[float]:
    """When each stage is stopped, counted from the start, so that later ones keep their time."""
    kept = [max(CHECKS[name].seconds for name in stage) for stage in stages]
    return [seconds * so_far / sum(kept) for so_far in itertools.accumulate(kept)]


class _Session:
    """Runs each check in a process of its own, so that a crash or a hang costs no other."""

    def __init__(self, out: Path, scratch: Path, model: str | None) -> None:
        self._results = out / "results.jsonl"
        self._log = out / "log.txt"
        self._scratch = scratch
        self._model = model
        self._results.touch()
        self._earlier = self._results.stat().st_size

    def rows(self, name: str) -> list[dict[str, Any]]:
        """What a check has found since this command began."""
        whole_lines = self._results.read_bytes()[self._earlier :].split(b"\n")[:-1]
        return [row for row in map(json.loads, whole_lines) if row["check"] == name]

    def run(self, stage: Sequence[str], deadline: float) -> None:
        with contextlib.ExitStack() as running:
            processes = {name: running.enter_context(self._started(name)) for name in stage}
            for name, process in processes.items():
                if failure := _failure(process, deadline):
                    add_row(self._results, {"check": name, "passed": False, "failure": failure})
                if not self._model and any(row.get("is_cpu") for row in self.rows(name)):
                    raise InputError("JAX finds no GPU; to try the checks, give --model=nano")

    def _order(self, name: str) -> Order:
        check = CHECKS[name]
        arguments = list(check.arguments)
        if check.beside:
            speeds = (row.get("episodes_per_second") for row in self.rows(check.beside))
            arguments.append(next(speeds, None))
        model = self._model or f"Qwen/Qwen2.5-{check.size}-Instruct"
        return Order(name, check.function, model, arguments, str(self._results))

    def _environment(self, check: Check) -> dict[str, str]:
        given = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        own = {
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, [_ROOT, *given])),
            "XDG_CACHE_HOME": str(self._scratch),  # so that kernels are checked as at a first use
        }
        if check.memory:
            own["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
            own["XLA_PYTHON_CLIENT_MEM_FRACTION"] = str(check.memory)
        return {**os.environ, **own}

    @contextlib.contextmanager
    def _started(self, name: str) -> Iterator[subprocess.Popen]:
        folder = self._scratch / name
        folder.mkdir()
        said = self._scratch / f"{name}.log"
        with said.open("w") as errors:
            process = subprocess.Popen(
                [sys.executable, "-m", "benchmarks.gpu_worker", json.dumps(self._order(name))],
                stderr=errors,
                cwd=folder,
                env=self._environment(CHECKS[name]),
                process_group=0,  # with the commands that it starts
            )
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGKILL)
                process.wait(_SECONDS_TO_DIE)
            with self._log.open("ab") as all_said:
                all_said.write(f"==== {name}\n".encode() + said.read_bytes())


def _failure(process: subprocess.Popen, deadline: float) -> str | None:
    """What a check could not say itself."""
    try:
        status = process.wait(max(0, deadline - time.monotonic()))
    except subprocess.TimeoutExpired:
        return "it ran out of time"
    return f"its process ended with status {status}" if status else None


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    started = time.monotonic()
    names = flags.checks.split(",")
    if mistyped := [name for name in names if name not in CHECKS]:
        raise unknown("check", mistyped[0], CHECKS)
    model = flags.model and locate(flags.model).name
    out = Path(flags.out).expanduser().resolve()
    out.mkdir(parents=True, exist_ok=True)
    stages = stages_of(names)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        session = _Session(out, Path(scratch), model)
        for stage, seconds in zip(stages, deadlines(stages, flags.seconds), strict=True):
            log(f"After {time.monotonic() - started:.0f} s: {', '.join(stage)}")
            session.run(stage, started + seconds)
    ran = itertools.chain(*stages)
    failed = [name for name in ran if not all(row["passed"] for row in session.rows(name))]
    if failed:
        raise RunError(f"see {out / 'log.txt'}; to repeat what failed: --checks={','.join(failed)}")


if __name__ == "__main__":
    raise SystemExit(main())
