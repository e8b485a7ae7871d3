"""Attention over several blocks of keys, of which some are shared by a whole group.

Shapes: G groups, K key-value heads, R rows of a group, T new tokens of a row, N of a group, Q query
heads per key-value head, S tokens attended to, P prompt tokens, H the size of a head.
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


def rotate(x_GNKQH: jax.Array, positions_GN: jax.Array, theta: float) -> jax.Array:
    """Rotary position embedding, pairing the two halves of a head as Hugging Face does."""
    size = x_GNKQH.shape[-1]
    speed = 1.0 / theta ** (jnp.arange(0, size, 2, dtype=jnp.float32) / size)
    angle = positions_GN[:, :, None, None, None] * speed
    cos, sin = jnp.cos(angle), jnp.sin(angle)
    a, b = jnp.split(x_GNKQH, 2, axis=-1)
    return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], -1).astype(x_GNKQH.dtype)


def _attend(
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


def attend_rows(
    rows: int,
    past: Sequence[KeyValues],
    masks_GRTS: Sequence[jax.Array],
    q_GNKQH: jax.Array,
    k_GNKH: jax.Array,
    v_GNKH: jax.Array,
) -> tuple[jax.Array, KeyValues]:
    """Rows attend to earlier blocks and, under the last mask, to themselves."""

    def by_head(x: jax.Array) -> jax.Array:
        return jnp.moveaxis(x.reshape(len(x), rows, -1, *x.shape[2:]), 3, 1)

    new = KeyValues(by_head(k_GNKH), by_head(v_GNKH))
    out = _attend(by_head(q_GNKQH), [*past, new], masks_GRTS)
    return jnp.moveaxis(out, 1, 3).reshape(q_GNKQH.shape), new


def attend_prompt_and_rows(
    real_GP: jax.Array, segments_GRT: jax.Array, *qkv: jax.Array
) -> tuple[jax.Array, None]:
    """A group's tokens are its prompt and then its rows, each of which sees the whole prompt."""
    size, (_, rows, length) = real_GP.shape[1], segments_GRT.shape
    first, rest = zip(*(jnp.split(x, [size], axis=1) for x in qkv), strict=True)
    prompt_out, prompt = attend_rows(1, [], [jnp.tri(size, dtype=bool)[None, None]], *first)
    own = jnp.tri(length, dtype=bool) & (segments_GRT[..., :, None] == segments_GRT[..., None, :])
    rows_out, _ = attend_rows(rows, [prompt], [real_GP[:, None, None], own], *rest)
    return jnp.concatenate([prompt_out, rows_out], axis=1), None
