"""nano's sizes, its first weights and its pretraining."""

import functools
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import grain
import jax
import numpy as np
from flax import nnx

from models.config import DecoderConfig
from models.decoder import Decoder
from models.io.chat import Chat
from models.io.source import NANO, SUGGESTED_SETTINGS
from models.io.weights import save_decoder
from models.layers import Compute
from models.parallel.mesh import make_mesh
from openagent_jax.seeds import stream
from openagent_jax.settings import OptimizerSettings
from train.data.packing import Batch
from train.methods.loss import sft_loss
from train.nano.corpus import Corpus
from train.nano.tokenizer import write_tokenizer
from train.optimizer import make_optimizer
from train.update import Learner


class _Stage(NamedTuple):
    batches: Callable[[Corpus, int], list[Batch]]
    steps: int
    rate: float
    horizon: int  # the step at which its learning rate would reach zero
    decay: float


# Each has a new optimizer. The first two stop before their rate has fallen all the way.
_STAGES = (
    _Stage(Corpus.first_stage, steps=8000, rate=0.006, horizon=9000, decay=0.5),
    _Stage(Corpus.second_stage, steps=2800, rate=0.006, horizon=5000, decay=0.8),
    _Stage(Corpus.third_stage, steps=3200, rate=0.004, horizon=3200, decay=1.0),
    _Stage(Corpus.fourth_stage, steps=3800, rate=0.004, horizon=3800, decay=0.7),
)


def _first_weights(chat: Chat) -> Decoder:
    config = DecoderConfig(
        vocab_size=len(chat.tokenizer),
        hidden_size=96,
        intermediate_size=256,
        num_hidden_layers=4,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=24,
        max_position_embeddings=4096,
        rope_theta=1e5,
        tie_word_embeddings=True,
    )
    decoder = Decoder(config, nnx.Rngs(0))
    decoder.compute = Compute(make_mesh(devices=jax.devices()[:1]))

    # The forms of a word (" cost", "_cost", "Cost") start alike, so that one is matched by another.
    def vector(label: str) -> np.ndarray:
        return np.random.default_rng(stream(label).getrandbits(64)).normal(size=config.hidden_size)

    rows = []
    for at, text in enumerate(chat.token_texts()):
        word = text.lstrip(" _")
        if word.isascii() and word.isalpha():
            form = text.removesuffix(word) + ("a" if word.islower() else "")
            rows.append(0.9 * vector(word.lower()) + 0.45 * vector(f"form {form}"))
        else:
            rows.append(vector(f"token {at}"))
    decoder.embed_tokens.embedding[...] = jax.numpy.asarray(0.05 * np.stack(rows), "float32")

    # Copying needs heads that look 1, 2 and 3 tokens back, and stalls if they must be found.
    # Biases on the fastest rotary pairs point them there.
    half = config.head_dim // 2
    speed = config.rope_theta ** (-np.arange(half) / half)
    size = np.where(np.arange(half) < 4, 6.0, 0.0)
    queries = [
        np.r_[size * np.cos(back * speed), -size * np.sin(back * speed)] for back in (1, 2, 3)
    ]
    attention = decoder.layers[0].self_attn
    for projection, heads in (
        (attention.q_proj, [*queries, np.zeros(config.head_dim)]),
        (attention.k_proj, [np.r_[size, np.zeros(half)]] * config.num_key_value_heads),
    ):
        projection.bias = nnx.Param(jax.numpy.asarray(np.concatenate(heads), "float32"))
    return decoder


def total_steps(most: int | None) -> int:
    return sum(min(stage.steps, most or stage.steps) for stage in _STAGES)


def pretrain(folder: Path, most: int | None = None) -> Iterator[dict[str, float]]:
    """Yields each step's metrics, and leaves a Hugging Face folder. `most` cuts stages short."""
    write_tokenizer(folder)
    for suggestions in NANO.glob(SUGGESTED_SETTINGS):
        shutil.copyfile(suggestions, folder / suggestions.name)
    chat = Chat(folder)
    corpus = Corpus(chat)
    decoder = _first_weights(chat)
    for stage in _STAGES:
        settings = OptimizerSettings(
            name="muon", learning_rate=stage.rate, warmup=0.01, decay=stage.decay, weight_decay=0.03
        )
        learner = Learner(decoder, make_optimizer(settings, stage.horizon), sft_loss)
        data = grain.MapDataset.range(stage.steps).map(functools.partial(stage.batches, corpus))
        yield from map(learner.step, data[:most].to_iter_dataset(grain.ReadOptions(1, 4)))
        decoder = learner.decoder
    save_decoder(decoder, folder)
