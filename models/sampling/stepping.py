"""One decoding step on one shard's slots: which tokens go through the model, and what is kept.

A step has room for a fixed number of tokens. Each decoding slot gets one. Unread observations get
the rest, and drafts whatever is then left, so that the matrix products are full.

Shapes: S slots, C tokens of a slot, W the most that a step takes of one, T all the step's tokens.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from models.sampling import drafts
from models.sampling.stopping import DONE


class Slots(NamedTuple):
    """Where each slot stands."""

    cached_S: Any  # tokens in its cache
    known_S: Any  # tokens in its text; while it decodes, at least one more
    state_S: Any  # in the stop table
    budget_S: Any  # tokens that it may still write; 0 for a slot that is not decoding
    text_SC: Any
    log_probs_SC: Any


class Step(NamedTuple):
    """The step's tokens, slot after slot, and then padding."""

    offered_SW: jax.Array  # the tokens that follow each slot's cache, known or drafted
    count_S: jax.Array  # how many of those are taken
    first_S: jax.Array  # where they start
    slot_T: jax.Array
    offset_T: jax.Array  # within the slot's tokens
    at_T: jax.Array  # in the slot's cache
    real_T: jax.Array

    def tokens(self) -> jax.Array:
        return jnp.where(self.real_T, self.offered_SW[self.slot_T, self.offset_T], 0)

    def by_slot(self, x_T: jax.Array) -> jax.Array:
        """Lays tokens out as [S, W, ...]. Past a slot's count, entries mean nothing."""
        at_SW = self.first_S[:, None] + jnp.arange(self.offered_SW.shape[1])
        return x_T.at[at_SW].get(mode="clip")


def plan(slots: Slots, elsewhere_SE: jax.Array, tokens: int, width: int) -> Step:
    drafted, probabilities = jax.vmap(drafts.draft)(slots.text_SC, slots.known_S, elsewhere_SE)
    offset_W = jnp.arange(width)
    at_SW = slots.cached_S[:, None] + offset_W
    ahead_SW = at_SW - slots.known_S[:, None]  # from 0 on, the number of a drafted token

    def of_draft(x: jax.Array) -> jax.Array:
        return jnp.take_along_axis(x, jnp.clip(ahead_SW, 0, drafts.LONGEST - 1), 1)

    known_SW = jnp.take_along_axis(slots.text_SC, at_SW, 1, mode="clip")
    offered_SW = jnp.where(ahead_SW < 0, known_SW, of_draft(drafted))
    # Worth never rises along a slot, and ties go to the first, so a slot's share has no gaps.
    worth_SW = jnp.where(ahead_SW < 0, 2 + (offset_W == 0), of_draft(probabilities))
    useful_S = jnp.minimum(slots.budget_S - 1, drafts.LONGEST)
    worth_SW *= (slots.budget_S > 0)[:, None] & (ahead_SW < useful_S[:, None])
    worth_T, taken_T = jax.lax.top_k(worth_SW.ravel(), tokens)
    slot_T = jnp.where(worth_T > 0, taken_T // width, -1)
    count_S = (slot_T == jnp.arange(len(at_SW))[:, None]).sum(1)
    end_S = count_S.cumsum()
    index_T = jnp.arange(tokens)
    slot_T = jnp.minimum((end_S <= index_T[:, None]).sum(1), len(end_S) - 1)
    first_S = end_S - count_S
    real_T = index_T < end_S[-1]
    offset_T = (index_T - first_S[slot_T]) * real_T
    at_T = slots.cached_S[slot_T] + offset_T
    return Step(offered_SW, count_S, first_S, slot_T, offset_T, at_T, real_T)


def accept(
    slots: Slots, step: Step, chosen_T: jax.Array, log_probs_T: jax.Array, stop_table: jax.Array
) -> Slots:
    """Keeps the model's choice after the last known token, and after each draft that was right."""
    slot_S = jnp.arange(len(step.count_S))
    _, width = step.offered_SW.shape
    last_S = slots.known_S - 1 - slots.cached_S
    ahead_D = jnp.arange(min(width, drafts.LONGEST + 1))
    offset_SD = last_S[:, None] + ahead_D
    chosen_SD, log_probs_SD = (
        x.at[step.first_S[:, None] + offset_SD].get(mode="clip") for x in (chosen_T, log_probs_T)
    )
    right_SD = chosen_SD == jnp.take_along_axis(step.offered_SW, offset_SD + 1, 1, mode="clip")

    def one(carry: tuple[jax.Array, ...], given: tuple[jax.Array, ...]) -> Any:
        going_S, state_S = carry
        chosen_S, right_S, computed_S = given
        going_S &= computed_S & (state_S != DONE)
        state_S = jnp.where(going_S, stop_table[chosen_S, state_S], state_S)
        return (going_S & right_S, state_S), going_S

    given = (chosen_SD.T, right_SD.T, (offset_SD < step.count_S[:, None]).T)
    (_, state_S), kept_DS = jax.lax.scan(one, (step.count_S > 0, slots.state_S), given)
    written_S = kept_DS.sum(0)
    at_SD = jnp.where(kept_DS.T, slots.known_S[:, None] + ahead_D, slots.text_SC.shape[1])
    return Slots(
        jnp.where(written_S > 0, slots.known_S + written_S - 1, slots.cached_S + step.count_S),
        slots.known_S + written_S,
        state_S,
        jnp.where(state_S == DONE, 0, slots.budget_S - written_S),
        slots.text_SC.at[slot_S[:, None], at_SD].set(chosen_SD, mode="drop"),
        slots.log_probs_SC.at[slot_S[:, None], at_SD].set(log_probs_SD, mode="drop"),
    )
