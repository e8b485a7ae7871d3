"""GRPO's objective: advantages within a group, and the clipped loss on the agent's own tokens."""

import collections
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import jax
import jax.numpy as jnp
import numpy as np

from models.buckets import bucket
from models.decoder import Decoder
from models.io.chat import Example
from openagent_jax.settings import GrpoSettings
from train.data.packing import Batch, Branch, branch_of, depth_first, length, pack, split
from train.methods.loss import token_losses
from train.planning.layout import Layout
from train.update import Objective

GIVEN = 1.0  # in place of the log-probability of a token that was not drawn: its ratio is 1


@dataclass(frozen=True)
class Sampled(Example):
    """A rollout's tokens. The last two have an entry for each that is trained."""

    written: tuple[int, ...]  # an end of turn may differ from the template's, which `ids` has
    log_probs: tuple[float, ...]


@dataclass(frozen=True)
class Weighed(Sampled):
    advantage: float
    weight: float  # of each of its tokens


def advantages(rewards: Sequence[float], min_std: float = 0.0) -> list[float]:
    """Each reward less the mean, in sample standard deviations. All are 0 if all are equal.

    `min_std` keeps a group that differs only in format from weighing as much as any other.
    """
    if len(set(rewards)) == 1:
        return [0.0] * len(rewards)
    unit = max(float(np.std(rewards, ddof=1)), min_std) + 1e-4
    return ((np.array(rewards) - np.mean(rewards)) / unit).tolist()


def weigh(rollouts: Sequence[Sampled], gains: Sequence[float], keep_all: bool) -> list[Weighed]:
    """Gives rollouts their weights. Those without an advantage go, and equal ones merge.

    Each rollout weighs the same, however long. Over all of them, a token's mean weight is 1.
    """
    usual = fmean([len(r.written) for r in rollouts if r.written] or [0])
    keys = [(r.prompt, r.ids, r.written, gain) for r, gain in zip(rollouts, gains, strict=True)]
    copies = collections.Counter(keys)
    distinct = dict(zip(keys, rollouts, strict=True))
    return [
        Weighed(
            **vars(rollout), advantage=key[-1], weight=copies[key] * usual / len(rollout.written)
        )
        for key, rollout in distinct.items()
        if rollout.written and (key[-1] or keep_all)
    ]


@branch_of.register
def _branch_of_rollout(rollout: Weighed) -> Branch:
    """The loss is not linear in these columns, so rollouts share only places where they agree."""
    root, columns_TC, trained_T = branch_of(Example(rollout.prompt, rollout.ids, rollout.trained))
    drawn_T = trained_T != 0
    columns_TC = np.pad(columns_TC, [(0, 0), (0, 2)])
    _, targets_T, advantages_T, sampled_T = columns_TC.T
    targets_T[drawn_T] = rollout.written
    advantages_T[drawn_T] = rollout.advantage
    sampled_T[drawn_T] = rollout.log_probs
    return Branch(root, columns_TC, drawn_T * rollout.weight)


def pack_rollouts(rows: Sequence[Sequence[Weighed]], width: int | None = None) -> Batch:
    return pack(rows, width, further=2)


def make_batches(rollouts: Sequence[Weighed], layout: Layout, step: int = 512) -> list[Batch]:
    """Deals equal shares to the devices. Rows grow by `step`, which is coarser than SFT's."""
    ordered = depth_first(rollouts)
    size = -(-len(ordered) // layout.rows)
    shares = (ordered[row * size : (row + 1) * size] for row in range(layout.rows))
    parts = (split(share, layout.episodes, layout.tokens) for share in shares)
    return [
        pack_rollouts(rows, bucket(max(map(length, rows)), step=step))
        for rows in itertools.zip_longest(*parts, fillvalue=())
    ]


def objective(settings: GrpoSettings, vocabulary: int | None = None) -> Objective:
    def loss(decoder: Decoder, batch: Batch, *start: Decoder) -> dict[str, jax.Array]:
        def log_probs(model: Decoder) -> jax.Array:
            return -token_losses(model, batch, settings.temperature, vocabulary)

        now = log_probs(decoder)
        gains = batch.advantages_GN
        sampled = batch.sampled_GN
        assert gains is not None and sampled is not None
        change = now - jnp.where(sampled == GIVEN, jax.lax.stop_gradient(now), sampled)
        plain = jnp.exp(change) * gains
        clipped = jnp.clip(jnp.exp(change), 1 - settings.clip, 1 + settings.clip) * gains
        # Schulman's k3 estimate. The limit keeps one most unlikely token from overflowing.
        gap = jnp.clip(log_probs(start[0]) - now, max=20) if start else jnp.zeros_like(now)
        kl = jnp.exp(gap) - gap - 1
        found = {
            "loss": settings.kl * kl - jnp.where(clipped < plain, clipped, plain),
            "kl": kl,
            "clipped_share": clipped < plain,
            "sampler_gap": jnp.abs(change),
        }
        return {name: (value * batch.weights_GN).sum() for name, value in found.items()}

    return Objective(loss, ("kl", "clipped_share", "sampler_gap"), has_reference=settings.kl > 0)
