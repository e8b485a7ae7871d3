"""The decoder's sizes, read from and written to a Hugging Face `config.json`."""

import dataclasses
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from openagent_jax.errors import InputError

_CLASSES = {"qwen2": "Qwen2", "qwen3": "Qwen3", "llama": "Llama", "mistral": "Mistral"}
_MISTRALS_WINDOW = 4096  # where `config.json` names none


@dataclasses.dataclass(frozen=True)
class Llama3Scaling:
    """How Llama 3.1 and later slow their slowest rotations down, to reach a longer context."""

    factor: float
    low_freq_factor: float
    high_freq_factor: float
    original_max_position_embeddings: int


@dataclasses.dataclass(frozen=True)
class DecoderConfig:
    """A decoder's sizes. Field names are those of `config.json`."""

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
    model_type: str = "qwen2"
    attention_bias: bool = False  # on all four projections; Qwen2 has its own three regardless
    rope_scaling: Llama3Scaling | None = None

    @property
    def layer_parameters(self) -> int:
        """The parameters in one layer's matrices."""
        heads = 2 * (self.num_attention_heads + self.num_key_value_heads) * self.head_dim
        return self.hidden_size * (heads + 3 * self.intermediate_size)

    @property
    def parameters(self) -> int:
        """The parameters in all the matrices, which is near enough to choose a mesh by."""
        tables = self.vocab_size * self.hidden_size * (1 if self.tie_word_embeddings else 2)
        return self.num_hidden_layers * self.layer_parameters + tables

    @property
    def tiny(self) -> bool:
        """Whether its products are so small that calling them costs as much as computing them."""
        return self.parameters < 10**7

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> "DecoderConfig":
        """Reads it, and refuses whatever would make our logits differ from the model's own."""
        rope = raw.get("rope_scaling") or raw.get("rope_parameters") or {}
        rope_type = rope.get("rope_type", rope.get("type", "default"))
        for what, found, supported in (
            ("architecture", raw.get("model_type"), list(_CLASSES)),
            ("RoPE scaling", rope_type, ["default", "llama3"]),
            ("activation", raw.get("hidden_act", "silu"), ["silu"]),
            ("use_sliding_window", raw.get("use_sliding_window", False), [False]),
            ("sliding_window", _window(raw), [None]),
            ("mlp_bias", raw.get("mlp_bias", False), [False]),
            ("quantization", (raw.get("quantization_config") or {}).get("quant_method"), [None]),
        ):
            if found not in supported:
                only = ", ".join(map(repr, supported))
                raise InputError(f"{what} {found!r} is not supported, only {only}")
        names = {field.name for field in dataclasses.fields(cls)}
        given = {k: v for k, v in {**raw, **rope}.items() if k in names and v is not None}
        if raw["model_type"] in ("qwen2", "mistral"):
            given.pop("attention_bias", None)  # transformers ignores it there
        try:
            given["rope_scaling"] = _llama3_scaling(rope) if rope_type == "llama3" else None
            given.setdefault("num_key_value_heads", given["num_attention_heads"])
            given.setdefault("head_dim", given["hidden_size"] // given["num_attention_heads"])
            return cls(**given)
        except (KeyError, TypeError) as error:
            raise InputError(f"a size is missing: {error}") from error

    def to_json(self) -> dict[str, Any]:
        raw = {
            "architectures": [f"{_CLASSES[self.model_type]}ForCausalLM"],
            "hidden_act": "silu",
            "dtype": "float32",
            **dataclasses.asdict(self),
        }
        if scaling := raw.pop("rope_scaling"):
            raw["rope_scaling"] = {"rope_type": "llama3", **scaling}
        if self.model_type == "mistral":
            raw["sliding_window"] = None
        return raw


def _llama3_scaling(rope: Mapping[str, Any]) -> Llama3Scaling:
    return Llama3Scaling(*(rope[field.name] for field in dataclasses.fields(Llama3Scaling)))


def _window(raw: Mapping[str, Any]) -> int | None:
    """How far back Mistral attends, if that is less than its whole context."""
    if raw.get("model_type") != "mistral":
        return None
    window = raw.get("sliding_window", _MISTRALS_WINDOW)
    return window if window and window < raw.get("max_position_embeddings", math.inf) else None


def read_config(folder: Path) -> DecoderConfig:
    path = folder / "config.json"
    try:
        return DecoderConfig.from_json(json.loads(path.read_bytes()))
    except (OSError, ValueError, InputError) as error:
        raise InputError(f"{path}: {error}") from error


# The models that `--model=auto` chooses from, largest first.
QWEN = {
    f"Qwen/Qwen2.5-{size}-Instruct": DecoderConfig(*sizes, 32768, 1e6, 1e-6, size != "7B")
    for size, sizes in {
        "7B": (152064, 3584, 18944, 28, 28, 4, 128),
        "3B": (151936, 2048, 11008, 36, 16, 2, 128),
        "1.5B": (151936, 1536, 8960, 28, 12, 2, 128),
        "0.5B": (151936, 896, 4864, 24, 14, 2, 64),
    }.items()
}
