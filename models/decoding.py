"""The sampler's work on the device: reading tokens into caches, and the token loop.

Shapes: G groups, each with one prompt; R slots of a group; K key-value heads; C tokens of a cache;
N slots being read into, W tokens each; B the most tokens decoded between two visits to the host.
"""

import functools
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx

from models.attention import KeyValues
from models.decoder import Past
from models.stopping import DONE

BURST = 64
Cache = list[KeyValues]
_jit_in_place = functools.partial(
    jax.jit,
    static_argnums=0,
    donate_argnums=2,
    # Without this, XLA on CPU copies the whole cache twice for every token. Others ignore it.
    compiler_options={"xla_cpu_copy_insertion_use_region_analysis": True},
)


class Slots(NamedTuple):
    """Where each slot stands."""

    length_GR: Any  # tokens in its cache
    token_GR: Any  # the token after those, which is not in the cache yet
    state_GR: Any  # in the stop table
    budget_GR: Any  # tokens that it may still write; 0 for a slot that is not decoding


def _past(cache: Cache, lengths_GR: jax.Array) -> Past:
    return Past(cache, jnp.arange(cache[0].k_GKRSH.shape[3]) < lengths_GR[:, :, None, None])


@functools.partial(jax.jit, static_argnums=0)
def read_prompt(graph: Any, weights: Any, tokens_P: jax.Array) -> Cache:
    past = nnx.merge(graph, weights).read_prompt(tokens_P[None], jnp.array([len(tokens_P)]))
    return list(past.layers)


@functools.partial(jax.jit, donate_argnums=0)
def set_prompt(prompts: Cache, group: int, prompt: Cache) -> Cache:
    return jax.tree.map(lambda held, new: held.at[group].set(new[0]), prompts, prompt)


@functools.partial(jax.jit, static_argnums=1)
def resize(cache: Cache, capacity: int) -> Cache:
    def fit(held: jax.Array) -> jax.Array:
        return jax.lax.pad(
            held, 0.0, [*[(0, 0, 0)] * 3, (0, capacity - held.shape[3], 0), (0, 0, 0)]
        )

    return jax.tree.map(fit, cache)


@_jit_in_place
def read_tokens(
    graph: Any,
    weights: Any,
    cache: Cache,
    prompts: Cache,
    prompt_length_G: jax.Array,
    where_3N: jax.Array,
    tokens_NW: jax.Array,
) -> Cache:
    """Appends tokens to a few slots, each given by its group, row and length.

    Padding is written too, past the slot's new length, where nothing reads it. A row out of range
    is written nowhere.
    """
    group_N, row_N, length_N = where_3N
    at_NW = length_N[:, None] + jnp.arange(tokens_NW.shape[1])
    offset_N1 = prompt_length_G[group_N, None]
    past = [
        _past(jax.tree.map(lambda held: held[group_N], prompts), offset_N1),
        _past(jax.tree.map(lambda held: held[group_N, :, row_N, None], cache), length_N[:, None]),
    ]
    _, written = nnx.merge(graph, weights)(tokens_NW[:, None], (offset_N1 + at_NW)[:, None], past)

    def write(held: jax.Array, new: jax.Array) -> jax.Array:
        head_K1 = jnp.arange(held.shape[1])[:, None]
        index = (group_N[:, None, None], head_K1, row_N[:, None, None], at_NW[:, None])
        return held.at[index].set(new[:, :, 0], mode="drop")

    return jax.tree.map(write, cache, written)


@_jit_in_place
def decode(
    graph: Any,
    weights: Any,
    cache: Cache,
    prompts: Cache,
    prompt_length_G: jax.Array,
    slots: Slots,
    stop_table: jax.Array,
    enough: int,
) -> tuple[Cache, Slots, jax.Array, jax.Array]:
    """Decodes greedily until `enough` slots have stopped. Gives ids and log-probabilities too."""
    prompt = _past(prompts, prompt_length_G[:, None])
    going = (slots.budget_GR > 0).sum()

    def step(carry: tuple[Any, ...]) -> tuple[Any, ...]:
        count, cache, slots, ids_BGR, log_probs_BGR = carry
        decoder = nnx.merge(graph, weights)
        positions = prompt_length_G[:, None] + slots.length_GR
        past = [prompt, _past(cache, slots.length_GR)]
        hidden, written = decoder(slots.token_GR[..., None], positions[..., None], past)
        # An embedding may have more rows than the tokenizer has tokens.
        logits = decoder.logits(hidden[:, :, 0])[..., : len(stop_table)]
        token = logits.argmax(-1)
        state = stop_table[token, slots.state_GR].astype(jnp.int32)
        active = slots.budget_GR > 0

        def write(held: jax.Array, new: jax.Array) -> jax.Array:
            index = (*jnp.indices(held.shape[:3], sparse=True), slots.length_GR[:, None])
            return held.at[index].set(new[:, :, :, 0], mode="drop")

        moved = Slots(
            slots.length_GR + 1, token, state, jnp.where(state == DONE, 0, slots.budget_GR - 1)
        )
        return (
            count + 1,
            jax.tree.map(write, cache, written),
            jax.tree.map(lambda new, old: jnp.where(active, new, old), moved, slots),
            ids_BGR.at[count].set(token),
            log_probs_BGR.at[count].set(jax.nn.log_softmax(logits).max(-1)),
        )

    def unfinished(carry: tuple[Any, ...]) -> jax.Array:
        return (carry[0] < BURST) & (going - (carry[2].budget_GR > 0).sum() < enough)

    shape = (BURST, *slots.token_GR.shape)
    start = (0, cache, slots, jnp.zeros(shape, jnp.int32), jnp.zeros(shape))
    return jax.lax.while_loop(unfinished, step, start)[1:]
