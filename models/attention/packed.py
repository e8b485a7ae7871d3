"""Attention over packed rows by the chosen kernel, with each device on its own rows and heads.

Shapes are named as in `gpu`.
"""

import functools
from collections.abc import Callable

import jax
import jax.numpy as jnp

from models.attention.dense import attend_packed
from models.attention.spans import Spans
from models.attention.tiles import tiled
from models.layers import Compute, Mix
from models.parallel.mesh import sharding, shards

_MULTIPLE = 128  # tokens, which every kernel's block divides


def packed_attention(spans_GN: Spans, compute: Compute) -> Mix:
    if compute.kernel == "xla" and compute.one_cpu:
        return tiled(spans_GN)
    attend = functools.partial(attend_packed, "xla")
    if compute.kernel != "xla":
        attend = functools.partial(_on_each_device, compute)

    def mix(q_GNKQH: jax.Array, k_GNKH: jax.Array, v_GNKH: jax.Array) -> tuple[jax.Array, None]:
        rows, length, _, _, size = q_GNKQH.shape
        q_GNAH = q_GNKQH.reshape(rows, length, -1, size)
        return attend(spans_GN, q_GNAH, k_GNKH, v_GNKH).reshape(q_GNKQH.shape), None

    return mix


def _fused(compute: Compute) -> Callable[..., jax.Array]:
    """Pallas is imported only when it is needed, since that takes a second."""
    if compute.kernel == "cudnn":
        return functools.partial(attend_packed, "cudnn")
    from models.attention import gpu, tpu

    attend = gpu.attend if compute.kernel == "triton" else tpu.attend
    return functools.partial(attend, compute.platform == "cpu")


def _on_each_device(compute: Compute, spans_GN: Spans, *qkv: jax.Array) -> jax.Array:
    """The compiler cannot split a fused kernel, so it is given each device's part."""
    mesh = compute.mesh
    assert mesh is not None
    rows, length = spans_GN.start.shape
    spare = -length % _MULTIPLE
    padded = [jnp.pad(x, [(0, 0), (0, spare), (0, 0), (0, 0)]) for x in qkv]
    batch = None if rows % shards(mesh) else "batch"  # all read a sampler's single prompt
    by_row = sharding(mesh, batch).spec
    by_head = sharding(mesh, batch, None, "heads").spec
    attend = jax.shard_map(
        _fused(compute),
        mesh=mesh,
        in_specs=(by_row, by_head, by_head, by_head),
        out_specs=by_head,
        check_vma=False,  # kernels do not say how their results vary over devices
    )
    return attend(spans_GN.padded(spare), *padded)[:, :length]
