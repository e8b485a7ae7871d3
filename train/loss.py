"""The supervised loss. Shapes are named as in `train.packing`."""

import jax
import jax.numpy as jnp
import optax

from models.decoder import Decoder
from train.packing import Batch

MAX_LOGITS = 2**25  # held at once for a group: 128 MB


def token_losses(decoder: Decoder, batch: Batch) -> jax.Array:
    """The negative log-probability of each target, with each group's prompt computed once."""
    *inputs, targets_GRT, _ = map(jnp.asarray, batch)
    hidden_GRTD, head_DV = decoder.after_prompts(*inputs), decoder.head()

    def losses(part: tuple[jax.Array, jax.Array]) -> jax.Array:
        hidden, targets = part
        logits = jnp.matmul(hidden, head_DV, preferred_element_type=jnp.float32)
        return optax.softmax_cross_entropy_with_integer_labels(logits, targets)

    _, rows, length = targets_GRT.shape
    most = max(1, MAX_LOGITS // (rows * decoder.config.vocab_size))
    if most >= length:
        return losses((hidden_GRTD, targets_GRT))
    # Recomputing a chunk's logits on the way back means that only one chunk's are ever held.
    chunk = next(size for size in range(most, 0, -1) if length % size == 0)
    by_position = (jnp.moveaxis(hidden_GRTD, 2, 0), jnp.moveaxis(targets_GRT, 2, 0))
    return jnp.moveaxis(jax.lax.map(jax.checkpoint(losses), by_position, batch_size=chunk), 0, 2)


def sft_loss(decoder: Decoder, batch: Batch) -> jax.Array:
    """Summed over the assistant's tokens, so that micro-batches of any size add up."""
    return (token_losses(decoder, batch) * batch.weights_GRT).sum()
