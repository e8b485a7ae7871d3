"""Attention over several blocks of keys, of which some are shared by a whole group.

Shapes: G groups, K key-value heads, R rows of a group, T new tokens, Q query heads per key-value
head, S tokens attended to, H the size of a head.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp


class KeyValues(NamedTuple):
    """One layer's keys and values. R is 1 where all rows of a group share them."""

    k_GKRSH: jax.Array
    v_GKRSH: jax.Array


def rotate(x_GKRTQH: jax.Array, positions_GRT: jax.Array, theta: float) -> jax.Array:
    """Rotary position embedding, pairing the two halves of a head as Hugging Face does."""
    size = x_GKRTQH.shape[-1]
    speed = 1.0 / theta ** (jnp.arange(0, size, 2, dtype=jnp.float32) / size)
    angle = positions_GRT[:, None, :, :, None, None] * speed
    cos, sin = jnp.cos(angle), jnp.sin(angle)
    a, b = jnp.split(x_GKRTQH, 2, axis=-1)
    return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], -1).astype(x_GKRTQH.dtype)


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
        scores.append(jnp.where(mask[:, None, :, :, None], score.reshape(g, k, r, t, q, -1), -1e30))
    top = functools.reduce(jnp.maximum, [score.max(-1, keepdims=True) for score in scores])
    total, out = jnp.zeros(()), jnp.zeros(())
    for block, score in zip(blocks, scores, strict=True):
        weights = jnp.exp(score - jax.lax.stop_gradient(top))
        total += weights.sum(-1, keepdims=True)
        values = block.v_GKRSH
        weights = weights.astype(values.dtype).reshape(g, k, values.shape[2], -1, values.shape[3])
        out += jnp.einsum("gkrns,gkrsh->gkrnh", weights, values).reshape(q_GKRTQH.shape)
    return (out / total).astype(q_GKRTQH.dtype)
