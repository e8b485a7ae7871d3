"""How far a fused kernel is from plain attention in float32, on a small random input.

Shapes are named as in `dense`, and in `models.sampling.caches`.
"""

import functools
from typing import Any, Literal, NamedTuple

import jax
import numpy as np

from models.attention.dense import KeyValues
from models.attention.packed import packed_attention
from models.layers import Compute
from models.sampling.caches import reading
from models.sampling.stepping import Step

Use = Literal["training", "rollouts"]
# Rounding to bfloat16 gives about 0.02 in gradients.
TOLERANCE = 0.05
_PLAIN = Compute()
_SHARPNESS = 2  # of the queries, so that a few keys decide what a token attends to
# The stretches of two rows, each as its tokens and the last stretch of its subtree. There are long
# and short prompts, branches of branches, and padding; no edge is that of a block.
_ROWS = (
    ((530, 4), (70, 3), (200, 2), (33, 3), (290, 4), (3, 6), (374, 6)),
    ((1100, 0), (2, 3), (9, 2), (387, 3), (1, 4), (1, 5)),
)
_PROMPTS = (700, 0, 129)  # the tokens of each group's
# For each slot of those groups, the tokens in its cache, and those that the step takes.
_SLOTS = ((0, 1), (500, 32), (90, 0), (0, 3), (1, 1), (1023, 1), (62, 5), (0, 0), (128, 1))
_CAPACITY = 1024
_STEP_TOKENS = 48


class Heads(NamedTuple):
    key_value: int
    queries: int  # of each of those
    size: int


def error(use: Use, compute: Compute, heads: Heads) -> float:
    """The worst head's relative error at any token, in results and gradients. NaN if one is NaN."""
    if use == "training":
        return _packed_error(compute, heads, _both_ways)
    errors = [_packed_error(compute, heads, _forward), _decoding_error(compute, heads)]
    return float(np.max(errors))


def _gap(found: jax.Array, wanted: jax.Array) -> float:
    """A gradient may be 0 by right, so each vector's length is taken with the usual length."""
    gaps = np.linalg.norm(np.asarray(found, np.float32) - np.asarray(wanted), axis=-1)
    lengths = np.linalg.norm(wanted, axis=-1)
    return float((gaps / (lengths + lengths.mean())).max())


def _compared(function: Any, compute: Compute, places: Any, vectors: Any) -> float:
    """Gives `function(compute, places, *vectors)` the same numbers in both precisions."""
    narrow = jax.tree.map(lambda x: x.astype(jax.numpy.dtype(compute.dtype)), vectors)
    wide = jax.tree.map(lambda x: x.astype(np.float32), narrow)
    found = jax.jit(functools.partial(function, compute))(places, *narrow)
    with jax.default_matmul_precision("highest"):
        wanted = jax.jit(functools.partial(function, _PLAIN))(places, *wide)
    return float(np.max(jax.tree.leaves(jax.tree.map(_gap, found, wanted))))


def _forward(compute: Compute, ends_GN: jax.Array, _: jax.Array, *qkv: jax.Array) -> jax.Array:
    return packed_attention(ends_GN, compute)(*qkv)[0]


def _both_ways(compute: Compute, ends_GN: jax.Array, d_out: jax.Array, *qkv: jax.Array) -> Any:
    out, back = jax.vjp(functools.partial(_forward, compute, ends_GN, d_out), *qkv)
    return out, back(d_out)


def _ends(stretches: tuple[tuple[int, int], ...]) -> np.ndarray:
    tokens, last = np.transpose(stretches)
    return np.repeat(tokens.cumsum()[last], tokens)


def _packed_error(compute: Compute, heads: Heads, function: Any) -> float:
    ends_GN = np.stack([_ends(row) for row in _ROWS])
    rng = np.random.default_rng(0)
    d_out, q = rng.normal(size=(2, *ends_GN.shape, *heads))
    k, v = rng.normal(size=(2, *ends_GN.shape, heads.key_value, heads.size))
    return _compared(function, compute, ends_GN, (d_out, _SHARPNESS * q, k, v))


def make_step(cached_S: np.ndarray, count_S: np.ndarray, tokens: int) -> Step:
    """One shard's decoding step, which takes so many tokens of each slot, and then padding."""
    first_S = count_S.cumsum() - count_S
    real_T = np.arange(tokens) < count_S.sum()
    slot_T = np.full(tokens, len(count_S) - 1)
    slot_T[real_T] = np.repeat(np.arange(len(count_S)), count_S)
    offset_T = (np.arange(tokens) - first_S[slot_T]) * real_T
    offered_SW = np.zeros((len(count_S), count_S.max()), int)
    parts = (offered_SW, count_S, first_S, slot_T, offset_T, cached_S[slot_T] + offset_T, real_T)
    return Step._make(part[None] for part in parts)


def decoded(
    compute: Compute, places: Any, q_ATKQH: jax.Array, prompts: KeyValues, own: KeyValues
) -> jax.Array:
    """What a step's tokens attend to. `places` are the step and the lengths of the prompts."""
    step, prompt_length_G = places
    read = reading(step, prompt_length_G, own.k_GKRSH.shape[2], compute)
    return read(q_ATKQH, prompts, own) * step.real_T[..., None, None, None]


def _decoding_error(compute: Compute, heads: Heads) -> float:
    rng = np.random.default_rng(0)

    def cache(rows: int) -> KeyValues:
        shape = (2, len(_PROMPTS), heads.key_value, rows, _CAPACITY, heads.size)
        return KeyValues(*rng.normal(size=shape))

    cached_S, count_S = np.transpose(_SLOTS)
    places = (make_step(cached_S, count_S, _STEP_TOKENS), np.array(_PROMPTS))
    q_ATKQH = _SHARPNESS * rng.normal(size=(1, _STEP_TOKENS, *heads))
    vectors = (q_ATKQH, cache(1), cache(len(_SLOTS) // len(_PROMPTS)))
    return _compared(decoded, compute, places, vectors)
