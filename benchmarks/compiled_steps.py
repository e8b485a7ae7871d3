"""The 7B's steps, compiled for H100s: their memory, their traffic and an estimate of their time."""

from typing import Any, NamedTuple

import jax
import numpy as np
from flax import nnx

from benchmarks import h100, hlo
from models.attention.dense import KeyValues
from models.config import QWEN, DecoderConfig
from models.decoder import abstract_decoder
from models.layers import Compute
from models.parallel import machines
from models.parallel.mesh import make_mesh, sharded_shapes, sharding, shards
from models.sampling import decoding, prefill, serving
from models.sampling.caches import CACHE_AXES
from models.sampling.step_shapes import StepShape, step_shape
from models.sampling.stepping import Slots
from models.sampling.stopping import stop_table
from openagent_jax.settings import EvalSettings, LoraSettings, TrainSettings
from sandbox.protocols import TAGS
from train.planning.layout import EPISODE_TOKENS, PROMPT_TOKENS, Layout
from train.planning.plan import compile_step, make_plan

Figures = dict[str, Any]
MODEL = "Qwen/Qwen2.5-7B-Instruct"
CONFIG = QWEN[MODEL]
_TRITON_CALL = "xla.gpu.triton"
_NARROW = 2  # bytes of a bfloat16
_EPISODES = 16  # on each device
_CACHE_TOKENS = 1024  # a slot's room, of which half is taken to be in use
# The products of a query and a key's size that each fused kernel takes for a pair of them.
_KERNEL_PRODUCTS = {"forward": 2, "queries": 3, "keys": 4}


class Need(NamedTuple):
    """What a step cannot do without, on one device."""

    flops: float
    memory_bytes: float
    collective_bytes: float = 0
    pairs: float = 0  # of a query and a key that it sees
    cache_bytes: float = 0  # the part of `memory_bytes` that is keys and values in use

    def seconds(self) -> float:
        link = self.collective_bytes / h100.LINK_BANDWIDTH
        return max(self.flops / h100.FLOPS, self.memory_bytes / h100.MEMORY_BANDWIDTH, link)


def _pair_flops(config: DecoderConfig) -> int:
    return 2 * config.num_attention_heads * config.head_dim


def least_collective_bytes(config: DecoderConfig, layout: Layout) -> int:
    """For a micro-batch with all weights trained and split by `fsdp` alone.

    A layer is gathered on the way there and on the way back, and its gradient is scattered. The
    head is gathered once, and the embedded tokens change devices, there and back.
    """
    if layout.shape.fsdp == 1:
        return 0
    layers = 3 * config.num_hidden_layers * config.layer_parameters
    head = 2 * config.vocab_size * config.hidden_size
    return _NARROW * (layers + head + 2 * layout.tokens * config.hidden_size)


def _figures(program: jax.stages.Compiled, need: Need) -> Figures:
    """Operations run in turn, each at the limit that binds it. Collectives overlap them."""
    text = program.as_text() or ""
    busy = 0.0
    moved = 0
    for operation in hlo.operations(text):
        flops: float = operation.flops
        memory_bytes: float = operation.memory_bytes
        for kernel, products in _KERNEL_PRODUCTS.items():
            if f'name = "packed_attention_{kernel}' in operation.instruction.attributes:
                flops = products * need.pairs * _pair_flops(CONFIG)
        if 'name = "cached_attention' in operation.instruction.attributes:
            memory_bytes = need.cache_bytes / CONFIG.num_hidden_layers / 2  # two kernels a layer
        busy += operation.times * Need(flops, memory_bytes).seconds()
        moved += operation.times * operation.collective_bytes
    memory: Any = program.memory_analysis()
    return {
        "attention": "triton" if _TRITON_CALL in text else "xla",
        "argument_bytes": memory.argument_size_in_bytes,
        "temp_bytes": memory.temp_size_in_bytes,
        "collective_bytes": moved,
        "least_collective_bytes": need.collective_bytes,
        "roofline_seconds": max(busy, moved / h100.LINK_BANDWIDTH),
        "bound_seconds": need.seconds(),
    }


def _training(method: str, count: int) -> Figures:
    """One micro-batch of full rows. One card cannot hold all weights' state, so it trains LoRA."""
    rank = 16 if count == 1 else 0
    settings = TrainSettings(
        method=method, batch_size=_EPISODES * count, lora=LoraSettings(rank=rank)
    )
    plan = make_plan(CONFIG, settings, machines.named(f"{count}xh100"))
    layout = plan.layout
    own = layout.tokens - PROMPT_TOKENS
    pairs = PROMPT_TOKENS**2 / 2 + own * (PROMPT_TOKENS + EPISODE_TOKENS / 2)
    layers = CONFIG.num_hidden_layers
    # The compiler's count has the head for every token too, since it cannot know which are skipped.
    weights = layers * CONFIG.layer_parameters + CONFIG.vocab_size * CONFIG.hidden_size
    passes = 2 if rank else 3  # frozen weights have no gradient
    flops = 2 * passes * weights * layout.tokens + 6 * layers * pairs * _pair_flops(CONFIG)
    need = Need(flops, passes * _NARROW * weights, least_collective_bytes(CONFIG, layout), pairs)
    accumulate, _ = compile_step(plan, h100.devices(count))
    return _figures(accumulate, need) | {
        "planned_temp_bytes": sum(plan.transient.values()),
        "tokens": layout.tokens,
        "remat": layout.remat,
    }


