"""The training loop of SFT and PAFT, which differ only in their data."""

import math
import time

import grain

from models.loading import load
from models.mesh import make_mesh
from models.source import Source
from openagent_jax.console import log, progress
from openagent_jax.errors import InputError, RunError
from openagent_jax.runs import Run
from openagent_jax.settings import TrainSettings
from train import checkpoints, folder
from train.logs import step_logger
from train.loss import sft_loss
from train.optimizer import make_optimizer, make_schedule
from train.pipeline import make_dataset
from train.update import Learner


def train(settings: TrainSettings, source: Source, run: Run) -> None:
    """Trains up to `settings.steps`, from the run's newest checkpoint if it has one."""
    mesh = make_mesh()
    decoder, chat = load(source, mesh)
    max_length = min(settings.max_length, decoder.config.max_position_embeddings)
    dataset = make_dataset(settings, chat, max_length, mesh.size)
    if not any(
        data and data.episodes for data in (dataset[n] for n in range(min(8, len(dataset))))
    ):
        raise InputError(f"the conversations are over {max_length} tokens; raise max_length")
    if not run.exists():
        folder.start(run, settings, source, chat)

    learner = Learner(decoder, make_optimizer(settings.optimizer, settings.steps), sft_loss, mesh)
    schedule = make_schedule(settings.optimizer, settings.steps)
    done = checkpoints.resume(run, learner, mesh)
    log(
        f"{'Resuming' if done else 'Training'} {source.name} on {mesh.size} x "
        f"{mesh.devices.flat[0].device_kind}: {settings.steps - done} steps of "
        f"{settings.batch_size} episodes, {settings.paft.alpha:.0%} perturbed, in {run.path}"
    )
    too_long = 0
    steps = dataset[done:].to_iter_dataset(grain.ReadOptions(num_threads=1, prefetch_buffer_size=4))
    with step_logger(run, done) as write, progress("Training", settings.steps, done) as advance:
        for step, data in enumerate(steps, done + 1):
            started = time.perf_counter()
            metrics = learner.step(data.batches)
            if not math.isfinite(metrics["loss"] + metrics["gradient_norm"]):
                raise RunError(
                    f"the loss or its gradient is not finite at step {step}; checkpoints before it "
                    "are intact. Try a lower optimizer.learning_rate"
                )
            metrics |= {
                "learning_rate": float(schedule(step - 1)),
                "episodes": data.episodes,
                "too_long": data.too_long,
                "seconds": round(time.perf_counter() - started, 4),
            }
            write(step, metrics)
            if step % settings.checkpoint.every == 0 or step == settings.steps:
                checkpoints.save(run, step, learner)
            too_long += data.too_long
            advance(f"loss {metrics['loss']:.4f}")
    if too_long:
        log(f"{too_long} conversations were over {max_length} tokens, and were left out.")
