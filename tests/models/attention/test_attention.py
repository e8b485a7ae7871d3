"""The kernels of packed rows, beside one softmax under the whole mask."""

import functools
import json

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jax._src.cudnn import fused_attention_stablehlo as cudnn

from models.attention import comparison, gpu
from models.attention.dense import KeyValues
from models.attention.packed import packed_attention
from models.attention.trees import with_padding
from models.io.chat import Example
from models.layers import Compute
from models.parallel.mesh import make_mesh
from models.sampling import drafts
from train.data.packing import pack

WIDTH = 1150  # more than one stretch, and no multiple of a block
RNG = np.random.default_rng(0)
Q, WEIGHTS = RNG.normal(size=(2, 2, WIDTH, 2, 2, 8)).astype(np.float32)
K, V = RNG.normal(size=(2, 2, WIDTH, 2, 8)).astype(np.float32)


def mask_of(ends):
    at = np.arange(ends.shape[1])
    return (at <= at[:, None]) & (at[:, None] < ends[:, None])


def whole(ends, q, k, v):
    scores = jax.numpy.einsum("gtkqh,gskh->gkqts", q, k) / 8**0.5
    weights = jax.nn.softmax(scores, where=mask_of(ends)[:, None, None])
    return jax.numpy.einsum("gkqts,gskh->gtkqh", weights, v)


RUNS = {
    "xla": Compute(),
    "tiles": Compute(make_mesh()),
    **{name: Compute(make_mesh(), kernel=name) for name in ("cudnn", "triton", "splash")},
}
# On a CPU these are interpreted.
PALLAS = ("triton", "splash")


@functools.partial(jax.jit, static_argnums=0)
def both_ways(name, ends, *qkv):
    def attend(*qkv):
        return whole(ends, *qkv) if name == "whole" else packed_attention(ends, RUNS[name])(*qkv)[0]

    out, back = jax.vjp(attend, *qkv)
    return out, *back(WEIGHTS.astype(out.dtype))


def ends_of(rows):
    """An example is a prompt's length, and how far it follows the others before its own tokens."""
    examples = [
        [
            Example((p,) * p, (0,) * common + (at + 1,) * own, (True,) * (common + own))
            for at, (p, common, own) in enumerate(row)
        ]
        for row in rows
    ]
    return pack(examples, WIDTH).ends_GN


SIZES = st.tuples(st.sampled_from([0, 5, 340]), st.integers(0, 100), st.integers(1, 100))
ROW = st.lists(SIZES, max_size=4)


@settings(max_examples=3)
@given(ROW, ROW)
def test_outputs_and_gradients_for_any_packing(first, second):
    ends = ends_of([first, [*second[:3], (340, 100, 100)]])
    expected = both_ways("whole", ends, Q, K, V)
    for name in ("tiles", "xla", *PALLAS):
        for found, wanted in zip(both_ways(name, ends, Q, K, V), expected, strict=True):
            np.testing.assert_allclose(found, wanted, atol=1e-4)


def test_cudnn_lowers_for_a_gpu_both_ways(monkeypatch):
    """cuDNN's own checks of shapes and types run; only its question for a card is answered here."""
    monkeypatch.setattr(cudnn, "check_cudnn_version", lambda: 91000)
    monkeypatch.setattr(cudnn, "check_compute_capability", lambda _: True)
    monkeypatch.setattr(cudnn, "is_cuda_compute_capability_equal", lambda _: False)
    narrow = (x.astype("bfloat16") for x in (Q, K, V))
    traced = both_ways.trace("cudnn", ends_of([[(5, 0, 9)], []]), *narrow)
    text = traced.lower(lowering_platforms=("cuda",)).as_text()
    assert text.count("custom_call @__cudnn$fmha") == 4  # two stretches, there and back


