"""GRPO's loss beside a plain PyTorch calculation, and beside the sampler."""

from dataclasses import replace

import jax
import numpy as np
import optax
import pytest
import torch
from flax import nnx
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM

from models.io.chat import Chat
from models.io.weights import save_decoder
from models.lora import add_adapters
from models.parallel.mesh import Shape
from models.sampling import decoding
from models.sampling.sampler import Sampler, SamplingKeys
from openagent_jax.agent import Reply, TurnEnd
from openagent_jax.settings import GrpoSettings, LoraSettings, SamplerSettings
from train.methods import grpo, policy
from train.methods.rollouts import as_tokens
from train.planning.layout import Layout
from train.update import Learner

LAYOUT = Layout(Shape(), "float32", episodes=4, remat=False)
SETTINGS = GrpoSettings(temperature=0.7, kl=0.1)
VOCABULARY = 60  # of the model's 64 rows
REWARDS = [[1, 0.2, 0.2, 0], [0.2, 0.2, 0.2, 0.2]]


def in_torch(decoder, folder):
    folder.mkdir()
    save_decoder(decoder, folder)
    return AutoModelForCausalLM.from_pretrained(folder, dtype="float32")


def torch_log_probs(model, rollout):
    logits = model(torch.tensor([rollout.prompt + rollout.ids])).logits[0]
    before = len(rollout.prompt) - 1 + np.flatnonzero(rollout.trained)
    return torch.log_softmax(logits[:, :VOCABULARY] / 0.7, -1)[before, list(rollout.written)]


