"""The memory and the disk that a run needs, worked out from shapes alone."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import jax
import jax.numpy as jnp
from jax.sharding import AbstractMesh

from models.attention import first_use
from models.config import DecoderConfig
from models.decoder import Decoder, abstract_decoder
from models.layers import Compute
from models.lora import add_adapters
from models.parallel.machines import Machine
from models.parallel.mesh import Shape
from models.sampling import serving
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.settings import EvalSettings, LoraSettings, OptimizerSettings, TrainSettings
from train.methods import method_of
from train.optimizer import make_optimizer
from train.planning.layout import PROMPT_TOKENS, Layout, activation_bytes, choices
from train.update import Learner, State, state_shapes

_CPU_SHARE = 0.25  # of its memory, for activations
_SAFE_SHARE = 0.8


@dataclass(frozen=True)
class Plan:
    """A run's layout, and what it needs in bytes. Figures of memory are for one device."""

    config: DecoderConfig
    settings: TrainSettings
    machine: Machine
    layout: Layout
    parameters: int
    trained: int
    state: dict[str, int]  # counted from the sharded shapes
    transient: dict[str, int]  # held during a step: estimated, or from the compiler
    sampling: int  # in GRPO, held between the updates: an estimate
    rollouts: int  # for the evaluation, once training has freed its memory
    disk: int

    @property
    def max_length(self) -> int:
        """The most tokens in a conversation that is trained on."""
        return min(self.settings.max_length, self.config.max_position_embeddings)

    @property
    def memory(self) -> int:
        return sum(self.state.values()) + max(sum(self.transient.values()), self.sampling)

    @property
    def fits(self) -> bool:
        return max(self.memory, self.rollouts) <= self.machine.memory


@functools.lru_cache(maxsize=8)
def abstract_with_adapters(config: DecoderConfig, lora: LoraSettings, compute: Compute) -> Decoder:
    decoder = abstract_decoder(config, compute)
    add_adapters(decoder, lora)
    return decoder


def _count(shapes: Any) -> int:
    return sum(shape.size for shape in jax.tree.leaves(shapes))


def _bytes(shapes: Any) -> int:
    return sum(shape.size * shape.dtype.itemsize for shape in jax.tree.leaves(shapes))


def _device_bytes(shapes: Any) -> int:
    leaves = jax.tree.leaves(shapes)
    return sum(math.prod(s.sharding.shard_shape(s.shape)) * s.dtype.itemsize for s in leaves)


def _copy_bytes(config: DecoderConfig, layout: Layout, lora: bool) -> int:
    """Weights in the computed type, those gathered for use, and the gradients of both."""
    _, fsdp, tensor = layout.shape
    layers = config.num_hidden_layers * config.layer_parameters
    copied = layers // fsdp
    gathered = 2 * config.layer_parameters
    head = config.vocab_size * config.hidden_size
    count = copied
    if fsdp > 1:
        count += gathered
    if fsdp > 1 or not lora:
        count += head
    if not lora:  # frozen weights have no gradients
        count *= 2
    return count * jnp.dtype(layout.dtype).itemsize // tensor


def sampling_settings(settings: TrainSettings, layout: Layout) -> EvalSettings:
    """GRPO samples as evaluation would, but in training's precision and with slots of its own."""
    return settings.rollouts().model_copy(
        update={"precision": layout.dtype, "sampler": settings.grpo.sampler}
    )


def make_plan(config: DecoderConfig, settings: TrainSettings, machine: Machine) -> Plan:
    """The plan that recomputes least, and fits. A CPU's memory is shared, so it takes little."""
    for layout in choices(config, settings, machine):
        plan = _plan(config, settings, machine, layout)
        activations = activation_bytes(config, settings.lora, layout, machine.accelerated)
        modest = machine.accelerated or activations < _CPU_SHARE * machine.memory
        if modest and plan.memory < _SAFE_SHARE * machine.memory:
            break
    return plan


def with_checked_kernel(plan: Plan, hosts: Hosts = ALONE) -> Plan:
    """The plan for the devices that are present. Plain attention needs more memory."""
    layout = plan.layout
    heads = first_use.heads_of(plan.config, layout.shape.tensor)
    if first_use.checked(layout.kernel, "training", layout.dtype, heads, hosts) == layout.kernel:
        return plan
    return make_plan(plan.config, plan.settings, replace(plan.machine, fused=False))


@functools.lru_cache(maxsize=8)
def _state(
    config: DecoderConfig,
    lora: LoraSettings,
    optimizer: OptimizerSettings,
    dtype: str,
    shape: Shape,
    has_reference: bool,
) -> State:
    """The shapes of the training state, which most of a run's possible layouts share."""
    decoder = abstract_with_adapters(config, lora, Compute(dtype=dtype))
    mesh = AbstractMesh(shape, Shape._fields)
    return state_shapes(decoder, make_optimizer(optimizer, steps=1), mesh, has_reference)


def _plan(config: DecoderConfig, settings: TrainSettings, machine: Machine, layout: Layout) -> Plan:
    method = method_of(settings)
    has_reference = method.load().objective(settings).has_reference
    weights, frozen, optimizer, reference = _state(
        config, settings.lora, settings.optimizer, layout.dtype, layout.shape, has_reference
    )
    sampling = 0
    if method.samples:
        sampler = sampling_settings(settings, layout)
        sampling = serving.rollout_bytes(config, machine, sampler, PROMPT_TOKENS)
        if machine.devices == 1:  # the sampler uses the very arrays
            sampling -= _bytes(frozen or (weights if layout.dtype == "float32" else ()))
    saves = -(-settings.steps // settings.checkpoint.every)
    return Plan(
        config,
        settings,
        machine,
        layout,
        parameters=_count(frozen or weights),
        trained=_count(weights),
        state={
            "weights": _device_bytes((weights, frozen)),
            "gradients": _device_bytes(weights),
            "optimizer": _device_bytes(optimizer),
            **(
                {"starting weights, for the KL term": _device_bytes(reference)} if reference else {}
            ),
        },
        transient={
            "working copies (estimate)": _copy_bytes(config, layout, bool(frozen)),
            "activations (estimate)": activation_bytes(
                config, settings.lora, layout, machine.accelerated
            ),
        },
        sampling=sampling,
        rollouts=serving.rollout_bytes(config, machine, settings.eval, PROMPT_TOKENS),
        # The last optimizer state is deleted only when the next is complete.
        disk=saves * _bytes(weights)
        + min(saves, 2) * _bytes(optimizer)
        + _bytes(frozen or reference),
    )


def compile_step(plan: Plan, devices: Sequence[Any] | None = None) -> list[jax.stages.Compiled]:
    """Compiles for these devices or for those present, which must be as many as the plan's."""
    settings = plan.settings
    layout = plan.layout
    optimizer = make_optimizer(settings.optimizer, settings.steps)
    decoder = abstract_with_adapters(plan.config, settings.lora, layout.compute(devices))
    method = method_of(settings).load()
    learner = Learner(decoder, optimizer, method.objective(settings))
    return learner.compile(method.empty_batch(layout))


def with_compilers_figure(plan: Plan) -> Plan:
    """Replaces the estimates by the compiler's figure. On a CPU that would mislead."""
    analyses: list[Any] = [program.memory_analysis() for program in compile_step(plan)]
    most = max(analysis.temp_size_in_bytes for analysis in analyses)
    return replace(plan, transient={"copies and activations (compiler)": most})
