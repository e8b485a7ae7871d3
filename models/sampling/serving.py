"""A model set up for rollouts on this host's devices."""

from typing import Any

import jax
import jax.numpy as jnp

from models.config import DecoderConfig
from models.layers import Compute
from models.parallel import machines
from models.parallel.mesh import (
    Shape,
    checked_shape,
    make_mesh,
    sharding,
    sizes_that_divide,
    weight_sharding,
)
from openagent_jax.settings import EvalSettings, MeshSettings

_WEIGHTS_SHARE = 0.5  # of a device's memory; the rest is for the caches


def rollout_shape(
    config: DecoderConfig, machine: machines.Machine, asked: MeshSettings, dtype: str
) -> Shape:
    """Splits the weights no more than they need, and first by `tensor`.

    Under `fsdp` they would be gathered again for every token.
    """
    needed = config.parameters * jnp.dtype(dtype).itemsize / (_WEIGHTS_SHARE * machine.memory)

    def size(axis: str, given: int | str, other: int) -> int:
        if isinstance(given, int):
            return given
        sizes = sizes_that_divide(config, axis, max(1, machine.per_host // other))
        return next((n for n in sizes if n * other >= needed), sizes[-1])

    tensor = size("tensor", asked.tensor, asked.fsdp if isinstance(asked.fsdp, int) else 1)
    return checked_shape(config, machine.per_host, size("fsdp", asked.fsdp, tensor), tensor)


def rollout_bytes(
    config: DecoderConfig, machine: machines.Machine, settings: EvalSettings, prompt: int
) -> int:
    """An estimate for one device: its weights, and its caches twice, to leave a step room."""
    dtype, sampler = machine.precision(settings.precision), settings.sampler
    _, fsdp, tensor = rollout_shape(config, machine, settings.mesh, dtype)
    tokens = sampler.groups * (prompt + sampler.group_size * sampler.max_episode_tokens)
    cache = tokens * 2 * config.num_hidden_layers * config.num_key_value_heads * config.head_dim
    return (config.parameters // fsdp + 2 * cache) * jnp.dtype(dtype).itemsize // tensor


def rollout_compute(config: DecoderConfig, settings: EvalSettings) -> Compute:
    """Hosts decode apart, so that none waits for another's episodes."""
    machine = machines.present()
    dtype = machine.precision(settings.precision)
    shape = rollout_shape(config, machine, settings.mesh, dtype)
    return Compute(make_mesh(shape, jax.local_devices()), dtype)


def for_rollouts(weights: Any, compute: Compute) -> Any:
    """Training's weights in the computed type, on this host's devices. All hosts must call it.

    A weight that already lies as it should is not copied.
    """

    def move(path: Any, weight: jax.Array) -> jax.Array:
        assert compute.mesh is not None
        weight = weight.astype(compute.dtype)
        if not weight.is_fully_addressable:
            whole = sharding(weight.sharding.mesh)  # type: ignore[attr-defined]
            weight = jax.device_put(weight, whole).addressable_data(0)
        return jax.device_put(weight, weight_sharding(path, weight.shape, compute.mesh))

    return jax.tree.map_with_path(move, weights)
