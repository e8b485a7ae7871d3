"""Attention to caches on an NVIDIA card, in Pallas: a program reads what one lane sees of one head.

So a step costs what its slots hold, and an idle slot costs nothing. Shapes: L lanes; the rest as in
`lanes`.
"""

import functools
from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental import pallas as pl
from jax.experimental.pallas import triton

from models.attention.dense import MASKED, KeyValues
from models.attention.gpu import BLOCK, product, triton_size, write
from models.attention.lanes import Lanes, by_lane, by_token
from models.attention.softmax import Softmax


def _kernel(
    scale: float, group: Any, row: Any, seen: Any, q: Any, cache: Any, out: Any, log_total: Any
) -> None:
    lane = pl.program_id(0)
    head = pl.program_id(1)
    q_UH = q[...]
    seen_U = seen[...]
    where = (group[lane], head, row[lane])

    def visit(page: jax.Array, so_far: Softmax) -> Softmax:
        k_SH, v_SH = (held[*where, pl.ds(page * BLOCK, BLOCK)] for held in cache)
        at_S = page * BLOCK + jnp.arange(BLOCK)
        scores_US = jnp.where(at_S < seen_U[:, None], product(q_UH, k_SH.T) * scale, MASKED)
        return so_far.add(scores_US, lambda by: product(by, v_SH))

    pages = pl.cdiv(seen_U.max(), BLOCK)
    found = jax.lax.fori_loop(0, pages, visit, Softmax.empty(q_UH.shape, keepdims=False))
    write(found, out, log_total)


def attend_lanes(
    interpret: bool, lanes: Lanes, q_TKQH: jax.Array, cache: KeyValues
) -> tuple[jax.Array, jax.Array]:
    """As `lanes.attend_lanes`. `BLOCK` must divide the cache's capacity."""
    q_LKUH, seen_LU = (jax.lax.collapse(x, 0, 2) for x in by_lane(lanes, q_TKQH))
    count, heads, used, size = q_LKUH.shape
    queries = triton_size(used)
    # Only a head of an unusual size is padded, which copies its cache.
    spare = (0, triton_size(size) - size)
    q_LKUH = jnp.pad(q_LKUH, [(0, 0), (0, 0), (0, queries - used), spare])
    padded = [jnp.pad(held, [*[(0, 0)] * 4, spare]) for held in cache]
    seen_LU = jnp.pad(seen_LU, [(0, 0), (0, queries - used)])

    whole = pl.BlockSpec()
    own_seen = pl.BlockSpec((None, queries), lambda lane, head: (lane, 0))
    own_vectors = pl.BlockSpec((None, None, *q_LKUH.shape[2:]), lambda *at: (*at, 0, 0))
    own_numbers = pl.BlockSpec((None, None, queries), lambda *at: (*at, 0))
    out_LKUH, log_total_LKU = pl.pallas_call(
        functools.partial(_kernel, size**-0.5),
        out_shape=[
            jax.ShapeDtypeStruct(q_LKUH.shape, q_LKUH.dtype),
            jax.ShapeDtypeStruct(q_LKUH.shape[:3], jnp.float32),
        ],
        grid=(count, heads),
        in_specs=[whole, whole, own_seen, own_vectors, [whole, whole]],
        out_specs=[own_vectors, own_numbers],
        compiler_params=triton.CompilerParams(num_warps=4, num_stages=2),
        interpret=interpret,
        name="cached_attention",
    )(lanes.group_IB.ravel(), lanes.row_IB.ravel(), seen_LU, q_LKUH, padded)

    out_TKQH = by_token(lanes, out_LKUH[:, :, :used, :size])
    return out_TKQH.astype(jnp.float32), by_token(lanes, log_total_LKU[:, :, :used, None])
