"""Guesses at a slot's next tokens: what followed the same last tokens somewhere else.

Calls mostly copy the context, or other calls. A guess is kept only if the model would have written
it, so guesses change the speed alone. Shapes: C tokens of a slot, E tokens from elsewhere.
"""

import jax
import jax.numpy as jnp

LONGEST = 7
_CONTEXT = 12  # the most tokens that are matched
NO_TOKEN = -1


def draft(text_C: jax.Array, known: jax.Array, elsewhere_E: jax.Array) -> tuple[jax.Array, ...]:
    """The tokens that may follow the first `known`, and roughly how likely each is reached."""
    own_C = jnp.where(jnp.arange(len(text_C)) < known, text_C, NO_TOKEN)
    source = jnp.concatenate([elsewhere_E, own_C])
    size = len(source)
    source = jnp.pad(source, (_CONTEXT, LONGEST), constant_values=NO_TOKEN)
    last = jax.lax.dynamic_slice_in_dim(source, len(elsewhere_E) + known, _CONTEXT)
    # For each token of the source: for how long the tokens before it agree with the last ones.
    matched = jnp.zeros(size, jnp.int32)
    for at in range(_CONTEXT):
        matched = (matched + 1) * (source[at : at + size] == last[at])
    matched *= source[_CONTEXT : _CONTEXT + size] != NO_TOKEN
    length, best = jnp.divmod((matched * size + jnp.arange(size)).max(), size)
    tokens = jax.lax.dynamic_slice_in_dim(source, _CONTEXT + best, LONGEST)
    probabilities = length / (length + jnp.arange(1, LONGEST + 1))
    return tokens, probabilities * jnp.cumprod(tokens != NO_TOKEN)
