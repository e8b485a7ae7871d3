"""The training loop of SFT and PAFT, which differ only in their data."""

import math
import time

import grain
import jax

from models.loading import load, load_chat
from models.lora import add_adapters
from models.mesh import own_rows
from models.source import Source, of_run
from openagent_jax.console import log, progress
from openagent_jax.errors import InputError, RunError
from openagent_jax.hosts import Hosts
from openagent_jax.runs import Run
from openagent_jax.signals import deferred_stop
from train import checkpoints, folder
from train.logs import step_logger
from train.loss import sft_loss
from train.optimizer import make_optimizer, make_schedule
from train.pipeline import Share, assemble, make_dataset
from train.plan import Plan, shapes_only
from train.update import Learner


def train(plan: Plan, source: Source, run: Run, hosts: Hosts) -> None:
    """Trains up to the last step, from the run's newest checkpoint if it has one."""
    settings, layout = plan.settings, plan.layout
    done = hosts.gather(run.latest_step() or 0)[0]
    compute = layout.compute()
    assert compute.mesh is not None
    max_length = min(settings.max_length, plan.config.max_position_embeddings)
    chat = load_chat(of_run(run) if done else source)
    dataset = make_dataset(settings, chat, max_length, layout, own_rows(compute.mesh))
    if not any(assemble(share, layout, hosts).episodes for share in dataset[:8]):
        raise InputError(f"the conversations are over {max_length} tokens; raise max_length")

    optimizer = make_optimizer(settings.optimizer, settings.steps)
    if done:
        learner = Learner(shapes_only(plan.config, settings.lora, compute), optimizer, sft_loss)
        learner.state = checkpoints.load_state(run, done, learner.shapes)
    else:
        decoder = load(source, compute, layout.dtype if settings.lora.rank else "float32")
        add_adapters(decoder, settings.lora, settings.seed)
        learner = Learner(decoder, optimizer, sft_loss)
        if hosts.leads:
            folder.start(run, settings, source)
    log(
        f"{'Resuming' if done else 'Training'} {settings.model} on {plan.machine} "
        f"({layout.shape}; {layout.dtype}): {settings.steps - done} steps of "
        f"{settings.batch_size} episodes, {settings.paft.alpha:.0%} perturbed, in {run}"
    )
    try:
        too_long = _take_steps(learner, dataset, done, plan, run, hosts)
    except jax.errors.JaxRuntimeError as error:
        cause = str(error).splitlines()[0][:300]
        cure = "--dry_run says what to change" if "RESOURCE_EXH" in cause else "run it again"
        raise RunError(f"a step failed ({cause}); checkpoints are intact, and {cure}") from error
    if too_long:
        log(f"{too_long} conversations were over {max_length} tokens, and were left out.")
    run.publish()
    hosts.wait()


def _take_steps(
    learner: Learner,
    dataset: grain.MapDataset[Share],
    done: int,
    plan: Plan,
    run: Run,
    hosts: Hosts,
) -> int:
    """Returns the number of conversations that were left out."""
    settings, too_long = plan.settings, 0
    schedule = make_schedule(settings.optimizer, settings.steps)
    shares = dataset[done:].to_iter_dataset(grain.ReadOptions(1, prefetch_buffer_size=4))
    with (
        deferred_stop() as stop,
        checkpoints.Saver(run, hosts, done) as saver,
        step_logger(run, done, hosts) as write,
        progress("Training", settings.steps, done) as advance,
    ):
        for step, share in enumerate(shares, done + 1):
            started = time.perf_counter()
            data = assemble(share, plan.layout, hosts)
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
            too_long += data.too_long
            advance(f"loss {metrics['loss']:.4f}")
            saver.check()
            stopping = any(hosts.gather(stop.is_set()))
            if stopping or step % settings.checkpoint.every == 0 or step == settings.steps:
                saver.save(step, learner.state)
            if stopping:
                break
    if any(hosts.gather(stop.is_set())):
        raise RunError(
            f"stopped, and saved at step {step}; go on with the same flags and --out={run}"
        )
    return too_long
