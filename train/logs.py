"""Where a run's steps are logged: `metrics.jsonl`, TensorBoard, and Weights & Biases if asked."""

import contextlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tensorboardX import SummaryWriter

from openagent_jax.errors import RunError
from openagent_jax.folders import write_whole
from openagent_jax.hosts import Hosts
from openagent_jax.runs import Run
from openagent_jax.settings import TrainSettings

Write = Callable[[int, Mapping[str, Any]], None]


@contextlib.contextmanager
def step_logger(run: Run, settings: TrainSettings, done: int, hosts: Hosts) -> Iterator[Write]:
    """Gives a function that logs a step. Steps after `done` are dropped, to be taken again."""
    if not hosts.leads:
        yield lambda step, metrics: None
        return
    logged = run.metrics.read_text().splitlines(keepends=True) if run.metrics.exists() else []
    whole = (line for line in logged if done and line.endswith("\n"))
    write_whole(run.metrics, "".join(line for line in whole if json.loads(line)["step"] <= done))
    first = done + 1 if done else 0  # the monitor logs the starting model as step 0
    board = SummaryWriter(str(run.path / "tensorboard"), purge_step=first, flush_secs=10)
    with board, run.metrics.open("a", buffering=1) as lines, _wandb(run, settings) as send:

        def write(step: int, metrics: Mapping[str, Any]) -> None:
            resumed = {"resumed_from": done} if done and step == done + 1 else {}
            lines.write(json.dumps({"step": step, **metrics, **resumed}) + "\n")
            defined = {name: value for name, value in metrics.items() if value is not None}
            for name, value in defined.items():
                board.add_scalar(name, value, step)
            send(step, defined)

        yield write


@contextlib.contextmanager
def _wandb(run: Run, settings: TrainSettings) -> Iterator[Write]:
    """Gives a function that sends a step to W&B. A resumed run goes on under the same id."""
    if not settings.wandb.project:
        yield lambda step, metrics: None
        return
    import wandb

    try:
        tracked = wandb.init(
            project=settings.wandb.project,
            id=run.read_record()["id"],
            name=run.path.name,
            config=settings.model_dump(mode="json"),
            resume="allow",
        )
    except wandb.Error as error:
        raise RunError(f"W&B: {error}; log in, or set WANDB_MODE=offline") from error
    with tracked:
        # W&B's own counter may never go back, but the steps after a checkpoint are taken again.
        tracked.define_metric("*", step_metric="step")
        yield lambda step, metrics: tracked.log({"step": step, **metrics})
