"""The attention of a decoding step: its keys and values are written, then both caches are read.

Shapes: A shards, each with its own groups (G in all); the rest as in `stepping` and `attention`.
"""

import functools
from collections.abc import Callable

import jax
import jax.numpy as jnp

from models.attention.dense import KeyValues, attend
from models.attention.lanes import attend_lanes, make_lanes
from models.layers import Compute
from models.sampling.stepping import Step

Cache = list[KeyValues]
CACHE_AXES = ("batch", "heads")
_PAGE = 64  # divides every capacity of a slot's cache
_LANE = 4
_LANES = 8
_PROMPT_LANE = 128
# From q_ATKQH, the prompts' keys and values and the slots' own, to what the queries attend to.
Read = Callable[[jax.Array, KeyValues, KeyValues], jax.Array]


def cached_attention(
    step: Step,
    read: Read,
    compute: Compute,
    prompts: KeyValues,
    own: KeyValues,
    q_ATKQH: jax.Array,
    *new_ATKH: jax.Array,
) -> tuple[jax.Array, KeyValues]:
    _, _, rows, capacity, _ = own.k_GKRSH.shape
    where_AT = (*jnp.divmod(step.slot_T, rows), jnp.where(step.real_T, step.at_T, capacity))

    # Mapped over shards and heads, which shows the compiler that each device writes its own.
    @jax.vmap
    @functools.partial(jax.vmap, in_axes=(1, 1, None), out_axes=1)
    def write(held_GRCH: jax.Array, new_TH: jax.Array, where_T: tuple[jax.Array, ...]) -> jax.Array:
        return held_GRCH.at[where_T].set(new_TH, mode="drop")

    def update(held: jax.Array, new: jax.Array) -> jax.Array:
        if compute.one_cpu:  # the mapped form would have the whole cache transposed
            group, row, at = (x[0, :, None] for x in where_AT)
            return held.at[group, jnp.arange(held.shape[1]), row, at].set(new[0], mode="drop")
        changed = write(held.reshape(len(new), -1, *held.shape[1:]), new, where_AT)
        return compute.lay(changed.reshape(held.shape), *CACHE_AXES)

    own = KeyValues(*map(update, own, new_ATKH))
    return read(q_ATKQH, prompts, own), own


def whole_read(step: Step, prompt_length_G: jax.Array, rows: int) -> Read:
    """Every slot reads all of both caches, in products of fixed sizes, as accelerators like."""
    groups = len(prompt_length_G)
    width = step.offered_SW.shape[-1]
    at_GRW = jax.vmap(Step.by_slot)(step, step.at_T).reshape(groups, rows, width)

    def read(q_ATKQH: jax.Array, prompts: KeyValues, own: KeyValues) -> jax.Array:
        q_ASWKQH = jax.vmap(Step.by_slot)(step, q_ATKQH)
        q_GKRWQH = jnp.moveaxis(q_ASWKQH.reshape(*at_GRW.shape, *q_ATKQH.shape[2:]), 3, 1)
        masks = (
            jnp.arange(prompts.k_GKRSH.shape[3]) < prompt_length_G[:, None, None, None],
            jnp.arange(own.k_GKRSH.shape[3]) <= at_GRW[..., None],
        )
        out = jnp.moveaxis(attend(q_GKRWQH, (prompts, own), masks), 1, 3).reshape(q_ASWKQH.shape)
        return jax.vmap(lambda x, slot, offset: x[slot, offset])(out, step.slot_T, step.offset_T)

    return read


def lane_read(step: Step, prompt_length_G: jax.Array, rows: int) -> Read:
    """Each slot of a single shard reads only what it uses. The lanes serve all layers."""
    step = jax.tree.map(lambda x: x[0], step)
    tokens = len(step.slot_T)
    group_T, row_T = jnp.divmod(step.slot_T, rows)

    def shape(caches: int, size: int, width: int) -> tuple[int, int, int]:
        return -(-min(tokens, caches + tokens // width) // size), size, width

    own_lanes = make_lanes(
        *(group_T, row_T, step.offset_T, (step.at_T + 1) * step.real_T),
        shape(len(step.count_S), _LANES, _LANE),
    )
    prompt_lanes = make_lanes(
        *(group_T, 0 * row_T, (jnp.arange(tokens) - step.first_S[group_T * rows]) * step.real_T),
        prompt_length_G[group_T] * step.real_T,
        shape(len(prompt_length_G), 1, min(_PROMPT_LANE, tokens, _LANE * rows)),
    )

    def read(q_ATKQH: jax.Array, prompts: KeyValues, own: KeyValues) -> jax.Array:
        first, log_first = attend_lanes(prompt_lanes, q_ATKQH[0], prompts, prompts.k_GKRSH.shape[3])
        second, log_second = attend_lanes(own_lanes, q_ATKQH[0], own, _PAGE)
        has_prompt_T = prompt_length_G[group_T, None, None, None] > 0
        share = jax.nn.sigmoid(log_first - log_second) * has_prompt_T
        return (second + share * (first - second))[None].astype(q_ATKQH.dtype)

    return read
