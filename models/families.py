"""The model families that the decoder runs, each as a record of where it differs from Llama.

How a model writes calls is not here. That follows from its chat template, since models of one
family differ in it: see `models.io.call_syntax`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from openagent_jax.errors import InputError

Fields = Mapping[str, Any]  # of a `config.json`, or of a `DecoderConfig`
MULTIPLIERS = (
    "embedding_multiplier",
    "attention_multiplier",
    "residual_multiplier",
    "logits_scaling",
)
_GELU = "gelu_pytorch_tanh"
_FULL = "full_attention"
_SLIDING = "sliding_attention"


class Block(NamedTuple):
    """What differs between the layers of one model. None of it shows in their weights."""

    window: int | None = None  # the positions that a token sees, with its own; None for all
    rope_theta: float | None = None  # in place of the model's
    rope_speed: float = 1.0  # multiplies every angle; 0 for a layer without RoPE


def _nothing(_: Fields) -> Fields:
    return {}


@dataclass(frozen=True)
class Family:
    architecture: str  # its class in transformers
    # From its `config.json` to the fields of `DecoderConfig` that not all families state alike.
    # This also refuses the variants that the decoder does not compute.
    read: Callable[[Fields], Fields] = _nothing
    write: Callable[[Fields], Fields] = _nothing  # the way back: the further keys that it needs
    defaults: Fields = field(default_factory=dict)  # transformers' own, where they are not ours
    rope_types: tuple[str, ...] = ("default", "llama3")
    activation: str = "silu"
    norm_offset: float = 0  # is added to each norm's weight
    output_norms: bool = False  # whether what attention and the MLP add is normalised too
    qkv_bias: bool = False  # whether queries, keys and values have a bias in all its models
    qk_norm: bool = False  # whether each head's queries and keys are normalised
    fused_mlp: bool = False  # whether gate and up are one matrix, in that order
    weight_names: Mapping[str, str] = field(default_factory=dict)  # its own, by our module's name


def require(what: str, found: Any, supported: Sequence[Any]) -> None:
    """Refuses, by name, what would make our logits differ from the model's own."""
    if found not in supported:
        only = ", ".join(map(repr, supported))
        raise InputError(f"{what} {found!r} is not supported, only {only}")


def _read_attention_bias(raw: Fields) -> Fields:
    return {"attention_bias": bool(raw.get("attention_bias"))}


def _read_mistral(raw: Fields) -> Fields:
    window = raw.get("sliding_window", 4096)
    if window and window < raw.get("max_position_embeddings", math.inf):
        require("sliding_window", window, [None])
    return {}


def _read_granite(raw: Fields) -> Fields:
    """Where a key is absent, transformers takes Mamba layers, experts and no positions."""
    for layer_type in raw.get("layer_types") or ["mamba"]:
        require("layer type", layer_type, ["attention", "full_attention"])
    require("num_local_experts", raw.get("num_local_experts", 8), [0])
    require("position_embedding_type", raw.get("position_embedding_type"), ["rope"])
    return {
        **_read_attention_bias(raw),
        **{name: raw.get(name, 1.0) for name in MULTIPLIERS},
        "intermediate_size": raw["shared_intermediate_size"],
    }


def _write_granite(config: Fields) -> Fields:
    return {
        "layer_types": ["attention"] * config["num_hidden_layers"],
        "num_local_experts": 0,
        "position_embedding_type": "rope",
        "shared_intermediate_size": config["intermediate_size"],
        "mamba_n_heads": 1,  # transformers checks that it divides the width, even with no Mamba
    }


def _pattern(blocks: Sequence[Block], layers: int) -> tuple[Block, ...]:
    """The shortest start of the layers' blocks that gives them all by repeating."""
    if len(blocks) < layers:
        raise InputError(f"it has {layers} layers, but gives the kinds of only {len(blocks)}")
    periods = (n for n in range(1, layers + 1) if blocks[n:layers] == blocks[: layers - n])
    return tuple(blocks[: next(periods, 1)])


def _blocks(config: Fields) -> list[Block]:
    """The block of each layer."""
    pattern = config["pattern"]
    return [pattern[number % len(pattern)] for number in range(config["num_hidden_layers"])]


def _read_smollm3(raw: Fields) -> Fields:
    """Despite its name, `no_rope_layers` has a 1 for each layer with RoPE."""
    layers = raw["num_hidden_layers"]
    for layer_type in raw.get("layer_types") or ():
        require("layer type", layer_type, [_FULL])
    interval = raw.get("no_rope_layer_interval", 4)
    rotates = raw.get("no_rope_layers") or [n % interval for n in range(1, layers + 1)]
    blocks = [Block(rope_speed=1.0 if each else 0.0) for each in rotates]
    return {**_read_attention_bias(raw), "pattern": _pattern(blocks, layers)}


