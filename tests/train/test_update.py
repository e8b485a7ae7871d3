from dataclasses import replace

import jax
import numpy as np
import optax
import pytest
from flax import nnx

from models.buckets import bucket
from models.config import DecoderConfig
from models.decoder import abstract_decoder
from models.io.chat import Example
from models.lora import add_adapters, merge_adapters, split_trained
from openagent_jax.settings import LoraSettings, OptimizerSettings
from tests.models.plain import plain_logits
from train.data.packing import pack
from train.methods import loss
from train.optimizer import make_optimizer, make_schedule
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
        log_probs = jax.nn.log_softmax(plain_logits(decoder, tokens)[:-1])
        total -= (log_probs[np.arange(len(tokens) - 1), tokens[1:]] * trained[1:]).sum()
    return total


def assert_close(ours, theirs, tolerance):
    for a, b in zip(jax.tree.leaves(ours), jax.tree.leaves(theirs), strict=True):
        np.testing.assert_allclose(a, b, atol=tolerance * np.abs(b).max())


def test_sharing_the_prompt_chunking_and_remat_change_neither_loss_nor_gradients(
    random_decoder,
):
    decoder, batch = random_decoder(), pack([GROUPS[0] + GROUPS[1]])
    expected = nnx.jit(nnx.value_and_grad(unshared_loss))(decoder)
    for most, remat in ((2**24, False), (64 * 20, "partial"), (64 * 20, True)):
        decoder.compute = replace(decoder.compute, remat=remat, logits=most)
        found = nnx.jit(nnx.value_and_grad(lambda d: loss.sft_loss(d, batch)))(decoder)
        assert_close(found, expected, 2e-4)


def test_unequal_micro_batches_give_the_same_loss_and_update(random_decoder):
    results = []
    first, second = GROUPS
    for batches in (
        [pack([GROUPS[0] + GROUPS[1]])],
        [pack([first[:1], first[1:]]), pack([second, []])],
    ):
        learner = Learner(random_decoder(), optax.sgd(1.0), loss.sft_loss)
        results.append((learner.step(batches), learner.state.weights))
    assert results[0][0] == pytest.approx(results[1][0], rel=1e-5)
    assert_close(results[0][1], results[1][1], 1e-5)
    assert not np.allclose(learner.decoder.norm.scale[...], random_decoder().norm.scale[...])


def test_a_rate_of_1e_6_moves_the_weights_under_bfloat16(random_decoder):
    decoder, losses = random_decoder(), {}
    before = np.array(decoder.layers[0].mlp.up_proj.kernel[...])
    for dtype in ("float32", "bfloat16"):
        decoder = random_decoder()
        decoder.compute = replace(decoder.compute, dtype=dtype)
        optimizer = make_optimizer(OptimizerSettings(learning_rate=1e-6), 1)
        learner = Learner(decoder, optimizer, loss.sft_loss)
        losses[dtype] = learner.step([pack([GROUPS[0] + GROUPS[1]])])["loss"]
    moved = np.abs(learner.decoder.layers[0].mlp.up_proj.kernel[...] - before)
    assert np.median(moved) == pytest.approx(1e-6, rel=0.05)
    assert 0 < abs(losses["bfloat16"] / losses["float32"] - 1) < 0.02


@pytest.mark.parametrize("remat", [False, True])
def test_lora_starts_at_no_effect_trains_only_adapters_and_merges(random_decoder, remat):
    plain, decoder, batch = random_decoder(), random_decoder(), pack([GROUPS[0] + GROUPS[1]])
    mean_loss = nnx.jit(lambda d: loss.sft_loss(d, batch) / batch.weights_GN.sum())
    decoder.compute = replace(decoder.compute, remat=remat)
    add_adapters(decoder, LoraSettings(rank=4))
    learner = Learner(decoder, optax.adam(0.003), loss.sft_loss)
    losses = [learner.step([batch])["loss"] for _ in range(4)]
    assert losses[0] == pytest.approx(float(mean_loss(plain)), rel=1e-5)
    assert losses[-1] < losses[0] - 0.1
    assert_close(learner.state.frozen, nnx.state(plain), 0)

    trained = learner.decoder
    expected = float(mean_loss(trained))
    merge_adapters(trained)
    assert not nnx.state(trained, nnx.LoRAParam)
    assert float(mean_loss(trained)) == pytest.approx(expected, rel=1e-4)


def test_layers_below_the_adapters_have_no_way_back_and_gradients_stay_exact(random_decoder):
    decoder, batch = (
        random_decoder(layers=5, tie_word_embeddings=True),
        pack([GROUPS[0] + GROUPS[1]]),
    )
    decoder.compute = replace(decoder.compute, logits=64 * 20)
    add_adapters(decoder, LoraSettings(rank=4, layers=2))
    graph, trained, frozen = split_trained(decoder)
    assert sorted(trained["layers"]) == [3, 4]
    trained = jax.tree.map(lambda weight: weight + 0.05, trained)

    def differentiated(total):
        return jax.jit(jax.value_and_grad(lambda own: total(nnx.merge(graph, own, frozen))))

    ours = differentiated(lambda model: loss.sft_loss(model, batch))
    assert_close(ours(trained), differentiated(unshared_loss)(trained), 2e-4)
    loops = [
        each.params for each in ours.trace(trained).jaxpr.eqns if each.primitive.name == "scan"
    ]
    assert [each["length"] for each in loops if each["reverse"] and each["length"] <= 5] == [2]


def test_adapters_get_nearly_the_same_gradient_in_bfloat16(random_decoder):
    updates = []
    for dtype in ("float32", "bfloat16"):
        decoder = random_decoder(tie_word_embeddings=True)
        decoder.compute = replace(decoder.compute, dtype=dtype, logits=64 * 20)
        add_adapters(decoder, LoraSettings(rank=4, layers=1))
        learner = Learner(decoder, optax.sgd(1.0), loss.sft_loss)
        learner.step([pack([GROUPS[0]])])
        updates.append(learner.decoder.layers[1].self_attn.q_proj.lora_b[...])
    assert 0 < np.linalg.norm(updates[1] - updates[0]) < 0.05 * np.linalg.norm(updates[0])


def test_a_large_vocabulary_is_never_held_for_the_whole_batch():
    graph, shapes = nnx.split(abstract_decoder(DecoderConfig(152064, 16, 16, 1, 2, 2, 8)))
    batch = pack([random_group(0, [1000] * 4)])
    step = jax.jit(jax.grad(lambda weights: loss.sft_loss(nnx.merge(graph, weights), batch)))
    held = step.lower(shapes).compile().memory_analysis().temp_size_in_bytes
    assert held < batch.tokens_GN.size * 152064 * 4 / 3


def test_buckets_are_few_and_tight():
    assert len({bucket(length) for length in range(4097)}) == 20
    assert all(n <= bucket(n) <= max(n + 63, 1.25 * n) for n in range(1, 4097))


@pytest.mark.parametrize("steps", [1, 2, 100])
def test_the_schedule_reaches_its_rate_and_wastes_no_step(steps):
    rates = make_schedule(OptimizerSettings(learning_rate=0.5), steps)(np.arange(steps))
    assert rates.max() == pytest.approx(0.5)
    assert rates.min() > 0
