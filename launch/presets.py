"""A run's settings: the model's suggestions, under a preset or a file, under the flags."""

from collections.abc import Sequence
from pathlib import Path

from models.source import SUGGESTED_SETTINGS, Source, locate
from openagent_jax.configuration import Layer, read_layer, resolve
from openagent_jax.errors import InputError, missing_path, unknown
from openagent_jax.settings import TrainSettings

PRESETS: dict[str, Layer] = {"sft": {"paft.alpha": 0}, "paft": {"paft.alpha": 0.3}}
_PAPER: Layer = {"group_size": 1}


def _config_layer(config: str) -> Layer:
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


def training_settings(
    config: str, overrides: Sequence[tuple[str, Layer]]
) -> tuple[TrainSettings, Source]:
    chosen = [(config, _config_layer(config)), *overrides]
    # The model and `paper` decide what lies under the user's choices, so they are read first.
    first = resolve(TrainSettings, [*chosen, ("", _PAPER)])
    source = locate(first.model)
    suggested = source.folder / SUGGESTED_SETTINGS
    layers = [(str(suggested), read_layer(suggested))] if suggested.exists() else []
    layers += [("--paper", _PAPER)] if first.paper else []
    return resolve(TrainSettings, [*layers, *chosen, ("", {"model": source.name})]), source
