"""The decoder's sizes, read from and written to a Hugging Face `config.json`."""

import dataclasses
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from models.families import FAMILIES, MULTIPLIERS, Block, Family, require
from openagent_jax.errors import InputError

# Only a family's own `read` gives these, since transformers ignores them in the other families.
_BY_FAMILY = {"attention_bias", "pattern", *MULTIPLIERS}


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
    rope_scaling: Llama3Scaling | None = None
    attention_bias: bool = False  # on all four projections
    embedding_multiplier: float = 1.0
    attention_multiplier: float | None = None  # of the scores, in place of 1 / sqrt(head_dim)
    residual_multiplier: float = 1.0  # of what attention and the MLP add
    logits_scaling: float = 1.0  # divides them
    pattern: tuple[Block, ...] = (Block(),)  # which repeats through the layers; ours, and no key

    @property
    def family(self) -> Family:
        return FAMILIES[self.model_type]

    def block_of(self, layer: int) -> int:
        """The first place in the pattern that has this layer's block."""
        return self.pattern.index(self.pattern[layer % len(self.pattern)])

    @property
    def has_windows(self) -> bool:
        return any(block.window for block in self.pattern)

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
        require("architecture", raw.get("model_type"), list(FAMILIES))
        family = FAMILIES[raw["model_type"]]
        raw = {**family.defaults, **raw}
        rope = raw.get("rope_scaling") or raw.get("rope_parameters") or {}
        rope_type = rope.get("rope_type", rope.get("type", "default"))
        quantization = raw.get("quantization_config") or {}
        require("RoPE scaling", rope_type, family.rope_types)
        require("activation", raw.get("hidden_act", family.activation), [family.activation])
        require("use_sliding_window", raw.get("use_sliding_window", False), [False])
        require("mlp_bias", raw.get("mlp_bias", False), [False])
        require("quantization", quantization.get("quant_method"), [None])
        names = {field.name for field in dataclasses.fields(cls)} - _BY_FAMILY
        given = {k: v for k, v in {**raw, **rope}.items() if k in names and v is not None}
        try:
            given.update(family.read(raw))
            given["rope_scaling"] = _llama3_scaling(rope) if rope_type == "llama3" else None
            given.setdefault("num_key_value_heads", given["num_attention_heads"])
            given.setdefault("head_dim", given["hidden_size"] // given["num_attention_heads"])
            return cls(**given)
        except (KeyError, TypeError, ZeroDivisionError) as error:
            raise InputError(f"a size is missing: {error}") from error

    def to_json(self) -> dict[str, Any]:
        fields = dataclasses.asdict(self)
        raw = {
            "architectures": [self.family.architecture],
            "hidden_act": self.family.activation,
            "dtype": "float32",
            **fields,
            **self.family.write(fields),
        }
        del raw["pattern"]
        if scaling := raw.pop("rope_scaling"):
            raw["rope_scaling"] = {"rope_type": "llama3", **scaling}
        stated = self.family.read(raw)
        return {key: raw[key] for key in raw if key in stated or key not in _BY_FAMILY}


def _llama3_scaling(rope: Mapping[str, Any]) -> Llama3Scaling:
    return Llama3Scaling(*(rope[field.name] for field in dataclasses.fields(Llama3Scaling)))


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
