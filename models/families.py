"""The model families that the decoder runs, each as a record of where it differs from Llama.

How a model writes calls is not here. That follows from its chat template, since models of one
family differ in it: see `models.io.call_syntax`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from openagent_jax.errors import InputError

Fields = Mapping[str, Any]  # of a `config.json`, or of a `DecoderConfig`
MULTIPLIERS = (
    "embedding_multiplier",
    "attention_multiplier",
    "residual_multiplier",
    "logits_scaling",
)


def _nothing(_: Fields) -> Fields:
    return {}


@dataclass(frozen=True)
class Family:
    architecture: str  # its class in transformers
    # From its `config.json` to the fields of `DecoderConfig` that not all families state alike.
    # This also refuses the variants that the decoder does not compute.
    read: Callable[[Fields], Fields] = _nothing
    write: Callable[[Fields], Fields] = _nothing  # the way back: the further keys that it needs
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
}
