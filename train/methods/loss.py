"""The supervised loss. Shapes are named as in `train.data.packing`; C is a chunk of a row."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import optax

from models.attention.dense import MASKED
from models.decoder import Decoder
from models.parallel.mesh import shards
from train.data.packing import Batch


def token_losses(
    decoder: Decoder, batch: Batch, temperature: float = 1.0, vocabulary: int | None = None
) -> jax.Array:
    """The negative log-probability of each target that has a weight, and 0 for the others.

    With `vocabulary`, only so many tokens have a chance, as in the sampler.
    """
    tokens_GN, positions_GN, ends_GN, targets_GN, weights_GN = map(jnp.asarray, batch[:5])
    hidden_GND = decoder.packed(tokens_GN, positions_GN, ends_GN)
    project = _projection(decoder, len(tokens_GN))
    wanted_GN = weights_GN != 0
    length = tokens_GN.shape[1]

    def losses(hidden: jax.Array, targets: jax.Array) -> jax.Array:
        logits = project(hidden) / temperature
        if vocabulary and vocabulary < logits.shape[-1]:
            logits = jnp.where(jnp.arange(logits.shape[-1]) < vocabulary, logits, MASKED)
        return optax.softmax_cross_entropy_with_integer_labels(logits, targets)

    most = max(1, decoder.compute.logits // decoder.config.vocab_size)
    if most >= length:
        return losses(hidden_GND, targets_GN) * wanted_GN

    chunk_losses = _with_slopes(losses) if decoder.is_frozen else _recomputed(losses)
    # Half of the tokens or more have no weight. Moved to the end, they fill chunks to be skipped.
    order_GN = jnp.argsort(~wanted_GN, axis=1)
    chunk = next(size for size in range(most, 0, -1) if length % size == 0)
    chunks = tuple(
        _take(x, order_GN).reshape(len(x), -1, chunk, *x.shape[2:]).swapaxes(0, 1)
        for x in (hidden_GND, targets_GN, wanted_GN)
    )
    found_GN = (
        jax.lax.map(lambda part: chunk_losses(*part), chunks).swapaxes(0, 1).reshape(order_GN.shape)
    )
    return _take(found_GN, jnp.argsort(order_GN, axis=1)) * wanted_GN


def _recomputed(losses: Callable[..., jax.Array]) -> Callable[..., jax.Array]:
    """A chunk's losses. Its logits are computed again on the way back, so that none are held."""

    @jax.checkpoint
    def chunk_losses(
        hidden_GCD: jax.Array, targets_GC: jax.Array, wanted_GC: jax.Array
    ) -> jax.Array:
        nothing = jnp.zeros(targets_GC.shape)
        return jax.lax.cond(wanted_GC.any(), losses, lambda *_: nothing, hidden_GCD, targets_GC)

    return chunk_losses


def _with_slopes(losses: Callable[..., jax.Array]) -> Callable[..., jax.Array]:
    """The same for a frozen head, with two products in place of three.

    A token's loss depends on its own hidden state alone. That slope is found while the logits are
    at hand, and the way back only scales it.
    """

    def with_slopes(hidden_GCD: jax.Array, targets_GC: jax.Array) -> tuple[jax.Array, jax.Array]:
        found_GC, back = jax.vjp(lambda hidden: losses(hidden, targets_GC), hidden_GCD)
        return found_GC, back(jnp.ones_like(found_GC))[0]

    def forward(hidden_GCD: jax.Array, targets_GC: jax.Array, wanted_GC: jax.Array) -> Any:
        nothing = (jnp.zeros(targets_GC.shape), jnp.zeros_like(hidden_GCD))
        return jax.lax.cond(
            wanted_GC.any(), with_slopes, lambda *_: nothing, hidden_GCD, targets_GC
        )

    def backward(slopes_GCD: jax.Array, d_losses_GC: jax.Array) -> tuple[jax.Array, None, None]:
        return (d_losses_GC[..., None] * slopes_GCD).astype(slopes_GCD.dtype), None, None

    chunk_losses = jax.custom_vjp(_recomputed(losses))
    chunk_losses.defvjp(forward, backward)
    return chunk_losses


def _projection(decoder: Decoder, rows: int) -> Callable[[jax.Array], jax.Array]:
    """The function from hidden states to logits.

    On a mesh each row has a copy of the head, which is the one on its device. The gradient of a
    shared head would be summed over the devices for every chunk; that of the copies is summed once.
    """
    compute = decoder.compute
    if compute.one_cpu and decoder.is_frozen:  # it reads a tied head where it lies
        return decoder.logits
    head_DV = decoder.head()
    if compute.mesh is None or shards(compute.mesh) == 1:
        return lambda hidden_GCD: compute.product(hidden_GCD, head_DV, jnp.float32)
    heads_GDV = jnp.broadcast_to(head_DV, (rows, *head_DV.shape))
    heads_GDV = compute.constrain(heads_GDV, "batch", None, "vocab")
    return lambda hidden_GCD: jnp.matmul(hidden_GCD, heads_GDV, preferred_element_type=jnp.float32)


@jax.vmap
def _take(x_N: jax.Array, order_N: jax.Array) -> jax.Array:
    return x_N.at[order_N].get(unique_indices=True)


def sft_loss(decoder: Decoder, batch: Batch) -> jax.Array:
    """The loss, summed over the assistant's tokens, so that micro-batches of any size add up."""
    return (token_losses(decoder, batch) * batch.weights_GN).sum()
