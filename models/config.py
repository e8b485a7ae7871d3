"""The decoder's sizes, read from and written to a Hugging Face `config.json`."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from openagent_jax.errors import InputError


@dataclasses.dataclass(frozen=True)
class DecoderConfig:
    """Field names are those of `config.json`."""

    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    head_dim: int
    max_position_embeddings: int = 32768
    rope_theta: float = 10000.0
    rms_norm_eps: float = 1e-6
    tie_word_embeddings: bool = False

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> "DecoderConfig":
        """Refuses by name whatever would make our logits differ from the model's own."""
        rope = raw.get("rope_scaling") or raw.get("rope_parameters") or {}
        for what, found, supported in (
            ("architecture", raw.get("model_type"), "qwen2"),
            ("RoPE scaling", rope.get("rope_type", rope.get("type", "default")), "default"),
            ("activation", raw.get("hidden_act", "silu"), "silu"),
            ("use_sliding_window", raw.get("use_sliding_window", False), False),
            ("quantization", (raw.get("quantization_config") or {}).get("quant_method"), None),
        ):
            if found != supported:
                raise InputError(f"{what} {found!r} is not supported, only {supported!r}")
        names = {field.name for field in dataclasses.fields(cls)}
        given = {k: v for k, v in {**raw, **rope}.items() if k in names and v is not None}
        try:
            given.setdefault("num_key_value_heads", given["num_attention_heads"])
            given.setdefault("head_dim", given["hidden_size"] // given["num_attention_heads"])
            return cls(**given)
        except (KeyError, TypeError) as error:
            raise InputError(f"a size is missing: {error}") from error

    def to_json(self) -> dict[str, Any]:
        return {
            "architectures": ["Qwen2ForCausalLM"],
            "model_type": "qwen2",
            "hidden_act": "silu",
            "dtype": "float32",
            **dataclasses.asdict(self),
        }
