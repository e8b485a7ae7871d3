"""How a step is spread over a machine: what the settings that say `auto` come to."""

from dataclasses import dataclass

import jax.numpy as jnp

from models.attention.dense import STRETCH, Kernel
from models.config import DecoderConfig
from models.layers import Compute
from models.parallel.machines import GB, Machine
from models.parallel.mesh import Shape, checked_shape, make_mesh, sizes_that_divide
from openagent_jax.errors import InputError
from openagent_jax.settings import Remat, TrainSettings
from train.data.packing import padded
from train.methods.loss import MAX_LOGITS

# What memory is planned for, in tokens: more than Qwen2.5 needs for the sandbox's usual ones.
PROMPT_TOKENS, EPISODE_TOKENS = 1280, 512
_ROW_TOKENS = 6144  # enough for a prompt and 16 usual episodes
_WORTH_SHARDING = 1 * GB


@dataclass(frozen=True)
class Layout:
    shape: Shape
    dtype: str
    episodes: int  # the most that a device takes at a time
    remat: Remat
    kernel: Kernel = "xla"

    @property
    def rows(self) -> int:
        """Of a micro-batch."""
        return self.shape.data * self.shape.fsdp

    @property
    def tokens(self) -> int:
        """The most in a row, unless one conversation is longer."""
        return min(_ROW_TOKENS, padded(PROMPT_TOKENS + self.episodes * EPISODE_TOKENS))

    def compute(self) -> Compute:
        return Compute(make_mesh(self.shape), self.dtype, self.remat, self.kernel)


def choices(config: DecoderConfig, settings: TrainSettings, machine: Machine) -> list[Layout]:
    """The layouts that the settings allow: the fastest first, and the smallest last."""
    shape, dtype = _shape(config, settings, machine), machine.precision(settings.precision)
    episodes = -(-settings.batch_size // (shape.data * shape.fsdp))
    if settings.micro_batch_size != "auto":
        episodes = min(episodes, settings.micro_batch_size)
    kernel = settings.attention
    fusable = machine.cudnn and dtype == "bfloat16"
    if kernel == "auto":
        kernel = "cudnn" if fusable and machine.devices == 1 else "xla"
    elif kernel == "cudnn" and not fusable:
        raise InputError("attention=cudnn needs bfloat16 and an NVIDIA GPU from the A100 on")
    remats: list[Remat] = [False, "partial", True] if settings.remat == "auto" else [settings.remat]
    return [Layout(shape, dtype, episodes, remat, kernel) for remat in remats]


def _shape(config: DecoderConfig, settings: TrainSettings, machine: Machine) -> Shape:
    fsdp, tensor, devices = settings.mesh.fsdp, settings.mesh.tensor, machine.devices
    if tensor == "auto":  # it costs the most traffic, so it is only for devices left without work
        sizes = sizes_that_divide(
            config, "tensor", max(1, devices // (1 if fsdp == "auto" else fsdp))
        )
        tensor = next((n for n in sizes if devices <= n * settings.batch_size), sizes[-1])
    if fsdp == "auto":
        large = config.parameters * (4 if settings.lora.rank else 16) > _WORTH_SHARDING
        fsdp = sizes_that_divide(config, "fsdp", max(1, devices // tensor))[-1] if large else 1
    return checked_shape(config, devices, fsdp, tensor)


def activation_bytes(config: DecoderConfig, layout: Layout, accelerated: bool) -> int:
    """An estimate, for one device, of what a micro-batch holds besides the weights."""
    size, tensor, tokens = jnp.dtype(layout.dtype).itemsize, layout.shape.tensor, layout.tokens
    heads, width = config.num_attention_heads, config.hidden_size
    attended = heads * config.head_dim // tensor
    inner = (
        heads + 2 * config.num_key_value_heads
    ) * config.head_dim + 2 * config.intermediate_size
    products = width + inner // tensor
    kept = width + {False: attended + products, "partial": attended, True: 0}[layout.remat]
    layer = size * (2 * width + 2 * (attended + products))
    if accelerated and layout.kernel == "xla":  # the scores
        layer += heads * (tokens + STRETCH) // 2 * (4 + size) // tensor
    logits = 3 * 4 * min(MAX_LOGITS, tokens * config.vocab_size) // tensor
    return tokens * (config.num_hidden_layers * kept * size + 2 * layer) + logits
