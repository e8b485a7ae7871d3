"""The sampler's work on the device: reading tokens into caches, and the token loop.

Shapes: G groups, each with one prompt; R slots of a group; K key-value heads; C tokens of a cache;
A shards of the groups, each reading into N of its slots, W tokens each; B the most tokens decoded
between two visits to the host.
"""

import functools
import operator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx

from models.attention import KeyValues
from models.decoder import Past
from models.stopping import DONE

BURST = 64
Cache = list[KeyValues]
CACHE_AXES = ("batch", "heads")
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
    positions_P = jnp.arange(len(tokens_P))
    return nnx.merge(graph, weights)(tokens_P[None, None], positions_P[None, None])[1]


@functools.partial(jax.jit, donate_argnums=0)
def set_prompt(prompts: Cache, group: int, prompt: Cache) -> Cache:
    return jax.tree.map(lambda held, new: held.at[group].set(new[0]), prompts, prompt)


@functools.partial(jax.jit, static_argnums=1)
def resize(cache: Cache, capacity: int) -> Cache:
    def fit(held: jax.Array) -> jax.Array:
        edges = [*[(0, 0, 0)] * 3, (0, capacity - held.shape[3], 0), (0, 0, 0)]
        return jax.lax.pad(held, jnp.zeros((), held.dtype), edges)

    return jax.tree.map(fit, cache)


@_jit_in_place
def read_tokens(
    graph: Any,
    weights: Any,
    cache: Cache,
    prompts: Cache,
    prompt_length_G: jax.Array,
    where_3AN: jax.Array,
    tokens_ANW: jax.Array,
) -> Cache:
    """Appends tokens to a few slots, each given by its group within its shard, row and length.

    Padding is written too, past the slot's new length, where nothing reads it. A row out of range
    is written nowhere. Indices stay within a shard, so that no cache moves between devices.
    """
    decoder = nnx.merge(graph, weights)
    group_AN, row_AN, length_AN = where_3AN
    at_ANW = length_AN[..., None] + jnp.arange(tokens_ANW.shape[-1])

    def by_shard(array: jax.Array) -> jax.Array:
        return array.reshape(len(group_AN), -1, *array.shape[1:])

    def take(held: jax.Array) -> jax.Array:
        return jax.lax.collapse(jax.vmap(operator.getitem)(by_shard(held), group_AN), 0, 2)

    def take_row(held: jax.Array) -> jax.Array:
        rows = jax.vmap(lambda own, g, r: own[g, :, r, None])(by_shard(held), group_AN, row_AN)
        return jax.lax.collapse(rows, 0, 2)

    offset, shape = take(prompt_length_G)[:, None], (group_AN.size, 1, -1)
    past = [
        _past(jax.tree.map(take, prompts), offset),
        _past(jax.tree.map(take_row, cache), length_AN.reshape(-1, 1)),
    ]
    _, written = decoder(tokens_ANW.reshape(shape), offset[..., None] + at_ANW.reshape(shape), past)

    @jax.vmap
    def write(held: Any, new: Any, group_N: Any, row_N: Any, at_NW: Any) -> jax.Array:
        head_K1 = jnp.arange(held.shape[1])[:, None]
        index = (group_N[:, None, None], head_K1, row_N[:, None, None], at_NW[:, None])
        return held.at[index].set(new[:, :, 0], mode="drop")

    def update(held: jax.Array, new: jax.Array) -> jax.Array:
        changed = write(by_shard(held), by_shard(new), group_AN, row_AN, at_ANW)
        return decoder.compute.lay(changed.reshape(held.shape), *CACHE_AXES)

    return jax.tree.map(update, cache, written)


@jax.vmap
@functools.partial(jax.vmap, in_axes=(0, 0, None))
def _write_token(held_RCH: jax.Array, new_RH: jax.Array, length_R: jax.Array) -> jax.Array:
    """Mapped over groups and heads, which shows the compiler that each device writes its own."""
    return held_RCH.at[jnp.arange(len(length_R)), length_R].set(new_RH, mode="drop")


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
            changed = _write_token(held, new[:, :, :, 0], slots.length_GR)
            return decoder.compute.lay(changed, *CACHE_AXES)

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
