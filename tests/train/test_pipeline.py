import numpy as np

from models.mesh import Shape
from openagent_jax.settings import TrainSettings
from train.layout import Layout
from train.pipeline import assemble, make_dataset

ALONE = Layout(Shape(), "float32", group_size=4, groups=1, remat=False)


def dataset(chat, max_length=4096, **changes):
    settings = TrainSettings(**{"batch_size": 8, **changes})
    shares = make_dataset(settings, chat, max_length, ALONE, own={0})
    return shares.map(lambda share: assemble(share, ALONE))


def tokens(data):
    return [batch.tokens_GRT.tolist() for batch in data.batches]


def test_a_batch_depends_on_seed_and_step_alone_also_across_an_epochs_end(nano_chat):
    steps = range(754, 760)  # an epoch has 1,513 groups, and a step takes two
    forwards = dataset(nano_chat)
    expected = [tokens(forwards[step]) for step in steps]
    backwards = dataset(nano_chat)
    assert [tokens(backwards[step]) for step in reversed(steps)] == expected[::-1]
    assert tokens(dataset(nano_chat, seed=1)[754]) != expected[0]


def test_the_number_of_compilations_is_small_and_levels_off(nano_chat):
    batches = [batch for data in dataset(nano_chat)[:400] for batch in data.batches]
    shapes = [(batch.prompt_GP.shape, batch.tokens_GRT.shape) for batch in batches]
    assert len(set(shapes)) <= min(30, len(set(shapes[: len(shapes) // 2])) + 5)


def test_hosts_tokenize_only_their_own_parts_which_make_up_the_step(nano_chat):
    layout = Layout(Shape(data=2), "float32", group_size=2, groups=1, remat=False)
    whole, first, second = (
        make_dataset(TrainSettings(), nano_chat, 4096, layout, own)[3].groups
        for own in ({0, 1}, {0}, {1})
    )
    assert (list(first), list(second)) == ([0, 2, 4, 6], [1, 3, 5, 7])
    assert first | second == whole


def test_a_conversation_over_the_limit_is_counted_and_not_cut(nano_chat):
    steps = list(dataset(nano_chat, max_length=500)[:10])
    assert 0 < sum(data.too_long for data in steps) < 80
    for data in steps:
        assert data.episodes + data.too_long == 8
        closing = nano_chat.tokenizer.convert_tokens_to_ids(["</answer>", "</refuse>"])
        assert sum(np.isin(b.targets_GRT, closing).sum() for b in data.batches) == data.episodes
