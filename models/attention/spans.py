"""Prompts and episodes laid end to end in rows, and which tokens may see which.

Shapes: G rows, N tokens of a row, T tokens that attend, S tokens attended to.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp


class Spans(NamedTuple):
    """What each token may see, as indices into its row. A prompt's tokens have no prompt."""

    start: Any  # of the episode or prompt that it is in; padding starts at itself
    prompt_start: Any
    prompt_end: Any

    def positions(self) -> jax.Array:
        """Where each token would stand in a conversation of its own."""
        at_N = jnp.arange(self.start.shape[-1])
        return at_N - self.start + self.prompt_end - self.prompt_start

    def padded(self, spare: int) -> "Spans":
        """With so many more tokens in each row, of which each sees only itself."""
        start, prompt_start, prompt_end = (jnp.pad(edge, [(0, 0), (0, spare)]) for edge in self)
        at_N = jnp.arange(start.shape[1])
        return Spans(jnp.where(at_N < len(at_N) - spare, start, at_N), prompt_start, prompt_end)

    def sees(self, at_T: jax.Array, keys_S: jax.Array) -> jax.Array:
        """The mask as [..., T, S], given that these are the spans of the tokens `at_T`."""
        start, prompt_start, prompt_end = (edge[..., None] for edge in self)
        own = (start <= keys_S) & (keys_S <= at_T[..., None])
        return own | ((prompt_start <= keys_S) & (keys_S < prompt_end))
