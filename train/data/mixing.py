"""The files of conversations that `mix` adds to a run's own data."""

from pathlib import Path
from typing import NamedTuple

from openagent_jax.settings import TrainSettings, file_and_weight
from sandbox.core.world import Setup, World
from sandbox.worlds.registry import open_log


class MixedFile(NamedTuple):
    world: World
    weight: float  # relative to the run's own data, which has 1


def mixed_in(settings: TrainSettings, setup: Setup) -> list[MixedFile]:
    """The train split of each file. `setup` is that of the run's own data."""
    reading = settings.logs.model_copy(update={"tools": ""})  # those are the schemas of `data`
    files = []
    for path, weight in map(file_and_weight, settings.mix):
        world = open_log(Path(path).expanduser(), reading, setup)
        files.append(MixedFile(world, weight))
    return files