def fixed_rollouts(model):
    """Two groups, drawn long enough ago for some ratios to be clipped. Two are the same."""
    rng, rollouts = np.random.default_rng(0), []
    for _ in REWARDS:
        prompt = tuple(rng.integers(0, VOCABULARY, 30).tolist())
        for size in (20, 12, 12, 9):
            ids = rng.integers(0, VOCABULARY, size)
            trained = (np.arange(size) // 3 % 2).astype(bool)
            bare = policy.Sampled(
                prompt, *(tuple(x.tolist()) for x in (ids, trained, ids[trained])), ()
            )
            then = torch_log_probs(model, bare).detach().numpy() + rng.normal(0, 0.3, trained.sum())
            rollouts.append(replace(bare, log_probs=tuple(then.tolist())))
    rollouts[2] = rollouts[1]
    return rollouts


@pytest.mark.parametrize("kl", [0, 0.1])
def test_loss_and_gradient_match_pytorch(random_decoder, tmp_path, kl):
    settings = SETTINGS.model_copy(update={"kl": kl})
    start = in_torch(random_decoder(), tmp_path / "start")
    learner = Learner(random_decoder(), optax.sgd(1.0), policy.objective(settings, VOCABULARY))
    moved = jax.tree.map(lambda weight: 1.05 * weight, learner.state.weights)
    learner.state = learner.state._replace(weights=moved)
    model = in_torch(learner.decoder, tmp_path / "before")
    rollouts, rewards = fixed_rollouts(model), torch.tensor(REWARDS)
    gains = (rewards - rewards.mean(1, keepdim=True)) / (rewards.std(1, keepdim=True) + 1e-4)
    losses, gaps = [], []
    for rollout, gain in zip(rollouts, gains.ravel(), strict=True):
        now = torch_log_probs(model, rollout)
        ratio = (now - torch.tensor(rollout.log_probs)).exp()
        gap = torch_log_probs(start, rollout).detach() - now
        gaps.append(gap.exp() - gap - 1)
        losses.append(kl * gaps[-1] - torch.min(ratio * gain, ratio.clamp(0.8, 1.2) * gain))
    expected = torch.stack([each.mean() for each in losses]).mean()
    expected.backward()

    ours = [gain for group in REWARDS for gain in policy.advantages(group)]
    found = grpo.learn(learner, rollouts, ours, settings, LAYOUT)
    assert found["loss"] == pytest.approx(expected.item(), abs=1e-5)
    assert found["kl"] == (
        pytest.approx(np.mean([gap.mean().item() for gap in gaps]), rel=1e-3) if kl else None
    )
    assert found["tokens"] == sum(sum(rollout.trained) for rollout in rollouts)
    assert 0.05 < found["clipped_share"] < 0.5
    after = in_torch(learner.decoder, tmp_path / "after")
    for old, new in zip(model.parameters(), after.parameters(), strict=True):
        np.testing.assert_allclose((old - new).detach(), old.grad, atol=2e-5)


def test_with_lora_the_kl_term_needs_no_second_copy(random_decoder, tmp_path):
    decoder = random_decoder()
    rollouts = fixed_rollouts(in_torch(decoder, tmp_path / "start"))[:4]
    add_adapters(decoder, LoraSettings(rank=2))
    learner = Learner(decoder, optax.adam(0.01), policy.objective(SETTINGS, VOCABULARY))
    first, second = (grpo.learn(learner, rollouts, [1, 0, 0, -1], SETTINGS, LAYOUT) for _ in "12")
    assert not learner.state.reference
    assert first["kl"] == pytest.approx(0, abs=1e-6)
    assert second["kl"] > 1e-3


@given(st.lists(st.sampled_from([-0.2, 0, 0.2, 0.8, 1]), min_size=2, max_size=16))
def test_advantages_are_centred_and_exactly_0_for_equal_rewards(rewards):
    gains = policy.advantages(rewards)
    if len(set(rewards)) == 1:
        assert gains == [0] * len(rewards)
    else:
        assert (np.mean(gains), np.std(gains, ddof=1)) == pytest.approx((0, 1), abs=3e-3)


def test_min_std_shrinks_only_groups_that_differ_little():
    assert policy.advantages([0, 0.2], 0.4) == pytest.approx([-0.25, 0.25], abs=1e-3)
    assert policy.advantages([0, 1], 0.4) == policy.advantages([0, 1])


def test_a_step_of_equal_rewards_changes_nothing(random_decoder):
    learner = Learner(random_decoder(), optax.adam(1.0), policy.objective(GrpoSettings()))
    rollout = policy.Sampled((1,), (2, 3), (False, True), (3,), (-1.0,))
    found = grpo.learn(learner, [rollout] * 2, [0, 0], GrpoSettings(), LAYOUT)
    assert (found["loss"], found["gradient_norm"], found["tokens"]) == (0, 0, 2)
    assert jax.tree.all(
        jax.tree.map(np.array_equal, *map(nnx.state, (learner.decoder, random_decoder())))
    )


def test_draws_follow_the_distribution():
    logits = np.random.default_rng(0).normal(0, 1.5, 23).astype(np.float32)
    seeds, positions = np.divmod(np.arange(40_000, dtype=np.uint32), 200)
    tokens, log_probs = jax.jit(jax.vmap(decoding.sample_token, (None, 0, 0)))(
        logits, seeds, positions
    )
    chances = np.exp(logits) / np.exp(logits).sum()
    np.testing.assert_allclose(np.bincount(tokens) / len(tokens), chances, atol=0.008)
    np.testing.assert_allclose(log_probs, np.log(chances)[tokens], atol=1e-5)


def sample(decoder, chat, seeds, rows):
    """Three turns for each seed, all with the same question and observations."""
    end = TurnEnd(("at", "in", "er"), ("<think>", "</think>"))
    settings = SamplerSettings(groups=1, group_size=rows, max_turn_tokens=80)
    sampler = Sampler(decoder, chat, end, settings, SamplingKeys(0.7, seeds))
    replies, said = (
        [[] for _ in seeds],
        [{"role": "system", "content": "s"}, {"role": "user", "content": "x9 x9"}],
    )
    for key in range(len(seeds)):
        sampler.submit(key, said)
    while batch := sampler.poll():
        for reply in batch:
            replies[reply.key].append(reply)
            if len(replies[reply.key]) < 3:
                sampler.submit(reply.key, said)
            else:
                sampler.release(reply.key)
    return [as_tokens(chat.prompt("s"), own, chat) for own in replies]


def test_at_temperature_0_7_the_first_ratio_is_1_whatever_the_batch(random_decoder, chatml_folder):
    chat = Chat(chatml_folder)
    decoder = random_decoder(len(chat.tokenizer) + 400)
    rollouts = sample(decoder, chat, [5, 6, 7, 8], rows=4)
    assert len({rollout.ids for rollout in rollouts}) == 4
    assert [r.ids for r in sample(decoder, chat, [8, 6], rows=1)] == [r.ids for r in rollouts[::-2]]
    settings = GrpoSettings(temperature=0.7, updates=2)
    learner = Learner(decoder, optax.adam(0.01), policy.objective(settings, len(chat.tokenizer)))
    found = grpo.learn(learner, rollouts, [1, -1, 1, -1], settings, LAYOUT)
    assert found["sampler_gap"] < 1e-4
    assert found["clipped_share"] > 0  # in the second update


def test_only_what_the_agent_wrote_gets_a_loss(nano_chat):
    end = nano_chat.end_of_turn
    replies = [
        Reply(0, "", ids=(50, 51), log_probs=(-1, -2), read=(40, 41)),
        Reply(0, "", ids=(52, end), log_probs=(-3, -4), read=(end, 42)),
        Reply(0, "", ids=(53,), log_probs=(-5,), read=(end, 43)),
        Reply(0, "", "context_full", read=(end, 44)),
    ]
    rollout = as_tokens((30,), replies, nano_chat)
    assert rollout.ids == (40, 41, 50, 51, end, 42, 52, end, 43, 53)
    (batch,) = policy.make_batches(policy.weigh([rollout], [1.5], keep_all=False), LAYOUT)
    on = batch.weights_GN > 0
    assert batch.tokens_GN[on].tolist() == [41, 50, 42, 52, 43]
    assert batch.targets_GN[on].tolist() == [50, 51, 52, end, 53]
    assert batch.sampled_GN[on].tolist() == [-1, -2, -3, -4, -5]
