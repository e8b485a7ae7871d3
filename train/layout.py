"""How a step is spread over a machine: what the settings that say `auto` come to."""

from dataclasses import dataclass

import jax.numpy as jnp

from models.config import DecoderConfig
from models.machines import GB, Machine
from models.mesh import Shape, checked_shape, sizes_that_divide
from openagent_jax.settings import TrainSettings
from train.loss import MAX_LOGITS
from train.packing import Widths, row_count

# What memory is planned for, in tokens: more than Qwen2.5 needs for the sandbox's usual ones.
PROMPT_TOKENS, EPISODE_TOKENS = 1280, 512
_WORTH_SHARDING, _WORTH_RECOMPUTING = 1 * GB, 2 * GB


@dataclass(frozen=True)
class Layout:
    shape: Shape
    dtype: str
    group_size: int  # a larger group is cut into such parts, each with its own copy of the prompt
    groups: int  # that a device takes at a time
    remat: bool

    @property
    def width(self) -> int:
        """The groups of a micro-batch."""
        return self.groups * self.shape.data * self.shape.fsdp

    @property
    def planned_widths(self) -> Widths:
        return Widths(PROMPT_TOKENS, EPISODE_TOKENS * min(2, self.group_size))


def choose(config: DecoderConfig, settings: TrainSettings, machine: Machine) -> Layout:
    shape, dtype = _shape(config, settings, machine), machine.precision(settings.precision)
    micro = settings.micro_batch_size
    if micro == "auto":  # whole groups, unless that would leave devices without work
        micro = min(settings.group_size, -(-settings.batch_size // (shape.data * shape.fsdp)))
    sizes = (min(micro, settings.group_size), max(1, micro // settings.group_size))
    remat = settings.remat
    if remat == "auto":
        remat = activation_bytes(config, Layout(shape, dtype, *sizes, False)) > _WORTH_RECOMPUTING
    return Layout(shape, dtype, *sizes, remat)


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


def activation_bytes(config: DecoderConfig, layout: Layout) -> int:
    """An estimate, for one device, of what a micro-batch holds besides the weights."""
    size, tensor = jnp.dtype(layout.dtype).itemsize, layout.shape.tensor
    prompt, row = layout.planned_widths
    own = row_count(layout.group_size) * row
    heads, width = config.num_attention_heads, config.hidden_size
    inner = (
        3 * (heads + config.num_key_value_heads) * config.head_dim + 4 * config.intermediate_size
    )
    scores = heads * (prompt**2 + own * (prompt + row))
    layer = (prompt + own) * size * (6 * width + inner // tensor) + scores * (4 + size) // tensor
    kept = (prompt + own) * width * size if layout.remat else layer
    logits = 3 * 4 * min(MAX_LOGITS, own * config.vocab_size) // tensor
    return layout.groups * (config.num_hidden_layers * kept + 2 * layer + logits)
