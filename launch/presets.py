"""A run's settings: the model's suggestions, under a preset or a file, under the flags."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from models.source import SUGGESTED_SETTINGS, Source, locate, of_run
from openagent_jax.configuration import Layer, read_layer, resolve
from openagent_jax.errors import InputError, missing_path, unknown
from openagent_jax.runs import Run
from openagent_jax.settings import TrainSettings

Layers = Sequence[tuple[str, Layer]]
PRESETS: dict[str, Layer] = {"sft": {"paft.alpha": 0}, "paft": {"paft.alpha": 0.3}}
_PAPER: Layer = {"group_size": 1}
_LORA: Layer = {"optimizer.learning_rate": 2e-4}  # adapters start at nothing, and need more


def config_layer(config: str) -> Layer:
    path = Path(config).expanduser()
    if config in PRESETS:
        return PRESETS[config]
    if path.is_file():
        return read_layer(path)
    if path.is_dir():
        raise InputError(f"{config} is a folder; for a run's settings, give {path / 'config.yaml'}")
    if path.suffix or len(path.parts) > 1:
        raise missing_path("the settings file", path, PRESETS)
    raise unknown("preset", config, PRESETS)


def asked_for(chosen: Layers) -> TrainSettings:
    """Enough to choose a model by. Sizes are checked later, beside the model's suggestions."""
    return resolve(TrainSettings, [*chosen, ("", _PAPER)])


def starting_model(name: str, run: Run) -> Source | None:
    """None if it is for the machine to decide. A run with a checkpoint needs no other model."""
    stored = run.settings().model if run.exists() else None
    name = stored if stored and name == "auto" else name
    if name == stored and run.steps():
        return replace(of_run(run), name=name)
    return None if name == "auto" else locate(name)


def training_settings(chosen: Layers, source: Source | None) -> TrainSettings:
    asked = asked_for(chosen)
    layers = [("", _LORA)] if asked.lora.rank else []
    if source and source.local and (suggested := source.local / SUGGESTED_SETTINGS).exists():
        layers.append((str(suggested), read_layer(suggested)))
    layers += [("--paper", _PAPER)] if asked.paper else []
    named = {"model": source.name} if source else {}
    return resolve(TrainSettings, [*layers, *chosen, ("", named)])
