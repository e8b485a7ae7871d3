"""SFT and PAFT, which differ only in their data."""

from collections.abc import Iterator

import grain

from models.loading import load_chat
from models.mesh import make_mesh, own_rows
from models.source import Source, of_run
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.hosts import Hosts
from openagent_jax.runs import Run
from train import loop
from train.loss import sft_loss
from train.pipeline import assemble, make_dataset
from train.plan import Plan


def train(plan: Plan, source: Source, run: Run, hosts: Hosts) -> None:
    """Trains up to the last step, from the run's newest checkpoint if it has one."""
    settings, layout = plan.settings, plan.layout
    done = hosts.gather(run.latest_step() or 0)[0]
    max_length = min(settings.max_length, plan.config.max_position_embeddings)
    chat = load_chat(of_run(run) if done else source)
    dataset = make_dataset(settings, chat, max_length, layout, own_rows(make_mesh(layout.shape)))
    if not any(assemble(share, layout, hosts).episodes for share in dataset[:8]):
        raise InputError(f"the conversations are over {max_length} tokens; raise max_length")
    learner, too_long = loop.make_learner(plan, sft_loss, source, done, run, hosts), []

    def steps() -> Iterator[loop.Metrics]:
        for share in dataset[done:].to_iter_dataset(grain.ReadOptions(1, prefetch_buffer_size=4)):
            data = assemble(share, layout, hosts)
            too_long.append(data.too_long)
            counts = {"episodes": data.episodes, "too_long": data.too_long}
            yield learner.step(data.batches) | counts

    loop.take_steps(learner, steps(), done, plan, run, hosts)
    if any(too_long):
        log(f"{sum(too_long)} conversations were over {max_length} tokens, and were left out.")
