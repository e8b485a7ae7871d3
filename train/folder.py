"""Starting a run folder, or checking that a command continues the run that is in it."""

import json
import shutil
from importlib import metadata

import yaml

from models.chat import Chat
from models.source import SUGGESTED_SETTINGS, Source
from openagent_jax.configuration import flatten, read_layer, resolve
from openagent_jax.errors import InputError
from openagent_jax.runs import FORMAT, Run, read_versioned, write_whole
from openagent_jax.settings import TrainSettings


def check_same(run: Run, settings: TrainSettings) -> None:
    read_versioned(run.record)
    stored = resolve(TrainSettings, [(str(run.config), read_layer(run.config))])
    before, now = flatten(stored.model_dump()), flatten(settings.model_dump())
    if changes := [f"{k} was {before[k]}, is {now[k]}" for k in now if before[k] != now[k]]:
        raise InputError(f"{run.path} holds another run ({'; '.join(changes)}); change --out")


def start(run: Run, settings: TrainSettings, source: Source, chat: Chat) -> None:
    """The record comes last, since it marks the folder as a run."""
    write_whole(run.config, yaml.safe_dump(settings.model_dump(mode="json"), sort_keys=False))
    chat.tokenizer.save_pretrained(run.model)
    for name in ("config.json", SUGGESTED_SETTINGS):
        if (source.folder / name).exists():
            shutil.copyfile(source.folder / name, run.model / name)
    own = settings.paft.operators if settings.paft.alpha else ()
    record = {
        "format": FORMAT,
        "trained_on": sorted({*own, *(source.trained_on or ())}),
        "versions": {name: metadata.version(name) for name in ("openagent-jax", "jax", "flax")},
    }
    write_whole(run.record, json.dumps(record, indent=2) + "\n")
