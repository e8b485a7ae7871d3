"""Rotary position embedding."""

import jax
import jax.numpy as jnp

from models.config import DecoderConfig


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


def rotate(x_GNKQH: jax.Array, positions_GN: jax.Array, config: DecoderConfig) -> jax.Array:
    """Turns queries or keys by their positions, pairing a head's halves as Hugging Face does."""
    angle = positions_GN[:, :, None, None, None] * _speeds(config)
    cos = jnp.cos(angle)
    sin = jnp.sin(angle)
    a, b = jnp.split(x_GNKQH, 2, axis=-1)
    return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], -1).astype(x_GNKQH.dtype)
