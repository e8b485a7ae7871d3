"""Tunix's SFT trainer on its Llama 3 class, one episode at a time.

Each episode has a program of its own length, so it pays for no padding.
"""

import functools
import json
import time
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax
from tunix.models.llama3 import model as llama
from tunix.models.llama3.params import create_model_from_safe_tensors
from tunix.sft.peft_trainer import PeftTrainer, TrainingConfig

from benchmarks.work import LEARNING_RATE, Episode, Result, Work


def _inputs(episode: Episode) -> dict[str, np.ndarray]:
    tokens = np.array([episode.prompt + episode.ids], np.int32)
    return {
        "input_tokens": tokens,
        "input_mask": np.array([episode.labels()]) >= 0,
        "positions": np.arange(tokens.size, dtype=np.int32)[None],
        "attention_mask": np.tri(tokens.size, dtype=bool)[None],
    }


def run(work: Work) -> Result:
    raw = json.loads((Path(work.folder) / "config.json").read_text())
    config = llama.ModelConfig(
        num_layers=raw["num_hidden_layers"],
        vocab_size=raw["vocab_size"],
        embed_dim=raw["hidden_size"],
        hidden_dim=raw["intermediate_size"],
        num_heads=raw["num_attention_heads"],
        head_dim=raw["hidden_size"] // raw["num_attention_heads"],
        num_kv_heads=raw["num_key_value_heads"],
        rope_theta=raw["rope_theta"],
        norm_eps=raw["rms_norm_eps"],
        weight_tying=raw["tie_word_embeddings"],
    )
    # Its attention does not pass the configuration's theta on.
    llama.apply_rope = functools.partial(llama.apply_rope, rope_theta=config.rope_theta)
    size = len(work.episodes)
    losses = []
    ends = [0.0]

    class Trainer(PeftTrainer):
        def _buffer_metrics(self, *given: Any, **named: Any) -> Any:
            losses.append(float(named["loss"]))
            ends.append(time.perf_counter())
            return super()._buffer_metrics(*given, **named)

    with jax.sharding.Mesh(np.array(jax.devices()).reshape(1, 1), ("fsdp", "tp")) as mesh:
        trainer = Trainer(
            create_model_from_safe_tensors(work.folder, config, mesh, "float32"),
            optax.chain(optax.clip_by_global_norm(1), optax.adamw(LEARNING_RATE, weight_decay=0)),
            TrainingConfig(eval_every_n_steps=10**6, gradient_accumulation_steps=size),
        )
        ends[0] = time.perf_counter()
        trainer.train([_inputs(episode) for episode in work.episodes] * (1 + work.repeats))
    first, *seconds = np.diff(ends[::size]).tolist()
    return Result(seconds, max(0.0, first - min(seconds)), episode_losses=losses[:size])
