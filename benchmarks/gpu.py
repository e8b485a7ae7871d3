"""Checks numbers, steps, rollouts and memory on an 80 GB GPU. Prints a JSON line for each."""

import json
import multiprocessing
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from absl.flags import FlagValues

from benchmarks import gpu_checks
from models import machines
from models.source import locate
from openagent_jax.commands import Flag, run_command
from openagent_jax.errors import InputError, RunError, unknown

# Each with the Qwen2.5 whose shapes it takes, and any further arguments.
CHECKS: dict[str, tuple[Any, ...]] = {
    "bfloat16": (gpu_checks.numbers, "0.5B"),
    "lora": (gpu_checks.training, "7B", 16),
    "rollouts": (gpu_checks.rollouts, "7B"),
    "full": (gpu_checks.training, "1.5B", 0),
}
FLAGS = (
    Flag("checks", "which to run, with commas", ",".join(CHECKS)),
    Flag("model", "take this model's shapes in every check; nano's run on a CPU"),
)


def _apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """In a new process, since a device's peak memory cannot be reset."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _run(flags: FlagValues) -> None:
    names, failed = flags.checks.split(","), []
    if mistyped := [name for name in names if name not in CHECKS]:
        raise unknown("check", mistyped[0], CHECKS)
    machine = _apart(machines.present)
    if not (machine.accelerated or flags.model):
        raise InputError("JAX finds no GPU; to try the checks themselves, give --model=nano")
    for name in names:
        check, size, *more = CHECKS[name]
        model = flags.model or f"Qwen/Qwen2.5-{size}-Instruct"
        figures = _apart(check, locate(model).config, *more)
        heading = {"check": name, "shapes": model, "machine": str(machine)}
        print(json.dumps(heading | figures), flush=True)
        failed += [] if figures["passed"] else [name]
    if failed:
        raise RunError(f"failed: {', '.join(failed)}")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
