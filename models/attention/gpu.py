"""Flash attention over packed rows for NVIDIA cards, in Pallas. It skips masked blocks.

A program takes one block of one head, and loops over a list of the blocks that it has to do with.
So a prefix's keys are held once, and branches that do not see each other cost nothing.

Shapes: I blocks of queries and J of keys, each of T or S tokens; A query heads; the rest as in
`dense`.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax.ad_checkpoint import checkpoint_name
from jax.experimental import pallas as pl
from jax.experimental.pallas import triton

from models.attention.dense import ATTENTION, MASKED
from models.attention.softmax import Softmax
from models.attention.trees import seen_by_blocks, sees

BLOCK = 64  # tokens. With heads of 128, the way back then fits a consumer card's shared memory
_SMALLEST = 16  # side of a matrix that Triton multiplies


class _Visits(NamedTuple):
    """For each block, the blocks that it visits. Those past its count mean nothing."""

    count: Any
    order: Any


class _Queries(NamedTuple):
    """What the way back knows of each query."""

    q: Any
    d_out: Any
    log_total: Any  # of its softmax's denominator
    mean: Any  # of the gradients of its weights


def write(found: Softmax, out: Any, log_total: Any) -> None:
    out_TH, log_total[...] = found.result()
    out[...] = out_TH.astype(out.dtype)


def triton_size(size: int) -> int:
    """The next size that Triton takes for the side of a matrix."""
    return max(_SMALLEST, pl.next_power_of_2(size))


def visible_blocks(ends_GN: jax.Array) -> jax.Array:
    """Whether any query of a block sees any key of another, as [G, I, J]."""
    seen_GIN = seen_by_blocks(ends_GN, BLOCK)
    return seen_GIN.reshape(*seen_GIN.shape[:2], -1, BLOCK).any(-1)


def _visits(visible: jax.Array) -> _Visits:
    order = jnp.argsort(~visible, axis=-1)
    return _Visits(visible.sum(-1, keepdims=True), order)


def _block(refs: Any, number: jax.Array) -> Any:
    """Loads one block of each of these whole rows."""
    return jax.tree.map(lambda ref: ref[pl.ds(number * BLOCK, BLOCK)], refs)


def product(left: jax.Array, right: jax.Array) -> jax.Array:
    return jnp.dot(left.astype(right.dtype), right, preferred_element_type=jnp.float32)


def _scores(
    scale: float, ends: Any, q_TH: jax.Array, k_SH: jax.Array, i: jax.Array, j: jax.Array
) -> jax.Array:
    within = jnp.arange(BLOCK)
    seen_TS = sees(i * BLOCK + within, j * BLOCK + within, _block(ends, j))
    return jnp.where(seen_TS, product(q_TH, k_SH.T) * scale, MASKED)


def _forward_kernel(
    scale: float, visits: _Visits, ends: Any, q: Any, keys_values: Any, out: Any, log_total: Any
) -> None:
    i = pl.program_id(0)
    q_TH = _block(q, i)

    def visit(number: jax.Array, so_far: Softmax) -> Softmax:
        j = visits.order[number]
        k_SH, v_SH = _block(keys_values, j)
        return so_far.add(_scores(scale, ends, q_TH, k_SH, i, j), lambda by: product(by, v_SH))

    found = jax.lax.fori_loop(0, visits.count[0], visit, Softmax.empty(q_TH.shape, keepdims=False))
    write(found, out, log_total)


def _weights_and_gradient(
    scale: float, scores_TS: jax.Array, queries: _Queries, v_SH: jax.Array
) -> tuple[jax.Array, jax.Array]:
    """The softmax's weights, and the gradient of the products of queries and keys."""
    weights_TS = jnp.exp(scores_TS - queries.log_total[:, None])
    d_weights_TS = product(queries.d_out, v_SH.T)
    return weights_TS, weights_TS * (d_weights_TS - queries.mean[:, None]) * scale


def _queries_kernel(
    scale: float, visits: _Visits, ends: Any, rows: _Queries, keys_values: Any, d_q: Any
) -> None:
    i = pl.program_id(0)
    queries = _block(rows, i)

    def visit(number: jax.Array, d_q_TH: jax.Array) -> jax.Array:
        j = visits.order[number]
        k_SH, v_SH = _block(keys_values, j)
        scores_TS = _scores(scale, ends, queries.q, k_SH, i, j)
        _, d_scores_TS = _weights_and_gradient(scale, scores_TS, queries, v_SH)
        return d_q_TH + product(d_scores_TS, k_SH)

    d_q_TH = jax.lax.fori_loop(0, visits.count[0], visit, jnp.zeros(d_q.shape))
    d_q[...] = d_q_TH.astype(d_q.dtype)


def _keys_kernel(
    scale: float,
    visits: _Visits,
    ends: Any,
    rows: _Queries,
    keys_values: Any,
    d_k: Any,
    d_v: Any,
) -> None:
    j = pl.program_id(0)
    k_SH, v_SH = _block(keys_values, j)

    def visit(number: jax.Array, sums: tuple[jax.Array, ...]) -> tuple[jax.Array, ...]:
        d_k_SH, d_v_SH = sums
        i = visits.order[number]
        queries = _block(rows, i)
        scores_TS = _scores(scale, ends, queries.q, k_SH, i, j)
        weights_TS, d_scores_TS = _weights_and_gradient(scale, scores_TS, queries, v_SH)
        d_k_SH += product(d_scores_TS.astype(k_SH.dtype).T, queries.q)
        d_v_SH += product(weights_TS.astype(k_SH.dtype).T, queries.d_out)
        return d_k_SH, d_v_SH

    zeros_SH = jnp.zeros(d_k.shape)
    d_k[...], d_v[...] = jax.lax.fori_loop(0, visits.count[0], visit, (zeros_SH, zeros_SH))


