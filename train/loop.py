"""What SFT and GRPO share: starting or resuming, and logging and saving each step."""

import contextlib
import math
import sys
import time
from collections.abc import Iterator
from typing import Any

import jax

from models.decoder import Decoder
from models.io.loading import load
from models.lora import add_adapters
from models.sampling import serving
from openagent_jax.console import log, progress
from openagent_jax.errors import RunError
from openagent_jax.excerpts import start_of
from openagent_jax.memory import release_if_scarce
from openagent_jax.signals import deferred_stop
from train import checkpoints, folder
from train.forgetting import ChatLoss
from train.job import TrainingJob
from train.logs import step_logger
from train.methods import method_of
from train.optimizer import make_optimizer, make_schedule
from train.planning.plan import abstract_with_adapters
from train.update import Learner, Objective

Metrics = dict[str, Any]


def make_learner(job: TrainingJob, objective: Objective, done: int) -> Learner:
    """Restores the checkpoint of step `done`, or else loads the source and starts the run."""
    plan = job.plan
    run = job.run
    settings = plan.settings
    layout = plan.layout
    compute = plan.layout.compute()
    optimizer = make_optimizer(settings.optimizer, settings.steps * settings.updates)
    if done:
        learner = Learner(
            abstract_with_adapters(plan.config, settings.lora, compute), optimizer, objective
        )
        learner.state = checkpoints.load_state(run, done, learner.shapes)
    else:
        decoder = load(job.source, compute, layout.dtype if settings.lora.rank else "float32")
        add_adapters(decoder, settings.lora, settings.seed)
        learner = Learner(decoder, optimizer, objective)
        folder.start(job)
    episodes = "rollouts" if method_of(settings).samples else "episodes"
    log(
        f"{'Resuming' if done else 'Training'} {settings.model} on {plan.machine} "
        f"({layout.shape}; {layout.dtype}): {settings.steps - done} steps of "
        f"{settings.batch_size} {episodes}, {settings.paft.alpha:.0%} perturbed, in {run}"
    )
    return learner


def take_steps(job: TrainingJob, learner: Learner, steps: Iterator[Metrics], done: int) -> None:
    """Logs and saves the steps after `done`. Each element of `steps` moves the learner by one."""
    settings = job.plan.settings
    run = job.run
    hosts = job.hosts
    schedule = make_schedule(settings.optimizer, settings.steps * settings.updates)
    shown = method_of(settings).headline
    chat_loss = ChatLoss(job)
    if not done:
        chat_loss.before(learner.decoder)
    with (
        contextlib.redirect_stdout(sys.stderr),  # what a user's function prints is no result
        deferred_stop() as stop,
        checkpoints.Saver(run, hosts, done) as saver,
        step_logger(run, settings, done, hosts) as write,
        progress("Training", settings.steps, done) as advance,
    ):
        monitor = job.monitor if settings.monitor.every else None
        if monitor and not done:
            write(0, monitor(job, 0, _for_rollouts(job, learner)))
        for step in range(done + 1, settings.steps + 1):
            started = time.perf_counter()
            metrics = _checked(steps, step)
            metrics["learning_rate"] = float(schedule((step - 1) * settings.updates))
            metrics["seconds"] = round(time.perf_counter() - started, 4)
            if monitor and step % settings.monitor.every == 0:
                metrics |= monitor(job, step, _for_rollouts(job, learner))
            if step == settings.steps:  # before the last save, which marks the run as finished
                chat_loss.after(learner.decoder)
            write(step, metrics)
            advance(f"{shown} {metrics[shown]:.4f}")
            saver.check()
            release_if_scarce()
            stopping = any(hosts.gather(stop.is_set()))
            if stopping or step % settings.checkpoint.every == 0 or step == settings.steps:
                saver.save(step, learner.state)
            if stopping:
                break
    if any(hosts.gather(stop.is_set())):
        raise RunError(
            f"stopped, and saved at step {step}; go on with the same flags and --out={run}"
        )
    run.publish()
    hosts.wait()


def _for_rollouts(job: TrainingJob, learner: Learner) -> Decoder:
    """The weights as they are now. All hosts must call this together."""
    compute = serving.rollout_compute(job.plan.config, job.plan.settings.rollouts())
    return learner.for_rollouts(compute)


def _checked(steps: Iterator[Metrics], step: int) -> Metrics:
    try:
        metrics = next(steps)
    except jax.errors.JaxRuntimeError as error:
        cause = start_of(str(error).splitlines()[0], 300)
        cure = "--dry_run says what to change" if "RESOURCE_EXH" in cause else "run it again"
        raise RunError(f"a step failed ({cause}); checkpoints are intact, and {cure}") from error
    if not math.isfinite(metrics["loss"] + metrics["gradient_norm"]):
        raise RunError(
            f"the loss or its gradient is not finite at step {step}; checkpoints before it "
            "are intact. Try a lower optimizer.learning_rate"
        )
    return metrics