def _write_smollm3(config: Fields) -> Fields:
    rotates = [int(block.rope_speed) for block in _blocks(config)]
    return {"no_rope_layers": rotates, "pad_token_id": None}  # the default may be past its rows


def _read_gemma3(raw: Fields) -> Fields:
    require("activation", raw.get("hidden_activation", _GELU), [_GELU])
    require("final_logit_softcapping", raw.get("final_logit_softcapping"), [None])
    require("attn_logit_softcapping", raw.get("attn_logit_softcapping"), [None])
    require("use_bidirectional_attention", bool(raw.get("use_bidirectional_attention")), [False])
    ropes = raw.get("rope_parameters") or {}
    full = {**(ropes.get(_FULL) or {}), **(raw.get("rope_scaling") or {})}
    sliding = ropes.get(_SLIDING) or {}
    kinds = {
        _FULL: _gemma3_block(None, full, raw.get("rope_theta", 1e6)),
        _SLIDING: _gemma3_block(
            raw["sliding_window"], sliding, raw.get("rope_local_base_freq", 1e4)
        ),
    }
    layers = raw["num_hidden_layers"]
    period = raw.get("sliding_window_pattern", 6)
    names = raw.get("layer_types") or [
        _SLIDING if n % period else _FULL for n in range(1, layers + 1)
    ]
    for name in names:
        require("layer type", name, list(kinds))
    return {
        **_read_attention_bias(raw),
        "pattern": _pattern([kinds[name] for name in names], layers),
        "rope_theta": kinds[_FULL].rope_theta,
        "embedding_multiplier": raw["hidden_size"] ** 0.5,
        "attention_multiplier": raw["query_pre_attn_scalar"] ** -0.5,
    }


def _gemma3_block(window: int | None, rope: Fields, theta: float) -> Block:
    rope_type = rope.get("rope_type", "default")
    require("RoPE scaling", rope_type, ["default", "linear"])
    speed = 1 / rope["factor"] if rope_type == "linear" else 1.0
    return Block(window, rope.get("rope_theta", theta), speed)


def _write_gemma3(config: Fields) -> Fields:
    blocks = _blocks(config)
    names = [_SLIDING if block.window else _FULL for block in blocks]
    ropes = {}
    for name, block in zip(names, blocks, strict=True):
        ropes[name] = {
            "rope_type": "default",
            "rope_theta": block.rope_theta or config["rope_theta"],
        }
        if block.rope_speed != 1:
            ropes[name] |= {"rope_type": "linear", "factor": 1 / block.rope_speed}
    multiplier = config["attention_multiplier"]
    return {
        "layer_types": names,
        "rope_parameters": ropes,
        "sliding_window": next((block.window for block in blocks if block.window), 4096),
        "query_pre_attn_scalar": round(multiplier**-2) if multiplier else config["head_dim"],
    }


# By the `model_type` of `config.json`.
FAMILIES = {
    "qwen2": Family("Qwen2ForCausalLM", qkv_bias=True),
    "qwen3": Family("Qwen3ForCausalLM", _read_attention_bias, qk_norm=True),
    "llama": Family("LlamaForCausalLM", _read_attention_bias),
    "mistral": Family("MistralForCausalLM", _read_mistral, lambda _: {"sliding_window": None}),
    "granitemoehybrid": Family(
        "GraniteMoeHybridForCausalLM",
        _read_granite,
        _write_granite,
        fused_mlp=True,
        weight_names={
            "mlp": "shared_mlp",
            "gate_up_proj": "input_linear",
            "down_proj": "output_linear",
        },
    ),
    "smollm3": Family(
        "SmolLM3ForCausalLM",
        _read_smollm3,
        _write_smollm3,
        defaults={"tie_word_embeddings": True, "rope_theta": 2e6, "num_key_value_heads": 4},
    ),
    "gemma3_text": Family(
        "Gemma3ForCausalLM",
        _read_gemma3,
        _write_gemma3,
        defaults={
            "tie_word_embeddings": True,
            "num_key_value_heads": 4,
            "head_dim": 256,
            "query_pre_attn_scalar": 256,
            "sliding_window": 4096,
            "max_position_embeddings": 131072,
        },
        rope_types=("default", "linear"),
        activation=_GELU,
        norm_offset=1,
        output_norms=True,
        qk_norm=True,
        weight_names={
            "attention_output_norm": "post_attention_layernorm",
            "post_attention_layernorm": "pre_feedforward_layernorm",
            "mlp_output_norm": "post_feedforward_layernorm",
        },
    ),
}
