"""The logs and worlds that `mix` adds to a run's own data, and whose turn it is."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import grain

from openagent_jax.errors import InputError
from openagent_jax.settings import TrainSettings, name_and_weight
from sandbox.core.world import Setup, World
from sandbox.worlds.registry import names_a_log, open_log, open_world


class MixedWorld(NamedTuple):
    world: World
    weight: float  # relative to the run's own data, which has 1


class Draw(NamedTuple):
    """Where one of a run's groups comes from."""

    source: int  # 0 for the run's own data, and then those of the mix
    number: int  # among the groups of that source


@contextlib.contextmanager
def mixed_in(settings: TrainSettings, setup: Setup) -> Iterator[list[MixedWorld]]:
    """Opens the train split of each entry. `setup` is that of the run's own data."""
    with contextlib.ExitStack() as opened:
        mixed = []
        for name, weight in map(name_and_weight, settings.mix):
            try:
                world = opened.enter_context(_open(name, settings, setup))
            except InputError as error:
                raise InputError(f"mix: {error}") from error
            mixed.append(MixedWorld(world, weight))
        yield mixed


def _open(
    name: str, settings: TrainSettings, setup: Setup
) -> contextlib.AbstractContextManager[World]:
    """A world has its own protocol, unless the settings name one. A log takes the run's."""
    path = Path(name).expanduser()
    if names_a_log(name) and (path.suffix or path.exists()):  # else it may be a mistyped world
        reading = settings.logs.model_copy(update={"tools": ""})  # those are the schemas of `data`
        return contextlib.closing(open_log(path, reading, setup))
    named = settings.model_copy(update={"world": name})
    return open_world(named, setup.split, setup.seed, dry_run=setup.dry_run)


def draws(mixed: Sequence[MixedWorld], groups: int) -> grain.MapDataset[Draw]:
    """For each of a run's groups. The sources take turns, so any stretch keeps to the weights."""
    weights = [1, *(each.weight for each in mixed)]
    numbers = grain.MapDataset.range(groups)
    sources = [numbers.map(functools.partial(Draw, at)) for at in range(len(weights))]
    return grain.MapDataset.mix(sources, weights)
