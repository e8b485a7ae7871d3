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
    OUR_OPERATORS,
    PAPER_OPERATORS,
    PaftSettings,
    TrainSettings,
    WorldSettings,
    name_and_weight,
)
from sandbox.paft.contrasts import CONTRASTS
from sandbox.paft.operators import load_operators
from sandbox.paft.recipe import Recipe
from sandbox.worlds.registry import names_a_file, names_a_log
from train.methods import method_of

Layers = Sequence[tuple[str, Layer]]
_SUGGESTIONS = Path(__file__).with_name("suggestions")
# The defaults of supervised training, unless the operators are chosen and lack contrast sets.
OUR_RECIPE: Layer = {
    "alpha": 1,
    "operators": (CONTRASTS, *PAPER_OPERATORS, *OUR_OPERATORS),
    "shares.contrasts": 24,
    "shares.efp": 0.5,
    "shares.sbp": 0.1,
    "shares.srp": 0.3,
    "misleading": 0.25,
    "srp_on_top": 0.1,
    "candidates": 10,
    "drills": 0.5,
    "deciding_weight": 4,
}
_CONTRAST_SET = 16  # rows, since a few would hold no pair of failing tools
PAPER_RECIPE: Layer = PaftSettings(decoys=0, srp_on_top=0, misleading=0).model_dump(
    exclude={"vocabulary"}
)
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
        layer = read_layer(path)
        return read_settings(path).model_dump() if is_stored(layer) else layer
    if path.is_dir():
        raise InputError(f"{config} is a folder; for a run's settings, give {path / 'config.yaml'}")
    if path.suffix or len(path.parts) > 1:
        raise missing_path("the settings file", path, PRESETS)
    raise unknown("preset", config, PRESETS)


def is_stored(layer: Layer) -> bool:
    """Whether a run wrote these settings. They are then whole, and no suggestion adds to them."""
    return flatten(layer).keys() >= {"format", "paft.alpha", "optimizer.clip"}


def asked_for(chosen: Layers) -> TrainSettings:
    """Resolves only the settings that choose the model. Sizes are checked later."""
    sizes = {"batch_size": 2, "group_size": 1, "grpo.rollouts": 2}
    return resolve(TrainSettings, [*chosen, ("", sizes)])


def unused_settings(settings: TrainSettings) -> dict[str, str]:
    """The patterns of the keys that would have no effect on this run, each with the reason."""
    paft = settings.paft
    unused = {}
    if not method_of(settings).samples:
        unused[r"grpo\..+"] = f"the method is {settings.method}"
    else:
        unused["group_size"] = "GRPO's groups have grpo.rollouts episodes"
        if not settings.grpo.warm_start:
            unused[r"paft\.(faults|explain|candidates|drills|deciding_weight)"] = (
                "GRPO has no demonstrations"
            )
    if paft.candidates:
        unused[r"paft\.explain"] = "paft.candidates has demonstrations think instead"
    else:
        unused[r"paft\.drills"] = "paft.candidates is 0, so no demonstration thinks"
    if not paft.alpha:
        unused[r"paft\.(?!alpha).+"] = "paft.alpha is 0"
    for operator in {CONTRASTS, *PAPER_OPERATORS, *OUR_OPERATORS} - {*paft.operators}:
        unused[rf"paft\.shares\.{operator}"] = f"{operator} is not in paft.operators"
    if "efp" not in paft.operators:
        unused[r"paft\.(anomalies\..+|faults)"] = "efp is not in paft.operators"
    if not settings.lora.rank:
        unused[r"lora\.(alpha|layers)"] = "lora.rank is 0"
    if not settings.monitor.every:
        unused[r"monitor\.(split|shifts|tasks|deciding_turns)"] = "monitor.every is 0"
    if not settings.eval.judge.is_named:
        unused[r"eval\.judge\.(?!model).+"] = "there is no eval.judge.model"
    mixed = (name for name, _ in map(name_and_weight, settings.mix))
    if not (settings.data or any(map(names_a_log, (settings.world, *mixed)))):
        unused[r"logs\.(?!skip_bad_rows).+"] = "no log is read without --data"
    return unused


