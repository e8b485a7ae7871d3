"""A run's settings: the model's suggestions, under a preset or a file, under the flags."""

import importlib
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from models.io.source import Source, locate, of_run
from openagent_jax import plugins
from openagent_jax.configuration import Layer, flatten, read_layer, resolve
from openagent_jax.errors import InputError, missing_path, unknown
from openagent_jax.runs import Run, read_settings
from openagent_jax.settings import (
    EARLIER_EVALUATION,
    EARLIER_LOGS,
    OUR_OPERATORS,
    PAPER_OPERATORS,
    PaftSettings,
    TrainSettings,
    WorldSettings,
    file_and_weight,
)
from sandbox.paft.operators import load_operators
from sandbox.paft.recipe import Recipe
from sandbox.worlds.registry import names_a_file
from train.methods import method_of

Layers = Sequence[tuple[str, Layer]]
# The defaults of supervised training. A model's own suggestions stand above them.
OUR_RECIPE: Layer = {
    "alpha": 0.9,
    "operators": (*PAPER_OPERATORS, *OUR_OPERATORS),
    "shares.efp": 4,
    "shares.srp": 0.15,
    # Each right move after an error, refusing among them, is then shown about equally often.
    "anomalies": {
        "redirection": 32,
        "unavailable": 30,
        "empty": 2,
        "changed_value": 24,
        "passing": 12,
    },
    "faults": 3,
    "explain": True,
    "deciding_weight": 10,
}
PAPER_RECIPE: Layer = PaftSettings(decoys=0, srp_on_top=0, misleading=0).model_dump(
    exclude={"version", "vocabulary"}
)
_FIRST_RELEASE: Layer = PaftSettings(version=1).model_dump(exclude={"alpha"})
PRESETS: dict[str, Layer] = {
    "sft": {"paft.alpha": 0},
    "paft": {},
    "paft-paper": {"paft": PAPER_RECIPE},
    "grpo": {"method": "grpo", "paft.alpha": 0},
    "grpo-paft": {"method": "grpo", "paft.alpha": 0.6},
}


def config_layer(config: str) -> Layer:
    path = Path(config).expanduser()
    if config in PRESETS:
        return PRESETS[config]
    if path.is_file():
        return _as_written(read_layer(path))
    if path.is_dir():
        raise InputError(f"{config} is a folder; for a run's settings, give {path / 'config.yaml'}")
    if path.suffix or len(path.parts) > 1:
        raise missing_path("the settings file", path, PRESETS)
    raise unknown("preset", config, PRESETS)


def _as_written(layer: Layer) -> Layer:
    """Completes a run's `config.yaml`, which means none of the settings that came after it."""
    is_stored = flatten(layer).keys() >= {
        "format",
        "paft.alpha",
        "paft.operators",
        "optimizer.clip",
    }
    return _lacking(layer) | flatten(layer) if is_stored else layer


def _lacking(stored: Layer) -> dict[str, object]:
    """What the settings were in effect that a run of an earlier release did not store."""
    written = flatten(stored)
    earlier = flatten({**EARLIER_LOGS, "eval": EARLIER_EVALUATION})
    if "paft.version" not in written:
        earlier |= flatten({"paft": _FIRST_RELEASE})
    return {key: value for key, value in earlier.items() if key not in written}


def inherited(stored: Path) -> Layers:
    """The defaults that a run with this settings file began with, where today's differ."""
    recipe = {"paft": _FIRST_RELEASE} if read_settings(stored).paft.version == 1 else {}
    return [("", _lacking(read_layer(stored))), ("", recipe)]


def asked_for(chosen: Layers) -> TrainSettings:
    """The settings as far as a model is chosen by them. Sizes are checked later."""
    sizes = {"batch_size": 2, "group_size": 1, "grpo.rollouts": 2}
    return resolve(TrainSettings, [*chosen, ("", sizes)])


def load_functions(asked: TrainSettings) -> None:
    """Loads what the settings name, so that a mistake is reported before any work."""
    method_of(asked)
    if asked.grpo.reward:
        plugins.load_callback(asked.grpo.reward, "reward", "rollout")
    load_operators(Recipe(asked.paft))
    if asked.wandb.project:
        with plugins.extra("wandb"):
            importlib.import_module("wandb")


