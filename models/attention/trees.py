"""Which tokens of a row see which.

A row holds prefix trees, depth first. A token is seen by its subtree, which runs from itself up to
its `end`. Padding is a tree of one token.

Shapes: G rows, N tokens of a row, T tokens that attend, S tokens attended to, I blocks of T.
"""

import jax
import jax.numpy as jnp


def sees(at_T: jax.Array, keys_S: jax.Array, ends_S: jax.Array) -> jax.Array:
    """The mask as [..., T, S], between tokens at these places of a row."""
    at_T1 = at_T[:, None]
    return (keys_S <= at_T1) & (at_T1 < ends_S[..., None, :])


def seen_by_blocks(ends_N: jax.Array, size: int) -> jax.Array:
    """Whether any token of each block of this size sees a key, as [..., I, N]."""
    keys_N = jnp.arange(ends_N.shape[-1])
    first_I1 = keys_N[::size, None]
    return (keys_N < first_I1 + size) & (first_I1 < ends_N[..., None, :])


def with_padding(ends_GN: jax.Array, spare: int) -> jax.Array:
    """With so many more tokens in each row."""
    padded_GN = jnp.pad(ends_GN, [(0, 0), (0, spare)])
    return jnp.maximum(padded_GN, jnp.arange(padded_GN.shape[1]) + 1)
