"""A LoRA adapter's `adapter_config.json`, as PEFT reads and writes it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from models.families import require
from openagent_jax.errors import InputError
from openagent_jax.folders import write_json
from openagent_jax.settings import LoraSettings

ADAPTER_CONFIG = "adapter_config.json"
# With any of these set, an adapter is more than one scaled product added to each of its matrices.
_VARIANTS = (
    "alora_invocation_tokens",
    "alpha_pattern",
    "arrow_config",
    "kasa_config",
    "layer_replication",
    "rank_pattern",
    "use_bdlora",
    "use_dora",
    "use_qalora",
)
# The others, such as PiSSA, also change the base's weights.
_PLAIN_STARTS = [True, False, "gaussian", "eva", "orthogonal"]


@dataclass(frozen=True)
class AdapterConfig:
    base: str  # a Hub id or a path
    rank: int
    scale: float  # of the product of its two matrices


def read_adapter_config(folder: Path) -> AdapterConfig:
    path = folder / ADAPTER_CONFIG
    try:
        raw = json.loads(path.read_bytes())
        require("peft_type", raw["peft_type"], ["LORA"])
        require("init_lora_weights", raw.get("init_lora_weights", True), _PLAIN_STARTS)
        for variant in _VARIANTS:
            if raw.get(variant):
                raise InputError(f"{variant} is not supported; merge the adapter with PEFT first")
        if not raw["base_model_name_or_path"]:
            raise InputError("base_model_name_or_path is empty; name the model that it adapts")
        divisor = raw["r"] ** 0.5 if raw.get("use_rslora") else raw["r"]
        base = str(raw["base_model_name_or_path"])
        return AdapterConfig(base, raw["r"], raw["lora_alpha"] / divisor)
    except KeyError as error:
        raise InputError(f"{path} lacks {error}") from error
    except (OSError, ValueError, TypeError, ZeroDivisionError, InputError) as error:
        raise InputError(f"{path}: {error}") from error


def write_adapter_config(
    folder: Path,
    base: str,
    settings: LoraSettings,
    modules: Iterable[str],
    layers: Iterable[int] = (),
) -> None:
    config = {
        "peft_type": "LORA",
        "task_type": "CAUSAL_LM",
        "base_model_name_or_path": base,
        "r": settings.rank,
        "lora_alpha": settings.alpha,
        "target_modules": sorted(modules),
        "layers_to_transform": None if settings.layers == "all" else sorted(layers),
        "bias": "none",
    }
    write_json(folder / ADAPTER_CONFIG, config)
