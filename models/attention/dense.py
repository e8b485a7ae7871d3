"""Attention over several blocks of keys, of which some are shared by a whole group.

Shapes: G groups, K key-value heads, R rows of a group, T new tokens of a row, N of a group, Q query
heads per key-value head, S tokens attended to, P prompt tokens, H the size of a head.
"""

import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

import jax
import jax.numpy as jnp
from jax.ad_checkpoint import checkpoint_name

from models.attention.trees import sees

Kernel = Literal["xla", "cudnn", "triton", "splash"]
# The names of results that training may keep for the way back.
ATTENTION = "attention"
PRODUCTS = "products"
MASKED = -1e30  # the score of a masked key
QUERY_CHUNK = 1024


class KeyValues(NamedTuple):
    """One layer's keys and values. R is 1 where all rows of a group share them."""

    k_GKRSH: jax.Array
    v_GKRSH: jax.Array


class Window(NamedTuple):
    """A token sees only the last `size` positions. In a tree, those are not the row's last."""

    positions_GN: jax.Array
    size: int | jax.Array

    @property
    def reach_GN(self) -> jax.Array:
        """The first position that no longer sees each token."""
        return self.positions_GN + self.size


def attend(
    q_GKRTQH: jax.Array, blocks: Sequence[KeyValues], masks_GRTS: Sequence[jax.Array]
) -> jax.Array:
    """One softmax over all blocks; masks broadcast.

    Attending to each block apart and merging by log-sum-exp would give the same output, but the
    library's kernels pass no gradient through that sum.
    """
    g, k, r, t, q, h = q_GKRTQH.shape
    q_GKRTQH = q_GKRTQH * h**-0.5
    scores = []
    for block, mask in zip(blocks, masks_GRTS, strict=True):
        # Folding rows into the queries makes a shared block one matrix product for the group.
        queries = q_GKRTQH.reshape(g, k, block.k_GKRSH.shape[2], -1, h)
        score = jnp.einsum(
            "gkrnh,gkrsh->gkrns", queries, block.k_GKRSH, preferred_element_type=jnp.float32
        )
        scores.append(
            jnp.where(mask[:, None, :, :, None], score.reshape(g, k, r, t, q, -1), MASKED)
        )
    top = functools.reduce(jnp.maximum, [score.max(-1, keepdims=True) for score in scores])
    total = jnp.zeros(())
    out = jnp.zeros(())
    for block, score in zip(blocks, scores, strict=True):
        weights = jnp.exp(score - jax.lax.stop_gradient(top))
        total += weights.sum(-1, keepdims=True)
        values = block.v_GKRSH
        weights = weights.astype(values.dtype).reshape(g, k, values.shape[2], -1, values.shape[3])
        out += jnp.einsum("gkrns,gkrsh->gkrnh", weights, values).reshape(q_GKRTQH.shape)
    return (out / total).astype(q_GKRTQH.dtype)


def attend_packed(
    kernel: Literal["xla", "cudnn"],
    ends_GN: jax.Array,
    q_GNAH: jax.Array,
    k_GNKH: jax.Array,
    v_GNKH: jax.Array,
    window: Window | None = None,
) -> jax.Array:
    """Attention over packed rows under a dense mask, with A query heads in all.

    These kernels skip nothing under a mask, so they get a chunk of queries at a time, with the
    keys up to there.
    """
    length = q_GNAH.shape[1]
    parts = []
    for start in range(0, length, QUERY_CHUNK):
        end = min(start + QUERY_CHUNK, length)
        mask_GTS = sees(jnp.arange(start, end), jnp.arange(end), ends_GN[:, :end])
        if window:
            mask_GTS &= window.positions_GN[:, start:end, None] < window.reach_GN[:, None, :end]
        given = (q_GNAH[:, start:end], k_GNKH[:, :end], v_GNKH[:, :end])
        parts.append(
            jax.nn.dot_product_attention(*given, mask=mask_GTS[:, None], implementation=kernel)
        )
    return checkpoint_name(jnp.concatenate(parts, 1), ATTENTION)
