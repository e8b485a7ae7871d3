"""Checks numbers, memory and speed on an 80 GB GPU. Prints a JSON line for each."""

import json
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from benchmarks import gpu_checks, gpu_speed
from models.config import DecoderConfig
from models.io.source import locate
from models.parallel import machines
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.errors import InputError, RunError, unknown

# Each with the Qwen2.5 whose shapes it takes, and any further arguments.
CHECKS: dict[str, tuple[Any, ...]] = {
    "bfloat16": (gpu_checks.numbers, "0.5B"),
    "lora": (gpu_checks.training, "7B", 16),
    "rollouts": (gpu_checks.rollouts, "7B"),
    "full": (gpu_checks.training, "1.5B", 0),
    "full_speed": (gpu_speed.training, "1.5B", 0),
    "lora_speed": (gpu_speed.training, "7B", 16),
    "rollout_speed": (gpu_speed.rollouts, "7B"),
}
# The same work in transformers, and how many times faster we aim to be.
_PEERS = {
    "full_speed": ("training", 3),
    "lora_speed": ("training", 3),
    "rollout_speed": ("rollouts", 5),
}
FLAGS = (
    Flag("checks", "which to run, with commas", ",".join(CHECKS)),
    Flag("model", "take this model's shapes in every check; nano's run on a CPU"),
)


def _apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """In a new process, since a device's peak memory cannot be reset."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _peer(function: str, config: DecoderConfig, *more: Any) -> float:
    from benchmarks.peers import random_weights  # only this needs PyTorch

    episodes = gpu_speed.episodes_for(function, config)
    return getattr(random_weights, function)(config.to_json(), episodes, *more)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    names = flags.checks.split(",")
    failed = []
    if mistyped := [name for name in names if name not in CHECKS]:
        raise unknown("check", mistyped[0], CHECKS)
    machine = _apart(machines.present)
    if not (machine.accelerated or flags.model):
        raise InputError("JAX finds no GPU; to try the checks themselves, give --model=nano")
    for name in names:
        check, size, *more = CHECKS[name]
        model = flags.model or f"Qwen/Qwen2.5-{size}-Instruct"
        config = locate(model).config
        figures = _apart(check, config, *more)
        if name in _PEERS:
            function, aim = _PEERS[name]
            figures = gpu_speed.beside(figures, _apart(_peer, function, config, *more), aim)
        heading = {"check": name, "shapes": model, "machine": str(machine)}
        print(json.dumps(heading | figures), flush=True)
        failed += [] if figures["passed"] else [name]
    if failed:
        raise RunError(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    raise SystemExit(main())