@pytest.mark.parametrize(("kernel", "platform"), [("triton", "cuda"), ("splash", "tpu")])
def test_pallas_lowers_for_its_hardware_both_ways(monkeypatch, kernel, platform):
    if kernel == "triton" and jax.__version_info__ >= (0, 11):
        pytest.skip("this JAX lowers Triton only with a GPU")
    monkeypatch.setattr(Compute, "platform", platform)
    ends = ends_of([[(5, 0, 9)], []])
    wide_heads = (np.tile(x, 16).astype("bfloat16") for x in (Q, K, V))

    def total(*qkv):
        return packed_attention(ends, RUNS[kernel])(*qkv)[0].sum()

    traced = jax.jit(jax.grad(total, (0, 1, 2))).trace(*wide_heads)
    text = traced.lower(lowering_platforms=(platform,)).as_text()
    assert text.count("stablehlo.custom_call") >= 3  # the result, and the gradients in two parts


@pytest.mark.parametrize(("kernel", "platform"), [("triton", "cuda"), ("splash", "tpu")])
def test_decoding_lowers_for_its_hardware(monkeypatch, kernel, platform):
    if kernel == "triton" and jax.__version_info__ >= (0, 11):
        pytest.skip("this JAX lowers Triton only with a GPU")
    monkeypatch.setattr(Compute, "platform", platform)
    places = (comparison.make_step(np.array([0, 9]), np.array([3, 1]), 8), np.array([70]))
    q = jax.ShapeDtypeStruct((1, 8, 2, 7, 128), "bfloat16")
    held = (jax.ShapeDtypeStruct((1, 2, rows, 256, 128), "bfloat16") for rows in (1, 2))
    read = jax.jit(functools.partial(comparison.decoded, RUNS[kernel]))
    traced = read.trace(places, q, *(KeyValues(each, each) for each in held))
    text = traced.lower(lowering_platforms=(platform,)).as_text()
    assert text.count('name = "cached_attention') == 2  # the prompt's cache, and the slots'


def test_a_tpu_decodes_without_touching_what_is_past_the_pages_in_use():
    """Plain attention would multiply these NaNs by 0, which gives NaN."""
    places = (comparison.make_step(np.array([200, 0, 9]), np.array([3, 0, 1]), 8), np.array([70]))
    q = RNG.normal(size=(1, 8, 1, 2, 8)).astype(np.float32)
    prompt, own = (RNG.normal(size=(1, 1, rows, 640, 8)).astype(np.float32) for rows in (1, 3))

    def read(name):
        caches = (KeyValues(each, each) for each in (prompt, own))
        decode = jax.jit(functools.partial(comparison.decoded, RUNS[name]))
        return np.asarray(decode(places, q, *caches))

    wanted = read("xla")
    prompt[..., 128:, :] = own[:, :, 0, 256:] = own[:, :, 1] = own[:, :, 2, 128:] = np.nan
    np.testing.assert_allclose(read("splash"), wanted, atol=1e-5)


def test_on_a_mesh_the_kernels_train_and_decode_as_the_plain_one_does(python):
    done = python("-m", "tests.models.attention.on_a_mesh", *PALLAS, JAX_NUM_CPU_DEVICES="4")
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert len(set(map(tuple, found["xla"]["tokens"]))) > 1
    for name in PALLAS:
        assert found[name]["loss"] == pytest.approx(found["xla"]["loss"], rel=1e-5)
        assert found[name]["gradient_gap"] < 1e-4
        assert found[name]["tokens"] == found["xla"]["tokens"]


@settings(max_examples=20)
@given(ROW)
def test_the_gpus_kernel_visits_just_the_blocks_in_which_a_key_is_seen(row):
    ends = with_padding(ends_of([row]), 2)
    blocks = (WIDTH + 2) // gpu.BLOCK
    seen = np.reshape(mask_of(ends), (1, blocks, gpu.BLOCK, blocks, gpu.BLOCK))
    np.testing.assert_array_equal(gpu.visible_blocks(ends), seen.any((2, 4)))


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
