"""Attention to caches on a TPU, in Pallas: a step of the grid reads one page of one lane's cache.

The grid ends at the last lane in use. Past its last page a lane asks for that page again, which is
then not fetched. So a step reads only what its slots hold. Shapes: L lanes; the rest as in `lanes`.
"""

import functools
from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental import pallas as pl
from jax.experimental.pallas import tpu

from models.attention.dense import MASKED, KeyValues
from models.attention.lanes import Lanes, by_lane, by_token
from models.attention.softmax import Softmax

_PAGES = (512, 256, 128)  # tokens. Each step of the grid has a cost of its own, so few are better
_MOST_NUMBERS = 2**19  # in a page of all heads, of which the fast memory holds four


def _kernel(
    scale: float, where: Any, seen: Any, q: Any, cache: Any, results: Any, held: Any
) -> None:
    lane = pl.program_id(0)
    number = pl.program_id(1)
    _, _, pages = where
    out, log_total = results

    def keep(so_far: Softmax) -> None:
        for ref, value in zip(held, so_far, strict=True):
            ref[...] = value

    def kept() -> Softmax:
        return Softmax._make(ref[...] for ref in held)

    @pl.when(number == 0)
    def start() -> None:
        keep(Softmax.empty(q.shape))

    @pl.when(number < pages[lane])
    def visit() -> None:
        k_KSH, v_KSH = (page[...] for page in cache)
        product = functools.partial(jnp.einsum, preferred_element_type=jnp.float32)
        scores_KUS = product("kuh,ksh->kus", q[...].astype(k_KSH.dtype), k_KSH) * scale
        shape_US = scores_KUS.shape[1:]
        at_US = number * shape_US[1] + jax.lax.broadcasted_iota(jnp.int32, shape_US, 1)
        scores_KUS += jnp.where(at_US < seen[...], 0.0, MASKED)
        keep(kept().add(scores_KUS, lambda by: product("kus,ksh->kuh", by.astype(q.dtype), v_KSH)))

    @pl.when(number == pl.num_programs(1) - 1)
    def finish() -> None:
        out[...], log_total[...] = kept().result()


def attend_lanes(
    interpret: bool, lanes: Lanes, q_TKQH: jax.Array, cache: KeyValues
) -> tuple[jax.Array, jax.Array]:
    """As `lanes.attend_lanes`, for batches of one lane. 128 must divide the cache's capacity."""
    _, heads, _, capacity, size = cache.k_GKRSH.shape
    q_LKUH, seen_LU = (x[:, 0] for x in by_lane(lanes, q_TKQH))
    fitting = (n for n in _PAGES if capacity % n == 0 and n * heads * size <= _MOST_NUMBERS)
    page = next(fitting, _PAGES[-1])
    pages_L = -(-seen_LU.max(1) // page)

    def of_lane(x: Any) -> pl.BlockSpec:
        rest = x.shape[1:]
        return pl.BlockSpec((None, *rest), lambda lane, *_: (lane, *(0 for _ in rest)))

    def page_at(lane: jax.Array, number: jax.Array, where: Any) -> tuple[Any, ...]:
        group, row, pages = (each[lane] for each in where)
        return group, 0, row, jnp.maximum(jnp.minimum(number, pages - 1), 0), 0

    def wide(*shape: int) -> jax.ShapeDtypeStruct:
        return jax.ShapeDtypeStruct(shape, jnp.float32)

    seen_LU1 = seen_LU[..., None]
    results = [wide(*q_LKUH.shape), wide(*q_LKUH.shape[:-1], 1)]
    own_page = pl.BlockSpec((None, heads, None, page, size), page_at)
    held = jax.eval_shape(lambda: Softmax.empty(q_LKUH.shape[1:]))
    grid = tpu.PrefetchScalarGridSpec(
        num_scalar_prefetch=1,
        # Padding is given the first lane's results, so those are always written.
        grid=(jnp.maximum(lanes.batches, 1), jnp.maximum(pages_L.max(), 1)),
        in_specs=[of_lane(seen_LU1), of_lane(q_LKUH), [own_page, own_page]],
        out_specs=[list(map(of_lane, results))],
        scratch_shapes=[[tpu.VMEM(x.shape, x.dtype) for x in held]],
    )
    ((out_LKUH, log_total_LKU),) = pl.pallas_call(
        functools.partial(_kernel, size**-0.5),
        out_shape=[results],
        grid_spec=grid,
        compiler_params=tpu.CompilerParams(dimension_semantics=("arbitrary", "arbitrary")),
        interpret=interpret,
        name="cached_attention",
    )((lanes.group_IB.ravel(), lanes.row_IB.ravel(), pages_L), seen_LU1, q_LKUH, [*cache])
    return by_token(lanes, out_LKUH), by_token(lanes, log_total_LKU)
