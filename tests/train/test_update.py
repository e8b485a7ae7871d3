import jax
import numpy as np
import optax
import pytest
from flax import nnx
from hypothesis import given
from hypothesis import strategies as st

from models.buckets import bucket
from models.chat import Example
from models.config import DecoderConfig
from models.weights import abstract_decoder
from openagent_jax.settings import OptimizerSettings
from train import loss
from train.optimizer import make_schedule
from train.packing import micro_batches, pack
from train.update import Learner


def random_group(seed, lengths, prompt_length=37):
    rng = np.random.default_rng(seed)
    prompt = tuple(rng.integers(0, 64, prompt_length))
    return [
        Example(prompt, tuple(rng.integers(0, 64, n)), (False, *(rng.random(n - 1) < 0.6)))
        for n in lengths
    ]


GROUPS = [random_group(0, [20, 9, 31, 14]), random_group(1, [25, 12, 7], prompt_length=50)]


def unshared_loss(decoder):
    """Each conversation whole, in a pass of its own, with no packing and no padding."""
    total = 0
    for example in (example for group in GROUPS for example in group):
        tokens = np.array(example.prompt + example.ids)
        trained = np.array((False,) * len(example.prompt) + example.trained)
        hidden, _ = decoder(tokens[None, None], np.arange(len(tokens))[None, None])
        log_probs = jax.nn.log_softmax(decoder.logits(hidden)[0, 0, :-1])
        total -= (log_probs[np.arange(len(tokens) - 1), tokens[1:]] * trained[1:]).sum()
    return total


def assert_close(ours, theirs, tolerance):
    for a, b in zip(jax.tree.leaves(ours), jax.tree.leaves(theirs), strict=True):
        np.testing.assert_allclose(a, b, atol=tolerance * np.abs(b).max())


def test_sharing_the_prompt_and_chunking_change_neither_loss_nor_gradients(
    random_decoder, monkeypatch
):
    decoder, batch = random_decoder(), pack(GROUPS, 4)
    expected = nnx.jit(nnx.value_and_grad(unshared_loss))(decoder)
    for most in (loss.MAX_LOGITS, 2 * 64 * 10):
        monkeypatch.setattr(loss, "MAX_LOGITS", most)
        found = nnx.jit(nnx.value_and_grad(lambda d: loss.sft_loss(d, batch)))(decoder)
        assert_close(found, expected, 2e-4)


def test_unequal_micro_batches_give_the_same_loss_and_update(random_decoder, mesh):
    results = []
    first, second = GROUPS
    for batches in (
        micro_batches(GROUPS, 4, 2),
        micro_batches([first[:1], first[1:], second], 4, 2),
    ):
        learner = Learner(random_decoder(), optax.sgd(1.0), loss.sft_loss, mesh)
        results.append((learner.step(batches), learner.weights))
    assert results[0][0] == pytest.approx(results[1][0], rel=1e-5)
    assert_close(results[0][1], results[1][1], 1e-5)
    assert not np.allclose(learner.decoder.norm.scale[...], random_decoder().norm.scale[...])


def test_a_large_vocabulary_is_never_held_for_the_whole_batch():
    graph, shapes = nnx.split(abstract_decoder(DecoderConfig(152064, 16, 16, 1, 2, 2, 8)))
    batch = pack([random_group(0, [1000] * 4)], 4)
    step = jax.jit(jax.grad(lambda weights: loss.sft_loss(nnx.merge(graph, weights), batch)))
    held = step.lower(shapes).compile().memory_analysis().temp_size_in_bytes
    assert held < batch.tokens_GRT.size * 152064 * 4 / 3


@given(st.lists(st.integers(2, 300), min_size=1, max_size=8))
def test_packing_keeps_every_token_and_every_target(lengths):
    group = random_group(0, lengths)
    batch = pack([group, []], 8)
    assert (batch.segments_GRT > 0).sum() == sum(lengths)
    wanted = [at for e in group for at, on in zip(e.ids, e.trained, strict=True) if on]
    assert sorted(batch.targets_GRT[batch.weights_GRT > 0]) == sorted(wanted)


def test_buckets_are_few_and_tight():
    assert len({bucket(length) for length in range(4097)}) == 20
    assert all(n <= bucket(n) <= max(n + 63, 1.25 * n) for n in range(1, 4097))


@pytest.mark.parametrize("steps", [1, 2, 100])
def test_the_schedule_reaches_its_rate_and_wastes_no_step(steps):
    rates = make_schedule(OptimizerSettings(learning_rate=0.5), steps)(np.arange(steps))
    assert rates.max() == pytest.approx(0.5)
    assert rates.min() > 0
