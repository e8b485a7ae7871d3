"""The update step: gradients summed over micro-batches, then one move of the optimizer."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from flax import nnx

from models.decoder import Decoder
from models.lora import split_trained
from models.mesh import place, sharded_shapes, sharding
from train.packing import Batch

Loss = Callable[[Decoder, Batch], jax.Array]  # summed over the batch's weighted tokens
# On a CPU, all but tiny models train faster without XLA's YNNPACK. Accelerators ignore this.
_NO_YNN = {"xla_cpu_experimental_ynn_fusion_type": ""}


class State(NamedTuple):
    """Arrays, or their shapes with their places on a mesh."""

    weights: Any  # float32, whatever the type that is computed in
    frozen: Any  # empty without LoRA
    optimizer: Any


def state_shapes(decoder: Decoder, optimizer: optax.GradientTransformation, mesh: Any) -> State:
    _, weights, frozen = split_trained(decoder)
    weights = sharded_shapes(weights, mesh, "float32")
    unplaced = jax.tree.map(lambda weight: jax.ShapeDtypeStruct(weight.shape, "float32"), weights)
    return State(
        weights,
        sharded_shapes(frozen, mesh, decoder.compute.dtype),
        sharded_shapes(jax.eval_shape(optimizer.init, unplaced), mesh),
    )


class Learner:
    """A decoder's training state, which each step replaces in place.

    Given a decoder that is only shapes, its state is shapes too: enough to compile or restore.
    """

    def __init__(
        self, decoder: Decoder, optimizer: optax.GradientTransformation, loss: Loss
    ) -> None:
        mesh = decoder.compute.mesh
        assert mesh is not None
        graph, weights, frozen = split_trained(decoder)
        self._graph, self._by_row, whole = graph, sharding(mesh, "batch"), sharding(mesh)
        self.state = self.shapes = state_shapes(decoder, optimizer, mesh)
        places = jax.tree.map(lambda shape: shape.sharding, self.shapes)
        if isinstance(jax.tree.leaves(weights)[0], jax.Array):
            weights, frozen = jax.device_put((weights, frozen), (places.weights, places.frozen))
            fresh = jax.jit(optimizer.init, out_shardings=places.optimizer)(weights)
            self.state = State(weights, frozen, fresh)
        sum_places = (whole, whole, places.weights)
        options = None if decoder.config.tiny else _NO_YNN

        @functools.partial(jax.jit, out_shardings=sum_places)
        def zeros(weights: Any) -> Any:
            return jnp.zeros(()), jnp.zeros(()), optax.tree.zeros_like(weights)

        @functools.partial(
            jax.jit, donate_argnums=0, out_shardings=sum_places, compiler_options=options
        )
        def accumulate(sums: Any, weights: Any, frozen: Any, batch: Batch) -> Any:
            found = jax.value_and_grad(lambda w: loss(nnx.merge(graph, w, frozen), batch))(weights)
            return jax.tree.map(jnp.add, sums, (batch.weights_GN.sum(), *found))

        @functools.partial(
            jax.jit, donate_argnums=(1, 2), out_shardings=(places.weights, places.optimizer, whole)
        )
        def apply(sums: Any, weights: Any, state: Any) -> Any:
            tokens, *totals = sums
            mean, gradients = jax.tree.map(lambda total: total / jnp.maximum(tokens, 1), totals)
            updates, state = optimizer.update(gradients, state, weights)
            metrics = {"loss": mean, "gradient_norm": optax.tree.norm(gradients), "tokens": tokens}
            return optax.apply_updates(weights, updates), state, metrics

        self._zeros, self._accumulate, self._apply = zeros, accumulate, apply

    @property
    def decoder(self) -> Decoder:
        """Valid until the next step."""
        return nnx.merge(self._graph, self.state.weights, self.state.frozen)

    def step(self, batches: Iterable[Batch]) -> dict[str, float]:
        """Of each batch, a host need only have filled in the rows of its own devices."""
        weights, frozen, optimizer = self.state
        sums = self._zeros(weights)
        for batch in batches:
            placed = jax.tree.map(lambda array: place(array, self._by_row), batch)
            sums = self._accumulate(sums, weights, frozen, placed)
        weights, optimizer, metrics = self._apply(sums, weights, optimizer)
        self.state = State(weights, frozen, optimizer)
        found = {name: float(value) for name, value in metrics.items()}
        return found | {"tokens": int(found["tokens"])}

    def compile(self, batch: Batch) -> list[jax.stages.Compiled]:
        """The two programs of a step with micro-batches of this shape. Allocates nothing."""
        weights, frozen, optimizer = self.shapes
        sums = self._zeros.eval_shape(weights)
        placed = jax.tree.map(
            lambda a: jax.ShapeDtypeStruct(a.shape, a.dtype, sharding=self._by_row), batch
        )
        return [
            self._accumulate.lower(sums, weights, frozen, placed).compile(),
            self._apply.lower(sums, weights, optimizer).compile(),
        ]
