"""Starting a run folder, or checking that a command continues the run that is in it."""

import uuid
from importlib import metadata

import yaml

from models.source import Source
from openagent_jax.configuration import refuse_changes
from openagent_jax.folders import FORMAT, write_json, write_whole
from openagent_jax.runs import Run
from openagent_jax.settings import TrainSettings


def check_same(run: Run, settings: TrainSettings) -> None:
    refuse_changes(f"{run} holds another run", run.settings().model_dump(), settings.model_dump())


def start(run: Run, settings: TrainSettings, source: Source) -> None:
    """The record comes first and marks the folder as ours; the settings, last, complete it."""
    own = settings.paft.operators if settings.paft.alpha else ()
    record = {
        "format": FORMAT,
        "id": uuid.uuid4().hex,
        "trained_on": sorted({*own, *(source.trained_on or ())}),
        "versions": {name: metadata.version(name) for name in ("openagent-jax", "jax", "flax")},
    }
    write_json(run.record, record)
    source.copy_description(run.model)
    write_whole(run.config, yaml.safe_dump(settings.model_dump(mode="json"), sort_keys=False))
    run.publish()