def load_functions(asked: TrainSettings) -> None:
    """Loads what the settings name, so that a mistake is reported before any work."""
    method_of(asked)
    if asked.grpo.reward:
        plugins.load_callback(asked.grpo.reward, "reward", "rollout")
    load_operators(Recipe(asked.paft))
    if asked.wandb.project:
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
    suggested = _suggestions(source, method.suggestions)
    layers = [("", method.defaults), ("", _default_recipe(asked, suggested, chosen))]
    if asked.lora.rank:
        layers.append(("", {"optimizer.learning_rate": method.lora_rate}))
    layers += suggested
    suggests_lora = any(flatten(layer).get("lora.rank") for _, layer in suggested)
    if suggests_lora and not asked_for([*suggested, *chosen]).lora.rank:
        # The suggested rate is an adapter's, and would wreck the model's own weights.
        rate = asked_for([("", method.defaults)]).optimizer.learning_rate
        layers.append(("", {"optimizer.learning_rate": rate}))
    if method.samples:  # a model may suggest a warm start, which no run that it leads to inherits
        is_perturbed = asked_for([*layers, *chosen]).paft.alpha > 0
        name = "warm-start-paft.yaml" if is_perturbed else "warm-start.yaml"
        layers += _suggestions(source, name)
    if asked.paper:
        recipe = dict(PAPER_RECIPE)
        if method.samples:
            del recipe["alpha"]  # GRPO has its own
        layers.append(("--paper", {"group_size": 1, "paft": recipe}))
    layers.append(("", _fitted_sizes(layers, chosen, method.samples)))
    named = {"model": source.name} if source else {}
    return resolve(TrainSettings, [*layers, *chosen, ("", named), ("", _absolute_paths(asked))])


def _fitted_sizes(defaults: Layers, chosen: Layers, samples: bool) -> Layer:
    """A batch holds whole groups. If the user has set only one of the two, the other follows."""
    group_key = "grpo.rollouts" if samples else "group_size"
    given = _keys(chosen)
    merged = flatten(TrainSettings().model_dump())
    for _, layer in (*defaults, *chosen):
        merged.update(flatten(layer))
    sizes = [str(merged[key]) for key in ("batch_size", group_key)]
    if not all(size.isdecimal() and 0 < int(size) < 10**6 for size in sizes):
        return {}  # the settings' own check names what is wrong
    batch, group = map(int, sizes)
    if group_key in given:
        return {} if "batch_size" in given else {"batch_size": math.ceil(batch / group) * group}
    smallest = 2 if samples else 1  # a rollout is judged against others
    divisors = [size for size in range(smallest, group + 1) if batch % size == 0]
    return {group_key: max(divisors, default=max(2, batch))}


def _suggestions(source: Source | None, name: str) -> Layers:
    """The settings in a file of the model's own folder, or of ours for a model on the Hub."""
    if source is None:
        return []
    # A resumed run's source is its checkpoint, under the name of the model that it started from.
    folders = filter(None, (source.local, _SUGGESTIONS / source.name))
    path = next((folder / name for folder in folders if (folder / name).exists()), None)
    return [(str(path), read_layer(path))] if path else []


def _keys(layers: Layers) -> set[str]:
    return {key for _, layer in layers for key in flatten(layer)}


def _default_recipe(asked: TrainSettings, suggested: Layers, chosen: Layers) -> Layer:
    """PAFT's settings, where they differ from the settings' own defaults."""
    if method_of(asked).samples:
        is_paft_preset = any(origin == "paft" for origin, _ in chosen)
        return {"paft.alpha": PAPER_RECIPE["alpha"] if is_paft_preset else 0}
    layers = [*suggested, *chosen]
    given = _keys(layers)
    lacks_contrasts = CONTRASTS not in asked_for(layers).paft.operators
    if asked.paper or ("paft.operators" in given and lacks_contrasts):
        return {}
    recipe = dict(OUR_RECIPE)
    if "paft.explain" in given:  # which stands in the place of thoughts
        del recipe["candidates"]
    return {"paft": recipe, "group_size": _CONTRAST_SET}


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
        entries = map(name_and_weight, asked.mix)
        found["mix"] = [
            f"{absolute(name) if names_a_file(name) else name}:{weight}" for name, weight in entries
        ]
    return found


def warm_start_settings(settings: TrainSettings, source: Source) -> TrainSettings:
    """The settings of the supervised run before GRPO: the usual ones, with GRPO's data."""
    kept = {
        "seed",
        "max_length",
        "precision",
        "remat",
        "attention",
        "mesh",
        "lora",
        "monitor",
        "paft",
    }
    kept |= {"data", "mix", *WorldSettings.model_fields}
    shared = settings.model_dump(include=kept) | {"steps": settings.grpo.warm_start}
    return training_settings([("", shared)], source)
