"""The update step: gradients summed over micro-batches, then one move of the optimizer."""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from flax import nnx

from models.decoder import Decoder
from models.layers import Compute
from models.lora import split_trained
from models.parallel.mesh import place, sharded_shapes, sharding
from models.products import WIDE_VECTORS
from models.sampling import serving
from train.data.packing import Batch
from train.scratch import Scratch

Loss = Callable[[Decoder, Batch], jax.Array]  # summed over the batch's weighted tokens


class State(NamedTuple):
    """Arrays, or their shapes with their places on a mesh."""

    weights: Any  # float32, whatever the type that is computed in
    frozen: Any  # empty without LoRA
    optimizer: Any
    reference: Any  # the first weights, if the loss needs them. With LoRA they are the frozen ones


class Objective(NamedTuple):
    """A loss that gives a dict of sums: `loss`, and the reports."""

    sums: Callable[..., dict[str, jax.Array]]
    reports: tuple[str, ...] = ()
    has_reference: bool = False  # whether it takes the starting model, after the batch


def as_objective(loss: Loss) -> Objective:
    return Objective(lambda decoder, batch: {"loss": loss(decoder, batch)})


def state_shapes(
    decoder: Decoder, optimizer: optax.GradientTransformation, mesh: Any, has_reference: bool
) -> State:
    _, weights, frozen = split_trained(decoder)
    weights = sharded_shapes(weights, mesh, "float32")
    unplaced = jax.tree.map(lambda weight: jax.ShapeDtypeStruct(weight.shape, "float32"), weights)
    reference = weights if has_reference and not frozen else {}
    return State(
        weights,
        sharded_shapes(frozen, mesh, decoder.compute.dtype),
        sharded_shapes(jax.eval_shape(optimizer.init, unplaced), mesh),
        sharded_shapes(reference, mesh, decoder.compute.dtype),
    )


def _compiler_options(decoder: Decoder) -> dict[str, str | int]:
    """Says what a CPU hands to XLA's YNNPACK library. Accelerators ignore this."""
    # It alone reaches the bfloat16 units, and is quicker at small products. All else is slower.
    pays = decoder.compute.dtype == "bfloat16" or decoder.config.tiny
    handed = "LIBRARY_FUSION_TYPE_INDIVIDUAL_DOT" if pays else ""
    return {"xla_cpu_experimental_ynn_fusion_type": handed, **WIDE_VECTORS}


