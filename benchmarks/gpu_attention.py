"""The time of one layer's attention with each kernel, on the work that `gpu_speed` times.

Shapes are named as in `models.attention.dense`.
"""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from benchmarks import gpu_speed
from benchmarks.gpu_checks import runs_here
from benchmarks.gpu_worker import Rows, failed
from benchmarks.ours import examples
from benchmarks.work import timed
from models.attention import comparison
from models.attention.dense import Kernel, KeyValues
from models.attention.packed import packed_attention
from models.buckets import bucket
from models.config import DecoderConfig
from models.layers import Compute
from models.parallel.mesh import make_mesh
from models.sampling.caches import reading
from train.data.packing import pack

_NUDGE = 0.01  # each layer's input depends on the last one's result, so that none is skipped
_CAPACITY = 512  # of a slot: the least that plain attention would read
_STEP_TOKENS = 3  # of a slot


def _drawn(*shapes: tuple[int, ...]) -> list[jax.Array]:
    rng = np.random.default_rng(0)
    drawn = (rng.standard_normal(shape, np.float32) for shape in shapes)
    return [jax.device_put(x.astype(jax.numpy.bfloat16)) for x in drawn]


def _heads(config: DecoderConfig) -> tuple[int, int, int]:
    key_value = config.num_key_value_heads
    return key_value, config.num_attention_heads // key_value, config.head_dim


def _milliseconds(config: DecoderConfig, layers: Callable[..., Any], *given: Any) -> float:
    program = jax.jit(layers)
    seconds, _ = timed(lambda: jax.block_until_ready(program(*given)), 3)
    return 1000 * min(seconds) / config.num_hidden_layers


def _training(config: DecoderConfig, compute: Compute) -> float:
    """There and back, over one row."""
    ends_GN = pack([examples(gpu_speed.episodes_for("training", config))]).ends_GN
    k, q, h = _heads(config)
    keys = (*ends_GN.shape, k, h)

    def layers(ends_GN: jax.Array, *qkv: jax.Array) -> Any:
        attend = packed_attention(ends_GN, compute)

        def layer(_: jax.Array, qkv: Any) -> Any:
            out, back = jax.vjp(lambda *given: attend(*given)[0], *qkv)
            return jax.tree.map(lambda x, gradient: x - _NUDGE * gradient, qkv, back(out))

        return jax.lax.fori_loop(0, config.num_hidden_layers, layer, qkv)

    return _milliseconds(config, layers, ends_GN, *_drawn((*ends_GN.shape, k, q, h), keys, keys))


def _decoding(config: DecoderConfig, compute: Compute) -> float:
    """One step, with every episode half played."""
    slots = gpu_speed.EPISODES["rollouts"]
    cached_S = np.full(slots, gpu_speed.TURNS * (gpu_speed.READ + gpu_speed.WRITTEN) // 2)
    tokens = _STEP_TOKENS * slots
    step = comparison.make_step(cached_S, np.full(slots, _STEP_TOKENS), tokens)
    k, q, h = _heads(config)
    prompt_shape = (1, k, 1, bucket(gpu_speed.PROMPT, per_octave=1, step=_CAPACITY), h)
    own_shape = (1, k, slots, _CAPACITY, h)

    def layers(step: Any, length_G: jax.Array, q_ATKQH: jax.Array, *caches: KeyValues) -> Any:
        read = reading(step, length_G, slots, compute)

        def layer(_: jax.Array, q_ATKQH: jax.Array) -> jax.Array:
            return q_ATKQH + _NUDGE * read(q_ATKQH, *caches)

        return jax.lax.fori_loop(0, config.num_hidden_layers, layer, q_ATKQH)

    caches = (KeyValues(*_drawn(shape, shape)) for shape in (prompt_shape, own_shape))
    given = (step, np.array([gpu_speed.PROMPT]), *_drawn((1, tokens, k, q, h)), *caches)
    return _milliseconds(config, layers, *given)


def timings(config: DecoderConfig) -> Rows:
    """cuDNN has no form for decoding, so plain attention serves there."""
    mesh = make_mesh(devices=jax.local_devices()[:1])
    contests: tuple[tuple[str, Any, tuple[Kernel, ...]], ...] = (
        ("training", _training, ("triton", "cudnn", "xla")),
        ("decoding", _decoding, ("triton", "xla")),
    )
    for use, measure, kernels in contests:
        for kernel in filter(runs_here, kernels):
            try:
                took = measure(config, Compute(mesh, "bfloat16", kernel=kernel))
                figures = {"milliseconds_a_layer": took, "passed": True}
            except Exception as error:
                figures = failed(error)
            yield {"use": use, "kernel": kernel} | figures
