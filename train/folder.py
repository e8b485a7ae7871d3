"""Starting a run folder, or checking that a command continues the run that is in it."""

import uuid
from importlib import metadata

import yaml

from models.io import templates
from models.io.chat import Chat
from openagent_jax.configuration import refuse_changes
from openagent_jax.folders import FORMAT, write_json, write_whole
from sandbox.paft import lessons
from sandbox.paft.contrasts import CONTRASTS
from sandbox.paft.operators import label
from train.job import TrainingJob

_WITH_DECOYS = {CONTRASTS, *(name for name, each in lessons.OPERATORS.items() if each.mixes)}


def check_same(job: TrainingJob) -> None:
    before = {
        **job.run.settings().model_dump(),
        "the data's content": job.run.read_record().get("data"),
    }
    now = {**job.plan.settings.model_dump(), "the data's content": job.data_fingerprint}
    refuse_changes(f"{job.run} holds another run", before, now)


def start(job: TrainingJob) -> None:
    """Sets the run's folder up. Its record marks it as ours, and its settings complete it."""
    if not job.hosts.leads:
        return
    run = job.run
    settings = job.plan.settings
    source = job.source
    own = {*map(label, settings.paft.operators)} if settings.paft.alpha else set()
    if own & _WITH_DECOYS and settings.paft.decoys:
        own.add("decoys")
    for world in job.worlds:
        if world.recorded:
            own |= {row.perturbation for row in world.demonstrations() if row.perturbation}
    scenarios = (world.clean(task) for world in job.worlds for task in world.tasks)
    record = {
        "format": FORMAT,
        "id": uuid.uuid4().hex,
        "trained_on": sorted({*own, *(source.trained_on or ())}),
        "tools": sorted({name for scenario in scenarios for name in scenario.names}),
        "data": job.data_fingerprint,
        "versions": {name: metadata.version(name) for name in ("openagent-jax", "jax", "flax")},
    }
    write_json(run.record, record)
    source.copy_description(run.model)
    if settings.chat_template:
        templates.store(
            Chat(source.folder, settings.chat_template).tokenizer.chat_template, run.model
        )
    write_whole(run.config, yaml.safe_dump(settings.model_dump(mode="json"), sort_keys=False))
    run.publish()