class Learner:
    """A decoder's training state, which each step replaces in place.

    Given a decoder that is only shapes, its state is shapes too: enough to compile or restore.
    """

    def __init__(
        self, decoder: Decoder, optimizer: optax.GradientTransformation, loss: Loss | Objective
    ) -> None:
        goal = loss if isinstance(loss, Objective) else as_objective(loss)
        mesh = decoder.compute.mesh
        assert mesh is not None
        graph, weights, frozen = split_trained(decoder)
        self.config = decoder.config
        self.graph = graph
        self._by_row = sharding(mesh, "batch")
        whole = sharding(mesh)
        self.state = self.shapes = state_shapes(decoder, optimizer, mesh, goal.has_reference)
        places = jax.tree.map(lambda shape: shape.sharding, self.shapes)
        if isinstance(jax.tree.leaves(weights)[0], jax.Array):
            weights, frozen = jax.device_put((weights, frozen), (places.weights, places.frozen))
            fresh = jax.jit(optimizer.init, out_shardings=places.optimizer)(weights)
            copy = functools.partial(jnp.array, dtype=decoder.compute.dtype)
            reference = self.shapes.reference and jax.tree.map(copy, weights)
            self.state = State(weights, frozen, fresh, reference)
        sum_places = (whole, whole, places.weights)
        options = _compiler_options(decoder)

        @functools.partial(jax.jit, out_shardings=sum_places)
        def zeros(weights: Any) -> Any:
            found = {name: jnp.zeros(()) for name in ("loss", *goal.reports)}
            return jnp.zeros(()), found, optax.tree.zeros_like(weights)

        @functools.partial(
            jax.jit, donate_argnums=0, out_shardings=sum_places, compiler_options=options
        )
        def accumulate(sums: Any, weights: Any, frozen: Any, reference: Any, batch: Batch) -> Any:
            def total(trained: Any) -> Any:
                decoder = nnx.merge(graph, trained, frozen)
                if goal.has_reference:  # adapters of zeros leave the starting model
                    first = reference or optax.tree.zeros_like(weights)
                    found = goal.sums(decoder, batch, nnx.merge(graph, first, frozen))
                else:
                    found = goal.sums(decoder, batch)
                return found["loss"], found

            gradients, found = jax.grad(total, has_aux=True)(weights)
            return jax.tree.map(jnp.add, sums, (batch.weights_GN.sum(), found, gradients))

        @functools.partial(
            jax.jit,
            donate_argnums=(1, 2),
            out_shardings=(places.weights, places.optimizer, whole),
            compiler_options=options,
        )
        def apply(sums: Any, weights: Any, state: Any, skipped: Any) -> Any:
            batched, found, gradients = sums
            tokens = batched + skipped
            reports = optax.tree.scale(1 / jnp.maximum(batched, 1), found)
            divisor = jnp.where(tokens > 0, tokens, 1)  # small weights may sum to less than 1
            totals = (found["loss"], gradients)
            mean, gradients = jax.tree.map(lambda total: total / divisor, totals)
            updates, state = optimizer.update(gradients, state, weights)
            metrics = {"loss": mean, "gradient_norm": optax.tree.norm(gradients), "tokens": tokens}
            return optax.apply_updates(weights, updates), state, reports | metrics

        self._zeros = zeros
        self._accumulate = accumulate
        self._apply = apply
        is_large_on_a_cpu = decoder.compute.one_cpu and not self.config.tiny
        self._run: Callable[..., Any] = Scratch().run if is_large_on_a_cpu else operator.call

    @property
    def decoder(self) -> Decoder:
        """The decoder with today's weights, which are valid until the next step."""
        return nnx.merge(self.graph, self.state.weights, self.state.frozen)

    def for_rollouts(self, compute: Compute, frozen: Any = None) -> Decoder:
        """The decoder laid out for sampling, valid until the next step. All hosts must call it.

        `frozen` are the frozen weights, if the caller keeps them laid out so.
        """
        weights = serving.for_rollouts(self.state.weights, compute)
        frozen = frozen or serving.for_rollouts(self.state.frozen, compute)
        decoder = nnx.merge(self.graph, weights, frozen)
        decoder.compute = compute
        return decoder

    def step(self, batches: Iterable[Batch], skipped: float = 0.0) -> dict[str, float]:
        """Takes one update. A host need only have filled in the rows of its own devices.

        `skipped` is the weight of tokens that have a loss of 0 and are in no batch.
        """
        weights, frozen, optimizer, reference = self.state
        sums = self._zeros(weights)
        for batch in batches:
            placed = jax.tree.map(lambda array: place(array, self._by_row), batch)
            sums = self._run(self._accumulate, sums, weights, frozen, reference, placed)
        weights, optimizer, metrics = self._apply(sums, weights, optimizer, skipped)
        self.state = State(weights, frozen, optimizer, reference)
        found = {name: float(value) for name, value in metrics.items()}
        return found | {"tokens": round(found["tokens"])}

    def compile(self, batch: Batch) -> list[jax.stages.Compiled]:
        """The two programs of a step with micro-batches of this shape. Allocates nothing."""
        weights, frozen, optimizer, reference = self.shapes
        sums = self._zeros.eval_shape(weights)
        placed = jax.tree.map(
            lambda a: jax.ShapeDtypeStruct(a.shape, a.dtype, sharding=self._by_row), batch
        )
        return [
            self._accumulate.lower(sums, weights, frozen, reference, placed).compile(),
            self._apply.lower(sums, weights, optimizer, 0.0).compile(),
        ]