def starting_model(name: str, run: Run) -> Source | None:
    """The model to start from: the run's checkpoint if it has one, and None for `auto`."""
    stored = run.settings().model if run.exists() else None
    name = stored if stored and name == "auto" else name
    if name == stored and run.steps():
        return replace(of_run(run), name=name)
    return None if name == "auto" else locate(name)


def training_settings(chosen: Layers, source: Source | None) -> TrainSettings:
    asked = asked_for(chosen)
    method = method_of(asked)
    layers = [("", method.defaults), ("", _default_recipe(asked, chosen))]
    if asked.lora.rank:
        layers.append(("", {"optimizer.learning_rate": method.lora_rate}))
    layers += _suggestions(source, method.suggestions)
    if method.samples:  # a model may suggest a warm start, which no run that it leads to inherits
        is_perturbed = asked_for([*layers, *chosen]).paft.alpha > 0
        name = "warm-start-paft.yaml" if is_perturbed else "warm-start.yaml"
        layers += _suggestions(source, name)
    if asked.paper:
        recipe = {key: value for key, value in PAPER_RECIPE.items() if key != "alpha"}
        layers.append(("--paper", {"group_size": 1, "paft": recipe}))
    layers.append(("", _fitted_sizes(layers, chosen, method.samples)))
    named = {"model": source.name} if source else {}
    return resolve(TrainSettings, [*layers, *chosen, ("", named), ("", _absolute_paths(asked))])


def _fitted_sizes(defaults: Layers, chosen: Layers, samples: bool) -> Layer:
    """A batch holds whole groups. If the user has set only one of the two, the other follows."""
    group_key = "grpo.rollouts" if samples else "group_size"
    given = {key for _, layer in chosen for key in flatten(layer)}
    merged = flatten(TrainSettings().model_dump())
    for _, layer in (*defaults, *chosen):
        merged.update(flatten(layer))
    sizes = [str(merged[key]) for key in ("batch_size", group_key)]
    if not all(size.isdecimal() and 0 < int(size) < 10**6 for size in sizes):
        return {}  # the settings' own check names what is wrong
    batch, group = map(int, sizes)
    if group_key in given:
        return {} if "batch_size" in given else {"batch_size": math.ceil(batch / group) * group}
    divisors = [size for size in range(1 + samples, group + 1) if batch % size == 0]
    return {group_key: max(divisors, default=max(2, batch))}


def _suggestions(source: Source | None, name: str) -> Layers:
    """The settings in a file of the model's own folder, if it has that file."""
    if source is None or source.local is None or not (source.local / name).exists():
        return []
    return [(str(source.local / name), read_layer(source.local / name))]


def _default_recipe(asked: TrainSettings, chosen: Layers) -> Layer:
    """PAFT's settings, where they differ from the settings' own defaults."""
    if method_of(asked).samples:
        is_paft_preset = any(origin == "paft" for origin, _ in chosen)
        return {"paft.alpha": PAPER_RECIPE["alpha"] if is_paft_preset else 0}
    return {} if asked.paper or asked.paft.version == 1 else {"paft": OUR_RECIPE}


def _absolute_paths(asked: TrainSettings) -> Layer:
    """The settings that name files, such that a run's own settings work from any folder."""

    def absolute(path: str) -> str:
        return str(Path(path).expanduser().resolve())

    files = {"data": asked.data, "world": asked.world, "logs.tools": asked.logs.tools}
    found: dict[str, object] = {
        key: absolute(path) for key, path in files.items() if path and names_a_file(path)
    }
    if asked.monitor.chat not in ("auto", "none"):
        found["monitor.chat"] = absolute(asked.monitor.chat)
    if asked.mix:
        entries = map(file_and_weight, asked.mix)
        found["mix"] = [f"{absolute(path)}:{weight}" for path, weight in entries]
    return found


def warm_start_settings(settings: TrainSettings, source: Source) -> TrainSettings:
    """The settings of the supervised run before GRPO: the usual ones, with GRPO's data."""
    kept = {
        "seed",
        "paper",
        "max_length",
        "precision",
        "remat",
        "attention",
        "mesh",
        "lora",
        "monitor",
        "paft",
    }
    kept |= {"data", *WorldSettings.model_fields}
    shared = settings.model_dump(include=kept) | {"steps": settings.grpo.warm_start}
    return training_settings([("", shared)], source)
