"""A run's `metrics.jsonl` and its TensorBoard events."""

import contextlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tensorboardX import SummaryWriter

from openagent_jax.folders import write_whole
from openagent_jax.hosts import Hosts
from openagent_jax.runs import Run


@contextlib.contextmanager
def step_logger(
    run: Run, done: int, hosts: Hosts
) -> Iterator[Callable[[int, Mapping[str, Any]], None]]:
    """Drops what was logged after step `done`, since those steps are about to be taken again."""
    if not hosts.leads:
        yield lambda step, metrics: None
        return
    kept = run.metrics.read_text().splitlines(keepends=True)[:done] if run.metrics.exists() else []
    write_whole(run.metrics, "".join(kept))
    board = SummaryWriter(str(run.path / "tensorboard"), purge_step=done + 1, flush_secs=10)
    with board, run.metrics.open("a", buffering=1) as lines:

        def write(step: int, metrics: Mapping[str, Any]) -> None:
            resumed = {"resumed_from": done} if done and step == done + 1 else {}
            lines.write(json.dumps({"step": step, **metrics, **resumed}) + "\n")
            for name, value in metrics.items():
                if value is not None:
                    board.add_scalar(name, value, step)

        yield write
