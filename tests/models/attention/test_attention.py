"""The kernels of packed rows, beside one softmax under the whole mask."""

import functools

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jax._src.cudnn import fused_attention_stablehlo as cudnn

from models.attention.dense import attend_packed
from models.attention.tiles import tiled
from models.io.chat import Example
from models.sampling import drafts
from train.data.packing import pack

WIDTH = 1152  # more than one stretch
RNG = np.random.default_rng(0)
Q, WEIGHTS = RNG.normal(size=(2, 2, WIDTH, 2, 2, 8)).astype(np.float32)
K, V = RNG.normal(size=(2, 2, WIDTH, 2, 8)).astype(np.float32)


def whole(spans, q, k, v):
    at = np.arange(WIDTH)
    scores = jax.numpy.einsum("gtkqh,gskh->gkqts", q, k) / 8**0.5
    weights = jax.nn.softmax(scores, where=spans.sees(at, at)[:, None, None])
    return jax.numpy.einsum("gkqts,gskh->gtkqh", weights, v)


KERNELS = {
    "whole": whole,
    "tiles": lambda spans, *qkv: tiled(spans)(*qkv)[0],
    "xla": lambda spans, *qkv: attend_packed(spans, "xla", *qkv)[0],
    "cudnn": lambda spans, *qkv: attend_packed(spans, "cudnn", *qkv)[0],
}


@functools.partial(jax.jit, static_argnums=0)
def both_ways(name, spans, *qkv):
    out, back = jax.vjp(functools.partial(KERNELS[name], spans), *qkv)
    return out, *back(WEIGHTS.astype(out.dtype))


def spans_of(rows):
    examples = [[Example((0,) * p, (0,) * n, (False,) * n) for p, n in row] for row in rows]
    return pack(examples, WIDTH).spans_GN


ROW = st.lists(st.tuples(st.sampled_from([0, 5, 340]), st.integers(1, 200)), max_size=4)


@settings(max_examples=8)
@given(ROW, ROW)
def test_outputs_and_gradients_for_any_packing(first, second):
    spans = spans_of([first, [*second[:3], (340, 200)]])
    expected = both_ways("whole", spans, Q, K, V)
    for name in ("tiles", "xla"):
        for found, wanted in zip(both_ways(name, spans, Q, K, V), expected, strict=True):
            np.testing.assert_allclose(found, wanted, atol=1e-4)


def test_the_fused_kernel_lowers_for_a_gpu_both_ways(monkeypatch):
    """cuDNN's own checks of shapes and types run; only its question for a card is answered here."""
    monkeypatch.setattr(cudnn, "check_cudnn_version", lambda: 91000)
    monkeypatch.setattr(cudnn, "check_compute_capability", lambda _: True)
    monkeypatch.setattr(cudnn, "is_cuda_compute_capability_equal", lambda _: False)
    narrow = (x.astype("bfloat16") for x in (Q, K, V))
    traced = both_ways.trace("cudnn", spans_of([[(5, 9)], []]), *narrow)
    text = traced.lower(lowering_platforms=("cuda",)).as_text()
    assert text.count("custom_call @__cudnn$fmha") == 4  # two stretches, there and back


@pytest.mark.parametrize(
    ("own", "elsewhere", "expected"),
    [
        ([1, 2, 3, 4, 9, 2, 7, 1, 2], [], [3, 4, 9, 2, 7, 1, 2]),  # the longer match wins
        ([5, 6], [4, 5, 6, 7, 8], [7, 8]),
        ([5, 6], [1, 2], []),
    ],
)
def test_a_draft_is_what_followed_the_longest_match(own, elsewhere, expected):
    text, others = (np.array(x + [-1] * (12 - len(x))) for x in (own, elsewhere))
    text[len(own) :] = 6  # what a slot's last user left
    tokens, chances = jax.jit(drafts.draft)(text, len(own), others)
    assert tokens[chances > 0].tolist() == expected
