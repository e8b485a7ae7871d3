"""Attention over packed rows on a CPU: tile by tile, and only the tiles in which a key is seen.

Scores stay in the processor's cache and are computed again on the way back. The loops' lengths
depend on the data, so one compiled program serves every packing.

Shapes: I blocks, each of T tokens with all their query heads (U = T x Q); S keys of a tile; M all
tokens; the rest as in `attention`. Scores have their keys first, so sums over keys are vectorised.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax.ad_checkpoint import checkpoint_name

from models.attention.dense import ATTENTION, MASKED, Window
from models.attention.softmax import Softmax
from models.attention.trees import seen_by_blocks, sees
from models.layers import Attend
from models.products import matmul_float32, rounded, transposed

_QUERIES = 128
_KEYS = 128


class _Block(NamedTuple):
    at_U: jax.Array
    next_M: jax.Array  # for each key, the first from there on that the block sees
    position_U: Any = None  # under a window


class _Keys(NamedTuple):
    ends_M: jax.Array
    reach_M: jax.Array | None = None  # of a window


def _sums(v_SH: jax.Array, weights_SU: jax.Array) -> tuple[jax.Array, jax.Array]:
    """A value of 1 has the product sum the weights too, which spares a pass over them."""
    v_HS = transposed(jnp.concatenate([v_SH, jnp.ones_like(v_SH[..., :1])], -1))
    out_HU, total_U = jnp.split(matmul_float32(v_HS, weights_SU), [v_SH.shape[-1]], -2)
    return total_U, out_HU


def _over_tiles(
    block: _Block, q_KHU: jax.Array, k_KMH: jax.Array, keys: _Keys, visit: Any, start: Any
) -> Any:
    """Folds `visit(carry, scores_KSU, tile, at)`, where `tile` cuts an array like the keys."""

    def step(state: tuple[jax.Array, Any]) -> tuple[jax.Array, Any]:
        at, carry = state
        tile = functools.partial(
            jax.lax.dynamic_slice_in_dim, start_index=at, slice_size=_KEYS, axis=1
        )
        ends_S = jax.lax.dynamic_slice_in_dim(keys.ends_M, at, _KEYS)
        seen_US = sees(block.at_U, at + jnp.arange(_KEYS), ends_S)
        if keys.reach_M is not None:
            reach_S = jax.lax.dynamic_slice_in_dim(keys.reach_M, at, _KEYS)
            seen_US &= block.position_U[:, None] < reach_S
        # A sum is several times as quick as a choice among the scores.
        mask_SU = jax.lax.optimization_barrier(jnp.where(seen_US.T, 0.0, MASKED))
        scores_KSU = matmul_float32(tile(k_KMH), q_KHU) + mask_SU
        return block.next_M[at + _KEYS], visit(carry, scores_KSU, tile, at)

    last = block.at_U[-1]
    return jax.lax.while_loop(lambda state: state[0] <= last, step, (block.next_M[0], start))[1]


@jax.custom_vjp
def _attend(
    blocks: _Block, keys: _Keys, q_IKUH: jax.Array, k_KMH: jax.Array, v_KMH: jax.Array
) -> jax.Array:
    return _forward(blocks, keys, q_IKUH, k_KMH, v_KMH)[0]


def _forward(
    blocks: _Block, keys: _Keys, q_IKUH: jax.Array, k_KMH: jax.Array, v_KMH: jax.Array
) -> Any:
    def visit(so_far: Softmax, scores_KSU: jax.Array, tile: Callable, _: jax.Array) -> Softmax:
        return so_far.add_along(-2, scores_KSU, functools.partial(_sums, tile(v_KMH)))

    def one(given: tuple[_Block, jax.Array]) -> tuple[jax.Array, jax.Array]:
        block, q_KUH = given
        q_KHU = transposed(q_KUH)
        start = Softmax.empty(q_KHU.shape, axis=-2)
        out_KHU, log_total_KU = _over_tiles(block, q_KHU, k_KMH, keys, visit, start).result()
        out_KUH = transposed(out_KHU)
        if q_KUH.dtype == jnp.bfloat16:  # held as bits, which a CPU does not widen
            out_KUH = rounded(out_KUH).view(jnp.uint16)
        return out_KUH, log_total_KU

    held, log_total = checkpoint_name(jax.lax.map(one, (blocks, q_IKUH)), ATTENTION)
    out = held.view(q_IKUH.dtype).astype(jnp.float32)
    return out, (blocks, keys, q_IKUH, k_KMH, v_KMH, held, log_total)


def _backward(kept: Any, d_out_IKUH: jax.Array) -> Any:
    blocks, keys, q_IKUH, k_KMH, v_KMH, out_IKUH, log_total_IKU = kept

    def one(d_keys_values: Any, given: Any) -> Any:
        block, q_KUH, out_KUH, log_total_KU, d_out_KUH = given
        mean_KU = (d_out_KUH * out_KUH.view(q_KUH.dtype)).sum(-1)[:, None]
        q_KHU = transposed(q_KUH)
        d_out_KUH = d_out_KUH.astype(q_KUH.dtype)
        d_out_KHU = transposed(d_out_KUH)

        def visit(sums: Any, scores_KSU: jax.Array, tile: Callable, at: jax.Array) -> Any:
            def add(held_KMH: jax.Array, new_KSH: jax.Array) -> jax.Array:
                summed = tile(held_KMH) + new_KSH
                return jax.lax.dynamic_update_slice_in_dim(held_KMH, summed, at, 1)

            d_q, d_k, d_v = sums
            weights_KSU = jnp.exp(scores_KSU - log_total_KU)
            d_scores_KSU = weights_KSU * (matmul_float32(tile(v_KMH), d_out_KHU) - mean_KU)
            return (
                d_q + matmul_float32(transposed(tile(k_KMH)), d_scores_KSU),
                add(d_k, matmul_float32(d_scores_KSU, q_KUH)),
                add(d_v, matmul_float32(weights_KSU, d_out_KUH)),
            )

        start = (jnp.zeros(q_KHU.shape), *d_keys_values)
        d_q, *rest = _over_tiles(block, q_KHU, k_KMH, keys, visit, start)
        return rest, transposed(d_q)

    by_block = (blocks, q_IKUH, out_IKUH, log_total_IKU, d_out_IKUH)
    d_keys_values, d_q = jax.lax.scan(one, [jnp.zeros(k_KMH.shape)] * 2, by_block)
    return None, None, *(gradient.astype(k_KMH.dtype) for gradient in (d_q, *d_keys_values))


_attend.defvjp(_forward, _backward)


def tiled(ends_GN: jax.Array, window: Window | None = None) -> Attend:
    """Finds the tiles once, for all layers. Rows are joined into one."""
    rows, length = ends_GN.shape
    size = rows * length
    first_G = length * jnp.arange(rows)[:, None]
    count = -(-size // _QUERIES)

    def by_block(x_M: jax.Array, mode: str) -> jax.Array:
        padded = jnp.pad(x_M, [(0, count * _QUERIES - size), *[(0, 0)] * (x_M.ndim - 1)], mode)
        return padded.reshape(count, _QUERIES, *x_M.shape[1:])

    at_IT = by_block(jnp.arange(size), "edge")
    # The last tile may reach past the end, where no key is seen.
    ends_M = jnp.pad((ends_GN + first_G).ravel(), (0, _KEYS))
    keys_M = jnp.arange(size + _KEYS)
    seen_IM = seen_by_blocks(ends_M, _QUERIES)[:count]
    position_IT = None
    reach_M = None
    if window:
        position_IT = by_block(window.positions_GN.ravel(), "edge")
        reach_M = jnp.pad(window.reach_GN.ravel(), (0, _KEYS))
        seen_IM &= position_IT.min(1, keepdims=True) < reach_M
    next_IM = jax.lax.cummin(jnp.where(seen_IM, keys_M, size), 1, reverse=True)

    def attention(q_GNKQH: jax.Array, *keys_values_GNKH: jax.Array) -> tuple[jax.Array, None]:
        _, _, k, q, h = q_GNKQH.shape
        q_ITKQH = by_block(q_GNKQH.reshape(size, k, q, h), "constant")
        q_IKUH = q_ITKQH.swapaxes(1, 2).reshape(count, k, -1, h) * h**-0.5
        keys_values_KMH = (
            jnp.pad(x.reshape(size, k, h).swapaxes(0, 1), [(0, 0), (0, _KEYS), (0, 0)])
            for x in keys_values_GNKH
        )
        position_IU = None if position_IT is None else jnp.repeat(position_IT, q, 1)
        blocks = _Block(jnp.repeat(at_IT, q, 1), next_IM, position_IU)
        out = _attend(blocks, _Keys(ends_M, reach_M), q_IKUH, *keys_values_KMH)
        out_MKQH = out.reshape(count, k, -1, q, h).swapaxes(1, 2).reshape(-1, k, q, h)
        return out_MKQH[:size].reshape(q_GNKQH.shape).astype(q_GNKQH.dtype), None

    return attention
