"""SFT and PAFT, which differ only in their data."""

from collections.abc import Iterator

import grain

from models.parallel.mesh import make_mesh, own_rows
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.settings import TrainSettings
from train import loop
from train.data.packing import Batch, pack
from train.data.pipeline import assemble, drilled_steps, make_dataset
from train.job import TrainingJob
from train.methods.loss import sft_loss
from train.planning.layout import Layout
from train.update import Objective, as_objective


def objective(settings: TrainSettings) -> Objective:
    return as_objective(sft_loss)


def empty_batch(layout: Layout) -> Batch:
    return pack([()] * layout.rows, layout.tokens)


def train(job: TrainingJob) -> None:
    """Trains up to the last step, from the run's newest checkpoint if it has one."""
    settings = job.plan.settings
    layout = job.plan.layout
    hosts = job.hosts
    done = job.steps_done()
    max_length = job.plan.max_length
    own = own_rows(make_mesh(layout.shape))
    dataset = make_dataset(settings, job.world, job.chat(), max_length, layout, own, job.mixed)
    undrilled = sorted({*range(settings.steps)} - {*drilled_steps(settings)})
    if not any(assemble(dataset[step], layout, hosts).episodes for step in undrilled[:8]):
        raise InputError(f"the conversations are over {max_length} tokens; raise max_length")
    learner = loop.make_learner(job, objective(settings), done)
    too_long = []

    def steps() -> Iterator[loop.Metrics]:
        for share in dataset[done:].to_iter_dataset(grain.ReadOptions(1, prefetch_buffer_size=4)):
            data = assemble(share, layout, hosts)
            too_long.append(data.too_long)
            counts = {
                "episodes": data.episodes,
                "too_long": data.too_long,
                "tokens": data.tokens,
                "computed_tokens": data.computed_tokens,
            }
            yield learner.step(data.batches) | counts

    loop.take_steps(job, learner, steps(), done)
    if any(too_long):
        log(f"{sum(too_long)} conversations were over {max_length} tokens, and were left out.")
