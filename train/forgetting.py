"""The loss on ordinary chat before and after training, which shows what a run made it forget."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
from flax import nnx

from models.decoder import Decoder
from models.parallel.mesh import make_mesh, own_rows, place, sharding
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import FORMAT, read_versioned, write_json
from openagent_jax.settings import LogSettings, TrainSettings
from sandbox.core.conversation import Conversation
from sandbox.formats.log_files import Log
from train.data.packing import Batch
from train.data.pipeline import Encoder, assemble
from train.job import TrainingJob
from train.methods.loss import sft_loss

BUILT_IN = Path(__file__).parent / "data" / "ordinary_chat.jsonl"
_MOST = 256  # conversations


def read_chat(settings: TrainSettings, is_tiny: bool) -> list[Conversation]:
    """The conversations that `monitor.chat` names. A tiny model has no language to forget."""
    name = settings.monitor.chat
    if name == "none" or (name == "auto" and is_tiny):
        return []
    path = BUILT_IN if name == "auto" else Path(name).expanduser()
    rows = Log(
        path,
        LogSettings(skip_bad_rows=settings.logs.skip_bad_rows),
        "--set=logs.skip_bad_rows=true",
    )
    found = list(itertools.islice((row for row in rows if row.has_assistant_turn), _MOST))
    if not found:
        raise InputError(f"the assistant never speaks in {path}")
    return found


def mean_loss(decoder: Decoder, batches: Sequence[Batch]) -> float:
    """The loss of a trained token. All hosts must call it."""
    graph, weights = nnx.split(decoder)
    assert decoder.compute.mesh is not None
    by_row = sharding(decoder.compute.mesh, "batch")

    @jax.jit
    def sums(weights: Any, batch: Batch) -> tuple[jax.Array, jax.Array]:
        return sft_loss(nnx.merge(graph, weights), batch), batch.weights_GN.sum()

    loss = 0.0
    tokens = 0.0
    for batch in batches:
        batch_loss, batch_tokens = sums(weights, jax.tree.map(lambda x: place(x, by_row), batch))
        loss += float(batch_loss)
        tokens += float(batch_tokens)
    return loss / tokens


class ChatLoss:
    """Measures one run's loss on chat, and keeps it in the run's folder."""

    def __init__(self, job: TrainingJob) -> None:
        self._job = job
        self._file = job.run.chat_loss
        self._batches: Sequence[Batch] = ()
        plan = job.plan
        if rows := read_chat(plan.settings, plan.config.tiny):
            own = own_rows(make_mesh(plan.layout.shape))
            encoder = Encoder(plan.settings, job.world.setup, job.chat(), plan.max_length)
            data = assemble(encoder.share(rows, plan.layout, own), plan.layout, job.hosts)
            if not data.tokens:
                raise InputError("monitor.chat has no conversation within max_length to learn from")
            self._batches = data.batches

    def before(self, decoder: Decoder) -> None:
        if self._batches:
            self._store({"before": mean_loss(decoder, self._batches), "after": None})

    def after(self, decoder: Decoder) -> None:
        """Measures again, unless the run began without a measurement to compare with."""
        if not (self._batches and self._job.hosts.gather(self._file.exists())[0]):
            return
        after = mean_loss(decoder, self._batches)
        if self._job.hosts.leads:
            before = read_versioned(self._file)["before"]
            self._store({"before": before, "after": after})
            log(f"The loss on ordinary chat went from {before:.3f} to {after:.3f}.")

    def _store(self, losses: dict[str, float | None]) -> None:
        if self._job.hosts.leads:
            write_json(self._file, {"format": FORMAT, **losses})
