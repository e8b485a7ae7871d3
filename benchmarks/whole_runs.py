"""Whole evaluations and training runs of nano, for how time and memory grow with their size."""

import dataclasses
import tempfile
import time

from benchmarks.ours import compilations
from benchmarks.work import Result, Work
from eval.plan import plan_evaluation
from eval.request import evaluate_into
from eval.runners.agents import model_runner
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
    runner = model_runner(work.folder, plan_evaluation(PoiWorld(Setup(TAGS)), settings))
    sampler = runner.start()
    assert isinstance(sampler, Sampler)
    with tempfile.TemporaryDirectory() as out, compilations() as compiling:
        started = time.perf_counter()
        plan = plan_evaluation(PoiWorld(Setup(TAGS)), settings)
        evaluate_into(Folder.at(out), plan, dataclasses.replace(runner, start=lambda: sampler))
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
