"""The online softmax, which takes keys a block at a time. Every kernel of ours uses it."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp

from models.attention.dense import MASKED


class Softmax(NamedTuple):
    """Attention to the keys so far, before the division.

    Where scores have their keys, `out` has a head's size, and `top` and `total` have 1 or no axis.
    """

    top: jax.Array
    total: jax.Array
    out: jax.Array

    @classmethod
    def empty(cls, shape: tuple[int, ...], axis: int = -1, keepdims: bool = True) -> "Softmax":
        """Only the last axis can be dropped. Triton would compute a kept one for every column."""
        narrow = list(shape)
        narrow[axis] = 1
        ones = jnp.ones(narrow if keepdims else shape[:-1])
        # The first key that is seen fades this total out. Until then it spares a division by 0.
        return cls(MASKED * ones, ones, jnp.zeros(shape))

    def add(self, scores: jax.Array, weigh: Callable[[jax.Array], jax.Array]) -> "Softmax":
        """Adds the keys on the last axis. `weigh` multiplies their weights with their values."""

        def sums(weights: jax.Array) -> tuple[jax.Array, jax.Array]:
            return weights.sum(-1, keepdims=self._keepdims), weigh(weights)

        return self.add_along(-1, scores, sums)

    def add_along(
        self, axis: int, scores: jax.Array, sums: Callable[[jax.Array], tuple[jax.Array, jax.Array]]
    ) -> "Softmax":
        """`sums` gives the total of the weights, and their product with the values."""
        top = jnp.maximum(self.top, scores.max(axis, keepdims=self._keepdims))
        rescale = jnp.exp(self.top - top)
        total, out = sums(jnp.exp(scores - self._spread(top)))
        return Softmax(top, rescale * self.total + total, self._spread(rescale) * self.out + out)

    def result(self) -> tuple[jax.Array, jax.Array]:
        """What each query attends to, and the log of its denominator."""
        return self.out / self._spread(self.total), self.top + jnp.log(self.total)

    @property
    def _keepdims(self) -> bool:
        return self.top.ndim == self.out.ndim

    def _spread(self, of_each_query: jax.Array) -> jax.Array:
        return of_each_query if self._keepdims else of_each_query[..., None]
