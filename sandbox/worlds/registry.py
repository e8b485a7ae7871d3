"""What `--world` names: the sandbox, a world file, or a file of recorded conversations."""

import contextlib
import sys
from pathlib import Path

from openagent_jax import passed
from openagent_jax.errors import missing_path
from openagent_jax.settings import LogSettings, WorldSettings
from sandbox.core.world import Setup, World
from sandbox.worlds.live.files import Definition, from_python, read_world
from sandbox.worlds.live.world import Own
from sandbox.worlds.logs.world import Recorded
from sandbox.worlds.poi.world import KNOWLEDGE, Poi

# A log that `sandbox.data` wrote has the sandbox's tools, whose other routes decide true labels.
KNOWN_IN_LOGS = KNOWLEDGE


def is_native(settings: WorldSettings) -> bool:
    return settings.protocol == "native" or (
        settings.protocol == "auto" and settings.world != "poi"
    )


def open_world(
    settings: WorldSettings, split: str, seed: int, paper: bool = False
) -> contextlib.AbstractContextManager[World]:
    setup, path = Setup(split, seed, paper, is_native(settings)), Path(settings.world).expanduser()
    world: World
    if settings.world == "poi":
        world = Poi(setup)
    elif given := passed.get(settings.world):
        world = _open_own(from_python(given), setup)
    elif not path.is_file():
        raise missing_path("the world file", path, ["poi"])
    elif path.suffix.lower() in (".yaml", ".yml"):
        world = _open_own(read_world(path), setup)
    else:
        world = open_log(path, settings.logs, setup)
    return contextlib.closing(world)


def _open_own(definition: Definition, setup: Setup) -> World:
    with contextlib.redirect_stdout(sys.stderr):  # what a tool prints is no result
        return Own(definition, setup)


def open_log(path: Path, settings: LogSettings, setup: Setup) -> World:
    """A file of recorded conversations, which holds nothing that has to be closed."""
    world = Recorded(path, settings, setup)
    world.knowledge = KNOWN_IN_LOGS
    return world
