"""Rotary position embedding."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from models.config import DecoderConfig


class Rotation(NamedTuple):
    """By how much each token's heads turn, as [G, N, 1, 1, H / 2]. All layers share it."""

    cos: jax.Array
    sin: jax.Array

    def turn(self, x_GNKQH: jax.Array) -> jax.Array:
        """Turns queries or keys, pairing a head's halves as Hugging Face does."""
        a, b = jnp.split(x_GNKQH, 2, axis=-1)
        halves = [a * self.cos - b * self.sin, b * self.cos + a * self.sin]
        return jnp.concatenate(halves, -1).astype(x_GNKQH.dtype)


def _speeds(config: DecoderConfig) -> jax.Array:
    """The angle by which each pair of a head's values turns from one position to the next."""
    size = config.head_dim
    speeds = 1.0 / config.rope_theta ** (jnp.arange(0, size, 2, dtype=jnp.float32) / size)
    scaling = config.rope_scaling
    if scaling is None:
        return speeds
    # Pairs that turned often within the original context keep their speed, and those that hardly
    # turned are slowed by the factor. Between the two it is a linear blend.
    turns = scaling.original_max_position_embeddings * speeds / (2 * jnp.pi)
    span = scaling.high_freq_factor - scaling.low_freq_factor
    kept = jnp.clip((turns - scaling.low_freq_factor) / span, 0, 1)
    return kept * speeds + (1 - kept) * speeds / scaling.factor


def rotation(positions_GN: jax.Array, config: DecoderConfig) -> Rotation:
    angle = positions_GN[:, :, None, None, None] * _speeds(config)
    # Without the barrier, XLA computes them again for each head of each layer.
    return jax.lax.optimization_barrier(Rotation(jnp.cos(angle), jnp.sin(angle)))
