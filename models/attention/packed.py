"""Attention over packed rows by the chosen kernel, with each device on its own rows and heads.

Shapes are named as in `gpu`.
"""

import functools
from collections.abc import Callable

import jax
import jax.numpy as jnp

from models.attention.dense import Window, attend_packed
from models.attention.tiles import tiled
from models.attention.trees import with_padding
from models.layers import Attend, Compute
from models.parallel.mesh import shards

_MULTIPLE = 128  # tokens, which every kernel's block divides


def packed_attention(ends_GN: jax.Array, compute: Compute, window: Window | None = None) -> Attend:
    if compute.kernel == "xla" and compute.one_cpu:
        return tiled(ends_GN, window)
    attend = functools.partial(attend_packed, "xla", window=window)
    if compute.kernel != "xla" and not window:  # which no fused kernel has
        attend = functools.partial(_attend_fused, compute)

    def attention(q_GNKQH: jax.Array, *keys_values_GNKH: jax.Array) -> tuple[jax.Array, None]:
        rows, length, _, _, size = q_GNKQH.shape
        q_GNAH = q_GNKQH.reshape(rows, length, -1, size)
        return attend(ends_GN, q_GNAH, *keys_values_GNKH).reshape(q_GNKQH.shape), None

    return attention


def _fused(compute: Compute) -> Callable[..., jax.Array]:
    """Pallas takes a second to import, and a JAX may lack one of its backends."""
    if compute.kernel == "cudnn":
        return functools.partial(attend_packed, "cudnn")
    if compute.kernel == "triton":
        from models.attention.gpu import attend
    else:
        from models.attention.tpu import attend
    return functools.partial(attend, compute.platform == "cpu")


def _attend_fused(compute: Compute, ends_GN: jax.Array, *qkv: jax.Array) -> jax.Array:
    assert compute.mesh is not None
    rows, length = ends_GN.shape
    spare = -length % _MULTIPLE
    padded = [jnp.pad(x, [(0, 0), (0, spare), (0, 0), (0, 0)]) for x in qkv]
    batch = None if rows % shards(compute.mesh) else "batch"  # all read a sampler's single prompt
    by_head = (batch, None, "heads")
    attend = compute.on_each_device(_fused(compute), ((batch,), by_head, by_head, by_head), by_head)
    return attend(with_padding(ends_GN, spare), *padded)[:, :length]
