import numpy as np

from openagent_jax.settings import TrainSettings
from train.pipeline import make_dataset


def dataset(chat, max_length=4096, **changes):
    return make_dataset(TrainSettings(**{"batch_size": 8, **changes}), chat, max_length, devices=1)


def tokens(data):
    return [batch.tokens_GRT.tolist() for batch in data.batches]


def test_a_batch_depends_on_seed_and_step_alone_also_across_an_epochs_end(nano_chat):
    steps = range(754, 760)  # an epoch has 1,513 groups, and a step takes two
    forwards = dataset(nano_chat)
    expected = [tokens(forwards[step]) for step in steps]
    backwards = dataset(nano_chat)
    assert [tokens(backwards[step]) for step in reversed(steps)] == expected[::-1]
    assert tokens(dataset(nano_chat, seed=1)[754]) != expected[0]


def test_200_steps_need_few_compilations(nano_chat):
    batches = [batch for data in dataset(nano_chat)[:200] for batch in data.batches]
    assert len({(b.prompt_GP.shape, b.tokens_GRT.shape) for b in batches}) <= 20


def test_a_conversation_over_the_limit_is_counted_and_not_cut(nano_chat):
    steps = list(dataset(nano_chat, max_length=500)[:10])
    assert 0 < sum(data.too_long for data in steps) < 80
    for data in steps:
        assert data.episodes + data.too_long == 8
        closing = nano_chat.tokenizer.convert_tokens_to_ids(["</answer>", "</refuse>"])
        assert sum(np.isin(b.targets_GRT, closing).sum() for b in data.batches) == data.episodes