def _sampling_compute(count: int) -> Compute:
    machine = machines.named(f"{count}xh100")
    shape = serving.rollout_shape(CONFIG, machine, EvalSettings().mesh, "bfloat16")
    mesh = make_mesh(shape, h100.devices(count))
    return Compute(mesh, "bfloat16", kernel=machine.kernel("auto", "bfloat16"))


def _prefill(count: int) -> Figures:
    """One layer over one prompt."""
    compute = _sampling_compute(count)
    assert compute.mesh is not None
    graph, weights = nnx.split(abstract_decoder(CONFIG, compute).layers[0])
    shapes = sharded_shapes(nnx.to_pure_dict(weights), compute.mesh, compute.dtype)
    where = sharding(compute.mesh, "batch")
    x_PD = jax.ShapeDtypeStruct((PROMPT_TOKENS, CONFIG.hidden_size), compute.dtype, sharding=where)
    program = prefill.read_layer.lower(graph, compute, shapes, x_PD).compile()
    pairs = PROMPT_TOKENS**2 / 2
    flops = 2 * PROMPT_TOKENS * CONFIG.layer_parameters + 2 * pairs * _pair_flops(CONFIG)
    need = Need(flops / count, _NARROW * CONFIG.layer_parameters, pairs=pairs)
    return _figures(program, need) | {"tokens": PROMPT_TOKENS}


def _full_step(config: DecoderConfig, compute: Compute, slots: int) -> StepShape:
    ones = np.ones((1, slots))
    return step_shape(Slots(0 * ones, ones, ones, ones, None, None), slots, config, compute)


def compile_decoding(config: DecoderConfig, compute: Compute, groups: int, rows: int) -> Any:
    """The token loop, with `groups` of `rows` slots on each shard, all of them decoding."""
    mesh = compute.mesh
    assert mesh is not None
    count = shards(mesh)
    graph, weights = nnx.split(abstract_decoder(config, compute))

    def cache(rows: int, tokens: int) -> list[KeyValues]:
        shape = (count * groups, config.num_key_value_heads, rows, tokens, config.head_dim)
        held: Any = jax.ShapeDtypeStruct(shape, compute.dtype, sharding=sharding(mesh, *CACHE_AXES))
        return [KeyValues(held, held)] * config.num_hidden_layers

    texts = np.zeros((count, groups * rows, _CACHE_TOKENS), np.int32)
    numbers = texts[..., 0]
    table = stop_table(["a"], TAGS.turn_end, [0]).repeat(config.vocab_size, 0)
    prompts = np.zeros((count * groups, PROMPT_TOKENS), np.int32)
    seeds = numbers.astype(np.uint32)
    slots = Slots(numbers, numbers, numbers, numbers, texts, texts.astype(np.float32))
    step = _full_step(config, compute, groups * rows)
    return decoding.decode.lower(
        graph,
        step.tokens,
        step.width,
        sharded_shapes(nnx.to_pure_dict(weights), mesh, compute.dtype),
        cache(rows, _CACHE_TOKENS),
        decoding.Context(cache(1, PROMPT_TOKENS), prompts, texts[0, 0], table, seeds, 1.0),
        slots,
        decoding.Until(1, -1),
    ).compile()


def _decoding(count: int) -> Figures:
    """One step with as many slots as `auto` gives, and all of its tokens."""
    compute = _sampling_compute(count)
    sampler = EvalSettings().sampler
    free = machines.named("h100").memory - _NARROW * CONFIG.parameters
    groups = serving.groups_within(free, CONFIG, sampler, compute.dtype)
    slots = groups * sampler.group_size
    program = compile_decoding(CONFIG, compute, groups, sampler.group_size)
    layers = CONFIG.num_hidden_layers
    weights = layers * CONFIG.layer_parameters + CONFIG.vocab_size * CONFIG.hidden_size
    cached = groups * PROMPT_TOKENS + slots * _CACHE_TOKENS / 2
    cache = cached * 2 * layers * CONFIG.num_key_value_heads * CONFIG.head_dim
    tokens = _full_step(CONFIG, compute, slots).tokens
    need = Need(2 * tokens * weights, _NARROW * (weights + cache), cache_bytes=_NARROW * cache)
    return _figures(program, need) | {"slots": slots, "tokens": tokens}


def figures(kind: str, count: int) -> Figures:
    """Those of one kind of step, on so many cards."""
    if kind == "prefill":
        return _prefill(count)
    if kind == "decode":
        return _decoding(count)
    return _training("sft" if kind == "train" else kind, count)
