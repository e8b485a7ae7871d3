"""Checks of numbers for `benchmarks.gpu`. Each gives rows of figures, and whether they pass."""

import platform
from dataclasses import replace
from importlib import metadata
from typing import get_args

import jax
import numpy as np
import optax
from flax import nnx

from benchmarks.gpu_worker import Rows
from benchmarks.synthetic import random_decoder, random_group
from models.attention import comparison, first_use
from models.attention.dense import Kernel
from models.config import DecoderConfig
from models.decoder import Decoder
from models.io.chat import Chat, Example
from models.io.source import NANO
from models.layers import Compute
from models.parallel import machines
from models.parallel.mesh import make_mesh
from models.sampling.sampler import Sampler
from openagent_jax.agent import Reply
from openagent_jax.settings import SamplerSettings
from sandbox.protocols import TAGS
from train.data.packing import pack
from train.methods.loss import sft_loss, token_losses

_PACKAGES = ("jax", "flax", "optax", "orbax-checkpoint", "transformers")
_SYSTEM = "0123456789" * 88  # nano's tokenizer makes that 880 tokens
_TURN_TOKENS = 48


def machine(_: DecoderConfig) -> Rows:
    present = machines.present()
    yield {
        "devices": str(present),
        "is_cpu": not present.accelerated,
        "python": platform.python_version(),
        **{name: metadata.version(name) for name in _PACKAGES},
        "passed": True,
    }


def runs_here(name: Kernel) -> bool:
    """A CPU interprets our kernels, but not cuDNN's."""
    present = machines.present()
    return {"triton": present.triton, "cudnn": present.accelerated}.get(name, True)


def kernel(config: DecoderConfig, name: Kernel) -> Rows:
    """The comparison that decides at a kernel's first use."""
    if not runs_here(name):
        yield {"skipped": "this machine lacks it", "passed": True}
        return
    compute = Compute(make_mesh(devices=jax.local_devices()[:1]), "bfloat16", kernel=name)
    for use in get_args(comparison.Use):
        error = comparison.error(use, compute, first_use.heads_of(config))
        yield {"use": use, "error": error, "passed": error <= comparison.TOLERANCE}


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


def numbers(config: DecoderConfig) -> Rows:
    """bfloat16, with a shared prompt, remat and fused attention, beside float32 with none."""
    config = replace(config, vocab_size=len(Chat(NANO).tokenizer))
    exact = Compute(make_mesh(devices=jax.local_devices()[:1]))
    decoder = random_decoder(config, exact, "float32")
    group = random_group(config, 4, 256, 128)
    fused = machines.present().kernel("auto", "bfloat16")
    differentiate = nnx.jit(nnx.value_and_grad(sft_loss))
    with jax.default_matmul_precision("highest"):
        loss, gradients = differentiate(decoder, pack([[example] for example in group]))
    decoder.compute = replace(exact, dtype="bfloat16", remat=True, kernel=fused)
    our_loss, ours = differentiate(decoder, pack([group]))
    gap = optax.tree.norm(optax.tree.sub(ours, gradients)) / optax.tree.norm(gradients)
    loss_error = abs(float(our_loss / loss) - 1)
    cache_error = _cache_error(decoder)
    yield {
        "loss_error": loss_error,
        "gradient_error": float(gap),
        "cache_error": cache_error,
        "passed": bool(loss_error < 0.01 and gap < 0.1 and cache_error < 0.05),
    }
