"""Random weights and tokens in a model's true shapes, for measuring without a download."""

import functools

import jax
import numpy as np
from flax import nnx

from models.config import DecoderConfig
from models.decoder import Decoder, abstract_decoder
from models.io.chat import Example
from models.layers import Compute
from models.parallel.mesh import sharded_shapes


@functools.cache
def _drawing(shape: jax.ShapeDtypeStruct) -> jax.stages.Wrapped:
    def draw(seed: int) -> jax.Array:
        noise = 0.02 * jax.random.normal(jax.random.key(seed), shape.shape, shape.dtype)
        return noise + (shape.ndim == 1)  # norms start near 1

    return jax.jit(draw, out_shardings=shape.sharding)


def random_decoder(config: DecoderConfig, compute: Compute, dtype: str) -> Decoder:
    assert compute.mesh is not None
    graph, state = nnx.split(abstract_decoder(config, compute))
    shapes, tree = jax.tree.flatten(sharded_shapes(nnx.to_pure_dict(state), compute.mesh, dtype))
    weights = [_drawing(shape)(seed) for seed, shape in enumerate(shapes)]
    return nnx.merge(graph, jax.tree.unflatten(tree, weights))


def random_group(config: DecoderConfig, size: int, prompt: int, own: int) -> list[Example]:
    """Episodes of `own` tokens after one prompt."""
    rng = np.random.default_rng(0)
    shared, *rest = (tuple(rng.integers(0, config.vocab_size, n)) for n in [prompt, *[own] * size])
    return [Example(shared, ids, (False, *[True] * (own - 1))) for ids in rest]
