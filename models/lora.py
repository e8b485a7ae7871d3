"""LoRA: low-rank adapters on every matrix of the top layers, with the other weights frozen."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx

from models.decoder import Decoder
from models.layers import Linear
from models.parallel.mesh import place, weight_sharding
from openagent_jax.seeds import stream
from openagent_jax.settings import LoraSettings


def adapted(decoder: Decoder) -> list[tuple[tuple[Any, ...], Linear]]:
    """The matrices that can take an adapter, each with its path."""
    modules = nnx.iter_modules(decoder)
    return [(path, m) for path, m in modules if isinstance(m, Linear) and path[0] == "layers"]


def adapter_shapes(linear: Linear, rank: int) -> dict[str, tuple[int, int]]:
    inputs, outputs = linear.kernel.shape
    return {"lora_a": (inputs, rank), "lora_b": (rank, outputs)}


def add_adapters(decoder: Decoder, settings: LoraSettings, seed: int = 0) -> None:
    """Adds adapters as PEFT does, at no effect. A decoder that is only shapes gets only shapes."""
    mesh = decoder.compute.mesh
    lowest = 0 if settings.layers == "all" else len(decoder.layers) - settings.layers
    for path, linear in adapted(decoder):
        if not settings.rank or path[1] < lowest:
            continue
        rng = np.random.default_rng(stream("lora", seed, *path).getrandbits(64))
        for name, shape in adapter_shapes(linear, settings.rank).items():
            value: Any = jax.ShapeDtypeStruct(shape, jnp.float32)
            if mesh and isinstance(linear.kernel.get_value(), jax.Array):
                bound = shape[0] ** -0.5 if name == "lora_a" else 0
                drawn = rng.uniform(-bound, bound, shape).astype(np.float32)
                value = place(drawn, weight_sharding((*path, name), shape, mesh))
            setattr(linear, name, nnx.LoRAParam(value))
        linear.lora_scale = settings.alpha / settings.rank


def merge_adapters(decoder: Decoder) -> None:
    for _, linear in adapted(decoder):
        if linear.lora_scale:
            kernel = linear.kernel[...]
            change = jnp.matmul(linear.lora_a[...], linear.lora_b[...], precision="highest")
            merged = (kernel + linear.lora_scale * change).astype(kernel.dtype)
            linear.kernel.set_value(jax.device_put(merged, kernel.sharding))
            linear.lora_scale = 0.0
            del linear.lora_a, linear.lora_b


def split_trained(decoder: Decoder) -> tuple[Any, Any, Any]:
    """The graph, the weights that training changes, and the frozen ones: none without LoRA."""
    graph, state = nnx.split(decoder)
    adapters, rest = nnx.split_state(state, nnx.LoRAParam, ...)
    trained, frozen = (adapters, rest) if adapters else (rest, adapters)
    return graph, nnx.to_pure_dict(trained), nnx.to_pure_dict(frozen)
