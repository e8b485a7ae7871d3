"""The checks that `benchmarks.gpu` runs. Each gives its figures, and whether they pass."""

import itertools
import time
from dataclasses import replace
from typing import Any

import jax
import numpy as np
import optax
from flax import nnx

from benchmarks.synthetic import random_decoder, random_group
from models.config import DecoderConfig
from models.decoder import Decoder
from models.io.chat import Chat, Example
from models.io.source import NANO
from models.layers import Compute
from models.lora import add_adapters
from models.parallel import machines
from models.parallel.mesh import make_mesh
from models.sampling.sampler import Sampler
from models.sampling.serving import rollout_compute
from openagent_jax.agent import Reply
from openagent_jax.settings import EvalSettings, LoraSettings, SamplerSettings, TrainSettings
from sandbox.protocols import TAGS
from train.data.packing import pack
from train.methods.loss import sft_loss, token_losses
from train.optimizer import make_optimizer
from train.planning.layout import EPISODE_TOKENS, PROMPT_TOKENS
from train.planning.plan import make_plan, with_compilers_figure
from train.update import Learner

Figures = dict[str, Any]
_SYSTEM = "0123456789" * 88  # nano's tokenizer makes that 880 tokens
_TURN_TOKENS = 48


def _peak_bytes() -> int | None:
    """A CPU keeps no such count."""
    return (jax.local_devices()[0].memory_stats() or {}).get("peak_bytes_in_use")


def _turns(sampler: Sampler, keys: range) -> list[Reply]:
    for key in keys:
        sampler.submit(key, [{"role": "", "content": text} for text in (_SYSTEM, str(key))])
    replies: list[Reply] = []
    while batch := sampler.poll():
        replies += batch
        for reply in batch:
            sampler.release(reply.key)
    return replies


def _cache_error(decoder: Decoder) -> float:
    """The mean gap between the sampler's log-probabilities and the trainer's."""
    chat = Chat(NANO)  # the sampler knows only its tokens, so the embedding must have no others
    settings = SamplerSettings(groups=1, max_turn_tokens=_TURN_TOKENS)
    reply = _turns(Sampler(decoder, chat, TAGS.turn_end, settings), range(4))[0]
    question = chat.question(str(reply.key))
    trained = (False,) * len(question) + (True,) * len(reply.ids)
    batch = pack([[Example(chat.prompt(_SYSTEM), (*question, *reply.ids), trained)]])
    losses = np.asarray(nnx.jit(token_losses)(decoder, batch))[batch.weights_GN > 0]
    return float(np.abs(losses + reply.log_probs).mean())


def numbers(config: DecoderConfig) -> Figures:
    """bfloat16, with a shared prompt, remat and fused attention, beside float32 with none."""
    config = replace(config, vocab_size=len(Chat(NANO).tokenizer))
    exact = Compute(make_mesh(devices=jax.local_devices()[:1]))
    decoder = random_decoder(config, exact, "float32")
    group = random_group(config, 4, 256, 128)
    kernel = machines.present().kernel("auto", "bfloat16")
    differentiate = nnx.jit(nnx.value_and_grad(sft_loss))
    with jax.default_matmul_precision("highest"):
        loss, gradients = differentiate(decoder, pack([[example] for example in group]))
    decoder.compute = replace(exact, dtype="bfloat16", remat=True, kernel=kernel)
    our_loss, ours = differentiate(decoder, pack([group]))
    gap = optax.tree.norm(optax.tree.sub(ours, gradients)) / optax.tree.norm(gradients)
    loss_error = abs(float(our_loss / loss) - 1)
    cache_error = _cache_error(decoder)
    return {
        "loss_error": loss_error,
        "gradient_error": float(gap),
        "cache_error": cache_error,
        "passed": bool(loss_error < 0.01 and gap < 0.1 and cache_error < 0.05),
    }


def training(config: DecoderConfig, rank: int) -> Figures:
    """Three steps of the sizes that `--dry_run` plans for."""
    settings = TrainSettings(steps=3, precision="bfloat16", lora=LoraSettings(rank=rank))
    estimated = make_plan(config, settings, machines.present())
    planned = with_compilers_figure(estimated).memory
    layout = estimated.layout
    compute = layout.compute()
    decoder = random_decoder(config, compute, layout.dtype if rank else "float32")
    add_adapters(decoder, settings.lora)
    learner = Learner(decoder, make_optimizer(settings.optimizer, settings.steps), sft_loss)
    count = (layout.tokens - PROMPT_TOKENS) // EPISODE_TOKENS
    group = random_group(config, count, PROMPT_TOKENS, EPISODE_TOKENS)
    batches = [pack([group] * layout.rows, layout.tokens)]
    losses = []
    times = [time.perf_counter()]
    for _ in range(settings.steps):
        losses.append(learner.step(batches)["loss"])
        times.append(time.perf_counter())
    peak = _peak_bytes()
    return {
        "losses": losses,
        "seconds": [round(end - start, 2) for start, end in itertools.pairwise(times)],
        "estimated_bytes": estimated.memory,
        "dry_run_bytes": planned,
        "peak_bytes": peak,
        "passed": losses[-1] < losses[0] and (peak is None or abs(peak / planned - 1) <= 0.2),
    }


def rollouts(config: DecoderConfig) -> Figures:
    """64 turns after one prompt, once to compile and once to time."""
    sampling = SamplerSettings(max_turn_tokens=_TURN_TOKENS)
    compute = rollout_compute(config, EvalSettings(precision="bfloat16", sampler=sampling))
    decoder = random_decoder(config, compute, compute.dtype)
    sampler = Sampler(decoder, Chat(NANO), TAGS.turn_end, sampling)
    _turns(sampler, range(64))
    started = time.perf_counter()
    replies = _turns(sampler, range(64))
    log_probs = [value for reply in replies for value in reply.log_probs]
    return {
        "tokens_per_second": round(len(log_probs) / (time.perf_counter() - started)),
        "peak_bytes": _peak_bytes(),
        "passed": len(replies) == 64 and bool(np.isfinite(log_probs).all()),
    }
