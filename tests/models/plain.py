"""A forward pass with JAX's own attention, and no cache or packing, to compare ours with."""

import jax
import jax.numpy as jnp
from flax import nnx


def _attend(window, _, q_GNKQH, k_GNKH, v_GNKH):
    q_GNAH = jax.lax.collapse(q_GNKQH, 2, 4)
    options = {"is_causal": True, "local_window_size": window and (window - 1, 0)}
    out = jax.nn.dot_product_attention(q_GNAH, k_GNKH, v_GNKH, **options)
    return out.reshape(q_GNKQH.shape), None


@nnx.jit
def plain_logits(decoder, tokens):
    positions = jnp.arange(len(tokens))[None]
    hidden, _ = decoder.with_caches(tokens[None], positions, _attend, [None] * len(decoder.layers))
    return decoder.logits(hidden)[0]
