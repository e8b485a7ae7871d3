"""Rows as prefix trees, beside each conversation alone."""

import collections

import jax
import numpy as np
import pytest
from flax import nnx
from hypothesis import given, settings
from hypothesis import strategies as st

from models.io.chat import Example
from tests.models.plain import plain_logits
from train.data.packing import length, pack, split
from train.methods import policy
from train.methods.loss import sft_loss

LONGEST = 12
# With so few tokens, conversations often agree for a while, or one is the start of another.
TURNS = st.lists(
    st.tuples(st.integers(1, 2), st.sampled_from([0, 0, 0.25, 1, 3])), min_size=1, max_size=8
)
EXAMPLE = st.builds(
    lambda prompt, turns: Example(prompt, *zip(*turns, strict=True)),
    st.sampled_from([(), (1,), (5, 6, 7, 8)]),
    TURNS,
)
ROW = st.lists(EXAMPLE, min_size=1, max_size=10)


def trained(prompt, *ids):
    return Example(prompt, ids, (1,) * len(ids))


def lessons(batch):
    """The weight of each target, by all that its token sees."""
    found = collections.Counter()
    for g, at in zip(*batch.weights_GN.nonzero(), strict=True):
        seen = np.flatnonzero(batch.ends_GN[g, : at + 1] > at)
        assert batch.positions_GN[g, seen].tolist() == list(range(len(seen)))
        found[*batch.tokens_GN[g, seen], batch.targets_GN[g, at]] += batch.weights_GN[g, at]
    return found


@given(ROW, st.integers(1, 9), st.integers(4, 40))
def test_rows_keep_every_target_its_context_and_its_weight_within_the_limits(
    examples, episodes, tokens
):
    rows = split(examples, episodes, tokens)
    assert collections.Counter(e for row in rows for e in row) == collections.Counter(examples)
    assert all(len(row) == 1 or (len(row) <= episodes and length(row) <= tokens) for row in rows)
    expected = collections.Counter()
    for example in examples:
        for at, weight in enumerate(example.trained):
            if weight and (example.prompt or at):
                expected[example.prompt + example.ids[: at + 1]] += weight
    batch = pack([*rows, []])
    assert lessons(batch) == expected
    assert batch.computed_tokens == sum(map(length, rows))


@given(ROW)
def test_each_prefix_with_its_target_is_computed_once(examples):
    needed = {
        (e.prompt, (e.prompt + e.ids)[:size])
        for e in examples
        for at in np.flatnonzero(e.trained)
        for size in range(2, len(e.prompt) + at + 2)
    }
    assert length(examples) == len(needed)


@nnx.jit
@nnx.value_and_grad
def loss_apart(decoder, tokens, weights):
    logits = jax.vmap(lambda row: plain_logits(nnx.clone(decoder), row))(tokens)
    log_probs = jax.numpy.take_along_axis(
        jax.nn.log_softmax(logits[:, :-1]), tokens[:, 1:, None], 2
    )
    return -(log_probs[..., 0] * weights[:, 1:]).sum()


loss_packed = nnx.jit(nnx.value_and_grad(sft_loss))


@settings(max_examples=20)
@given(ROW)
def test_loss_and_gradients_are_those_of_each_conversation_alone(random_decoder, examples):
    decoder = random_decoder()
    tokens, weights = np.zeros((10, LONGEST), int), np.zeros((10, LONGEST))
    for at, e in enumerate(examples):
        end = len(e.prompt + e.ids)
        tokens[at, :end] = e.prompt + e.ids
        weights[at, len(e.prompt) : end] = e.trained
    ours, theirs = loss_packed(decoder, pack([examples])), loss_apart(decoder, tokens, weights)
    for a, b in zip(jax.tree.leaves(ours), jax.tree.leaves(theirs), strict=True):
        np.testing.assert_allclose(a, b, atol=1e-5 + 2e-4 * np.abs(b).max())


@pytest.mark.parametrize(("common", "expected"), [(20, 2 * 400), (300, 2 * 400 - 299)])
def test_different_prompts_share_only_a_long_start(common, expected):
    prompts = [(0,) * common + (own,) * (400 - common) for own in (1, 2)]
    assert length([trained(prompt, 3) for prompt in prompts]) == expected


def test_a_tree_that_is_too_large_is_cut_between_its_questions():
    examples = [
        trained((9,) * 10, *[question] * 10, reply)
        for reply in (4, 5, 6)
        for question in (1, 2)
        if (question, reply) != (2, 6)
    ]
    rows = split(examples, episodes=9, tokens=25)
    assert [[example.ids[0] for example in row] for row in rows] == [[1, 1, 1], [2, 2]]


def test_rollouts_share_their_question_and_keep_their_own_advantages():
    drawn = (False, False, True, True)
    rollouts = [
        policy.Weighed((9,), (1, 2, 3, last), drawn, (3, last), (-1.0, -2.0), advantage, 1.0)
        for last, advantage in ((4, 0.5), (5, 0.5), (4, -1.0))
    ]
    batch = policy.pack_rollouts([rollouts])
    columns = (batch.targets_GN, batch.advantages_GN, batch.weights_GN)
    found = np.stack(columns, -1)[batch.weights_GN > 0].tolist()
    assert sorted(found) == [[3, -1, 1], [3, 0.5, 2], [4, -1, 1], [4, 0.5, 1], [5, 0.5, 1]]
    assert batch.computed_tokens == 2 + 5
