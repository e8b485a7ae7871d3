"""The update step: gradients summed over micro-batches, then one move of the optimizer."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import optax
from flax import nnx
from jax.sharding import Mesh

from models.decoder import Decoder
from models.mesh import by_group, replicated
from train.packing import Batch

Loss = Callable[[Decoder, Batch], jax.Array]  # summed over the batch's weighted tokens


class Learner:
    """A decoder's weights and their optimizer state, which each step replaces in place."""

    def __init__(
        self, decoder: Decoder, optimizer: optax.GradientTransformation, loss: Loss, mesh: Mesh
    ) -> None:
        graph, weights = nnx.split(decoder)
        self._graph, self._mesh = graph, mesh
        everywhere = replicated(mesh)
        self.weights = jax.device_put(nnx.to_pure_dict(weights), everywhere)
        self.optimizer_state = jax.jit(optimizer.init, out_shardings=everywhere)(self.weights)

        def accumulate(sums: Any, weights: Any, batch: Batch) -> Any:
            found = jax.value_and_grad(lambda w: loss(nnx.merge(graph, w), batch))(weights)
            return jax.tree.map(jnp.add, sums, found)

        def apply(sums: Any, weights: Any, state: Any, tokens: float) -> Any:
            mean, gradients = jax.tree.map(lambda total: total / tokens, sums)
            updates, state = optimizer.update(gradients, state, weights)
            metrics = {"loss": mean, "gradient_norm": optax.tree.norm(gradients)}
            return optax.apply_updates(weights, updates), state, metrics

        self._zeros = jax.jit(
            lambda w: (jnp.zeros(()), optax.tree.zeros_like(w)), out_shardings=everywhere
        )
        self._accumulate = jax.jit(accumulate, donate_argnums=0, out_shardings=everywhere)
        self._apply = jax.jit(apply, donate_argnums=(1, 2), out_shardings=everywhere)

    @property
    def decoder(self) -> Decoder:
        """Valid until the next step."""
        return nnx.merge(self._graph, self.weights)

    def step(self, batches: Sequence[Batch]) -> dict[str, float]:
        sums = self._zeros(self.weights)
        for batch in batches:
            sums = self._accumulate(sums, self.weights, jax.device_put(batch, by_group(self._mesh)))
        tokens = sum(float(batch.weights_GRT.sum()) for batch in batches)
        self.weights, self.optimizer_state, metrics = self._apply(
            sums, self.weights, self.optimizer_state, max(tokens, 1.0)
        )
        return {name: float(value) for name, value in metrics.items()} | {"tokens": int(tokens)}