def _launch(
    kernel: Callable[..., None],
    scale: float,
    interpret: bool,
    given: tuple[_Visits, jax.Array, Any, tuple[jax.Array, jax.Array]],
    results: list[jax.ShapeDtypeStruct],
) -> list[jax.Array]:
    """Runs a program for each block, query head and row. It writes that block of each result."""
    visits, _, queries, keys_values = given
    rows, length, heads, _ = results[0].shape

    def whole_row(x: jax.Array) -> pl.BlockSpec:
        shared_by = heads // x.shape[2]
        rest = x.shape[3:]
        return pl.BlockSpec(
            (None, length, None, *rest),
            lambda block, head, row: (row, 0, jax.lax.div(head, shared_by), *(0 for _ in rest)),
        )

    def own_block(x: jax.ShapeDtypeStruct) -> pl.BlockSpec:
        rest = x.shape[3:]
        return pl.BlockSpec(
            (None, BLOCK, None, *rest),
            lambda block, head, row: (row, block, head, *(0 for _ in rest)),
        )

    def own_list(x: jax.Array) -> pl.BlockSpec:
        return pl.BlockSpec((None, None, x.shape[2]), lambda block, head, row: (row, block, 0))

    return pl.pallas_call(
        functools.partial(kernel, scale),
        out_shape=results,
        grid=(length // BLOCK, heads, rows),
        in_specs=[
            jax.tree.map(own_list, visits),
            pl.BlockSpec((None, length), lambda block, head, row: (row, 0)),
            *jax.tree.map(whole_row, (queries, keys_values)),
        ],
        out_specs=list(map(own_block, results)),
        compiler_params=triton.CompilerParams(num_warps=4, num_stages=2),
        interpret=interpret,
        name=f"packed_attention{kernel.__name__}",
    )(*given)


def _forward(
    scale: float, interpret: bool, ends_GN: jax.Array, q_GNAH: jax.Array, keys_values: Any
) -> tuple[jax.Array, Any]:
    given = (_visits(visible_blocks(ends_GN)), ends_GN, q_GNAH, keys_values)
    results = [
        jax.ShapeDtypeStruct(q_GNAH.shape, q_GNAH.dtype),
        jax.ShapeDtypeStruct(q_GNAH.shape[:3], jnp.float32),
    ]
    found = _launch(_forward_kernel, scale, interpret, given, results)
    out_GNAH, log_total_GNA = checkpoint_name(found, ATTENTION)
    return out_GNAH, (ends_GN, q_GNAH, keys_values, out_GNAH, log_total_GNA)


def _backward(scale: float, interpret: bool, kept: Any, d_out_GNAH: jax.Array) -> Any:
    ends_GN, q_GNAH, keys_values, out_GNAH, log_total_GNA = kept
    mean_GNA = (d_out_GNAH.astype(jnp.float32) * out_GNAH).sum(-1)
    given = (ends_GN, _Queries(q_GNAH, d_out_GNAH, log_total_GNA, mean_GNA), keys_values)
    visible_GIJ = visible_blocks(ends_GN)
    narrow = jax.ShapeDtypeStruct(q_GNAH.shape, q_GNAH.dtype)
    wide = jax.ShapeDtypeStruct(q_GNAH.shape, jnp.float32)
    (d_q,) = _launch(_queries_kernel, scale, interpret, (_visits(visible_GIJ), *given), [narrow])
    # Each query head has its own sums, so that a prompt's blocks, which all see, are spread out.
    by_keys = (_visits(visible_GIJ.mT), *given)
    by_head = _launch(_keys_kernel, scale, interpret, by_keys, [wide, wide])
    rows, length, heads, size = keys_values[0].shape
    summed = (x.reshape(rows, length, heads, -1, size).sum(3) for x in by_head)
    return None, d_q, tuple(x.astype(q_GNAH.dtype) for x in summed)


@functools.partial(jax.custom_vjp, nondiff_argnums=(0, 1))
def _attend(
    scale: float, interpret: bool, ends_GN: jax.Array, q_GNAH: jax.Array, keys_values: Any
) -> jax.Array:
    return _forward(scale, interpret, ends_GN, q_GNAH, keys_values)[0]


_attend.defvjp(_forward, _backward)


def attend(
    interpret: bool, ends_GN: jax.Array, q_GNAH: jax.Array, k_GNKH: jax.Array, v_GNKH: jax.Array
) -> jax.Array:
    """N must be a multiple of `BLOCK`. With `interpret` it runs on any device, slowly."""
    size = q_GNAH.shape[-1]
    spare = triton_size(size) - size
    edges = [(0, 0), (0, 0), (0, 0), (0, spare)]
    q, k, v = (jnp.pad(x, edges) for x in (q_GNAH, k_GNKH, v_GNKH))
    return _attend(size**-0.5, interpret, ends_GN, q, (k, v))[..., :size]
