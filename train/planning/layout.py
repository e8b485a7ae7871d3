"""How a step is spread over a machine: what the settings that say `auto` come to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import jax.numpy as jnp

from models.attention.dense import QUERY_CHUNK, Kernel
from models.config import DecoderConfig
from models.layers import CPU_LOGITS, Compute
from models.parallel.machines import GB, Machine
from models.parallel.mesh import Shape, checked_shape, make_mesh, sizes_that_divide
from openagent_jax.settings import LoraSettings, Remat, TrainSettings
from train.data.packing import FINEST_STEP, padded

# What memory is planned for, in tokens: more than Qwen2.5 needs for the sandbox's usual ones.
PROMPT_TOKENS = 1280
EPISODE_TOKENS = 512
_FEW_STEPS = 400  # in a shorter run, each length of row comes up only a few times
# The longest holds a prompt and 16 usual episodes. Attention makes a longer one cost more a token.
_ROW_TOKENS = (6144, 3072, PROMPT_TOKENS + EPISODE_TOKENS)
# It does not on one CPU, where a longer row spares cutting a contrast set and rereading its prompt.
_ROW_TOKENS_ON_ONE_CPU = 9216
_BYTES_A_LOGIT = 256  # of an accelerator's memory, so that logits and their gradients take 5%
_WORTH_SHARDING = 1 * GB


@dataclass(frozen=True)
class Layout:
    shape: Shape
    dtype: str
    episodes: int  # the most that a device takes at a time
    remat: Remat
    kernel: Kernel = "xla"
    longest_row: int = _ROW_TOKENS[0]
    logits: int = CPU_LOGITS  # held at once for a row
    row_step: int = FINEST_STEP  # rows are padded to its multiples, each of which is compiled

    @property
    def rows(self) -> int:
        """The rows of a micro-batch: one for each device that has episodes of its own."""
        return self.shape.data * self.shape.fsdp

    @property
    def tokens(self) -> int:
        """The most tokens in a row, unless one conversation is longer."""
        usual = PROMPT_TOKENS + self.episodes * EPISODE_TOKENS
        return min(self.longest_row, padded(usual, self.row_step))

    def compute(self, devices: Sequence[Any] | None = None) -> Compute:
        """On these devices, or else on all hosts'."""
        return Compute(
            make_mesh(self.shape, devices), self.dtype, self.remat, self.kernel, self.logits
        )


def precision(config: DecoderConfig, settings: TrainSettings, machine: Machine) -> str:
    """The type that training computes in. A tiny model's products are too small for bfloat16."""
    if settings.precision == "auto" and machine.cpu_bfloat16 and not config.tiny:
        return "bfloat16"
    return machine.precision(settings.precision)


def choices(config: DecoderConfig, settings: TrainSettings, machine: Machine) -> list[Layout]:
    """The layouts that the settings allow: the fastest first, and the smallest last."""
    shape = _shape(config, settings, machine)
    dtype = precision(config, settings, machine)
    episodes = -(-settings.batch_size // (shape.data * shape.fsdp))
    if settings.micro_batch_size != "auto":
        episodes = min(episodes, settings.micro_batch_size)
    kernel = machine.kernel("xla" if config.has_windows else settings.attention, dtype)
    remats: list[Remat] = [False, "partial", True] if settings.remat == "auto" else [settings.remat]
    # The quicker a run, the more padding is worth a compilation less.
    row_step = FINEST_STEP
    if config.tiny:
        row_step = 4 * FINEST_STEP
    elif machine.accelerated or settings.steps < _FEW_STEPS:
        row_step = 2 * FINEST_STEP
    layouts = [Layout(shape, dtype, episodes, remat, kernel, row_step=row_step) for remat in remats]
    if not machine.accelerated:
        if machine.devices > 1 or config.tiny:
            return layouts
        return [replace(layouts[0], longest_row=_ROW_TOKENS_ON_ONE_CPU), *layouts]
    logits = max(CPU_LOGITS, machine.memory // _BYTES_A_LOGIT)
    roomy = [replace(layout, logits=logits) for layout in layouts]
    return roomy + [replace(layouts[-1], longest_row=tokens) for tokens in _ROW_TOKENS]


def _shape(config: DecoderConfig, settings: TrainSettings, machine: Machine) -> Shape:
    fsdp = settings.mesh.fsdp
    tensor = settings.mesh.tensor
    devices = machine.devices
    if tensor == "auto":  # it costs the most traffic, so it is only for devices left without work
        sizes = sizes_that_divide(
            config, "tensor", max(1, devices // (1 if fsdp == "auto" else fsdp))
        )
        tensor = next((n for n in sizes if devices <= n * settings.batch_size), sizes[-1])
    if fsdp == "auto":
        large = config.parameters * (4 if settings.lora.rank else 16) > _WORTH_SHARDING
        fsdp = sizes_that_divide(config, "fsdp", max(1, devices // tensor))[-1] if large else 1
    return checked_shape(config, devices, fsdp, tensor)


def activation_bytes(
    config: DecoderConfig, lora: LoraSettings, layout: Layout, accelerated: bool
) -> int:
    """An estimate, for one device, of what a micro-batch holds besides the weights."""
    size = jnp.dtype(layout.dtype).itemsize
    tensor = layout.shape.tensor
    tokens = layout.tokens
    heads = config.num_attention_heads
    width = config.hidden_size
    attended = heads * config.head_dim // tensor
    projections = (heads + 2 * config.num_key_value_heads) * config.head_dim
    inner = projections + 2 * config.intermediate_size
    products = width + inner // tensor
    kept = width + {False: attended + products, "partial": attended, True: 0}[layout.remat]
    layer = size * (2 * width + 2 * (attended + products))
    if accelerated and layout.kernel == "xla":  # the scores
        layer += heads * (tokens + QUERY_CHUNK) // 2 * (4 + size) // tensor
    logits = 3 * 4 * min(layout.logits, tokens * config.vocab_size) // tensor
    trained_layers = config.num_hidden_layers
    if lora.rank and lora.layers != "all":
        trained_layers = min(trained_layers, lora.layers)
    # The logits are freed before the way back through the layers starts.
    return tokens * trained_layers * kept * size + max(2 * tokens * layer, logits)
