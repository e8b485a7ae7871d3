"""Whole evaluations and training runs of nano, for how time and memory grow with their size."""

import dataclasses
import tempfile
import time

from benchmarks.ours import compilations
from benchmarks.work import Result, Work
from eval.evaluation import evaluate
from eval.runners.subjects import model_subject
from launch import train
from launch.presets import training_settings
from models.io.source import locate
from models.sampling.sampler import Sampler
from openagent_jax.folders import Folder
from sandbox.core.world import Setup
from sandbox.protocols import TAGS
from sandbox.worlds.poi.world import PoiWorld


def evaluation(work: Work) -> Result:
    """All conditions, with the settings of the evaluation that follows training."""
    settings = (
        training_settings([], locate("nano")).evaluation().model_copy(update={"tasks": work.size})
    )
    subject = model_subject(work.folder, settings)
    sampler = subject.start()
    assert isinstance(sampler, Sampler)
    with tempfile.TemporaryDirectory() as out, compilations() as compiling:
        started = time.perf_counter()
        evaluate(
            dataclasses.replace(subject, start=lambda: sampler),
            PoiWorld(Setup(TAGS)),
            settings,
            Folder.at(out),
        )
        seconds = time.perf_counter() - started - sum(compiling)
    share = (sampler.engine.device_seconds - sum(compiling)) / seconds
    return Result([seconds], sum(compiling), details={"device_share": share})


def training(work: Work) -> Result:
    with tempfile.TemporaryDirectory() as out, compilations() as compiling:
        started = time.perf_counter()
        flags = ["--model=nano", "--noeval", f"--steps={work.size}", f"--out={out}"]
        if status := train.main(flags):
            raise SystemExit(status)
        return Result([time.perf_counter() - started - sum(compiling)], sum(compiling))
