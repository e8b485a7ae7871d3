"""Rotary position embedding."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from models.config import DecoderConfig
from models.families import Block


class Rotation(NamedTuple):
    """Where each token turns the two values of a pair, as [G, N, 1, 1, 2, H / 2]."""

    of_first: jax.Array
    of_second: jax.Array

    def turn(self, x_GNKQH: jax.Array) -> jax.Array:
        """Turns queries or keys, pairing a head's halves as Hugging Face does."""
        halves = x_GNKQH.reshape(*x_GNKQH.shape[:-1], 2, -1)
        first, second = jnp.split(halves, 2, axis=-2)
        turned = first * self.of_first + second * self.of_second
        return turned.reshape(x_GNKQH.shape).astype(x_GNKQH.dtype)


def _frequencies(config: DecoderConfig, block: Block) -> jax.Array:
    """The angle by which each pair of a head's values turns from one position to the next."""
    size = config.head_dim
    theta = block.rope_theta or config.rope_theta
    frequencies = block.rope_speed / theta ** (jnp.arange(0, size, 2, dtype=jnp.float32) / size)
    scaling = config.rope_scaling
    if scaling is None:
        return frequencies
    # Pairs that turned often within the original context keep their speed, and those that hardly
    # turned are slowed by the factor. Between the two it is a linear blend.
    turns = scaling.original_max_position_embeddings * frequencies / (2 * jnp.pi)
    span = scaling.high_freq_factor - scaling.low_freq_factor
    kept = jnp.clip((turns - scaling.low_freq_factor) / span, 0, 1)
    return kept * frequencies + (1 - kept) * frequencies / scaling.factor


def rotation(
    positions_GN: jax.Array, config: DecoderConfig, block: int | jax.Array = 0
) -> Rotation:
    """That of the block at this place in the model's pattern.

    Stacked, it is computed once. XLA would compute a bare cosine again for each head.
    """
    frequencies = jax.lax.select_n(block, *(_frequencies(config, b) for b in config.pattern))
    angle = positions_GN[:, :, None, None, None] * frequencies
    cos = jnp.cos(angle)
    sin = jnp.sin(angle)
    return Rotation(jnp.stack([cos, sin], -2), jnp.stack([-sin, cos], -2))
