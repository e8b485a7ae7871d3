"""The supervised loss. Shapes are named as in `train.packing`; C is a chunk of a row."""

import jax
import jax.numpy as jnp
import optax
from flax import nnx

from models.decoder import Decoder
from train.packing import Batch

MAX_LOGITS = 2**25  # held at once for a group: 128 MB


def token_losses(decoder: Decoder, batch: Batch) -> jax.Array:
    """The negative log-probability of each target, with each group's prompt computed once."""
    batch_arrays = jax.tree.map(jnp.asarray, batch)
    prompt = decoder.read_prompt(batch_arrays.prompt_GP, batch_arrays.prompt_length_G)
    hidden_GRTD, _ = decoder(
        batch_arrays.tokens_GRT, batch_arrays.positions_GRT, [prompt], batch_arrays.segments_GRT
    )
    graph, weights = nnx.split(decoder)

    def losses(part: tuple[jax.Array, jax.Array]) -> jax.Array:
        hidden, targets = part
        logits = nnx.merge(graph, weights).logits(hidden)
        return optax.softmax_cross_entropy_with_integer_labels(logits, targets)

    _, rows, length = batch.tokens_GRT.shape
    chunk = max(1, MAX_LOGITS // (rows * decoder.config.vocab_size))
    if chunk >= length:
        return losses((hidden_GRTD, batch_arrays.targets_GRT))
    # Recomputing a chunk's logits on the way back means that only one chunk's are ever held.
    by_position = (jnp.moveaxis(hidden_GRTD, 2, 0), jnp.moveaxis(batch_arrays.targets_GRT, 2, 0))
    return jnp.moveaxis(jax.lax.map(jax.checkpoint(losses), by_position, batch_size=chunk), 0, 2)


def sft_loss(decoder: Decoder, batch: Batch) -> jax.Array:
    """Summed over the assistant's tokens, so that micro-batches of any size add up."""
    return (token_losses(decoder, batch) * batch.weights_GRT).sum()
