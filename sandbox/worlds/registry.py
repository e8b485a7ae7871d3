"""What `--world` names: a built-in world, a world file, or a file of recorded conversations.

A world's package is imported only when it is asked for.
"""

import contextlib
import importlib
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from openagent_jax import in_memory
from openagent_jax.errors import missing_path
from openagent_jax.settings import LogSettings, WorldSettings
from sandbox.core.conversation import Conversation
from sandbox.core.protocol import Protocol
from sandbox.core.world import Knowledge, Setup, World
from sandbox.formats.tasks import TaskRow
from sandbox.protocols import NATIVE, PROTOCOLS, TAGS
from sandbox.worlds.live.files import Definition, from_python, read_world
from sandbox.worlds.live.world import LiveWorld
from sandbox.worlds.logs.world import LogWorld
from sandbox.worlds.program.world import ProgramWorld, RunCheck

PROGRAM = "<program>"  # as a world's name: an agent program's own tools and tasks


class _BuiltIn(NamedTuple):
    # It has `open_world(argument, setup)`, and may have `LABELS` and `KNOWLEDGE`.
    module: str
    protocol: Protocol  # unless another is asked for


# Each is named as `NAME` or as `NAME:ARGUMENT`.
BUILT_IN = {
    "poi": _BuiltIn("sandbox.worlds.poi.world", TAGS),
    "bfcl": _BuiltIn("sandbox.worlds.bfcl.world", NATIVE),
    "domains": _BuiltIn("sandbox.worlds.domains.world", NATIVE),
}


def _built_in(name: str) -> _BuiltIn | None:
    return BUILT_IN.get(name.partition(":")[0])


def _module(world: _BuiltIn) -> ModuleType:
    return importlib.import_module(world.module)


def names_a_file(name: str) -> bool:
    return name != in_memory.WORLD and _built_in(name) is None


def names_a_log(name: str) -> bool:
    return names_a_file(name) and not name.lower().endswith((".yaml", ".yml"))


def protocol_of(settings: WorldSettings) -> Protocol:
    if settings.protocol != "auto":
        return PROTOCOLS[settings.protocol]
    built_in = _built_in(settings.world)
    return built_in.protocol if built_in else NATIVE


def target_labels(name: str) -> Mapping[str, str]:
    """The names of a world's targets by their short labels, without opening it."""
    built_in = _built_in(name)
    return getattr(_module(built_in), "LABELS", {}) if built_in else {}


def knowledge_of_logs() -> list[Knowledge]:
    """What is known of the tools in a log that `openagent data` wrote from a built-in world."""
    modules = map(_module, BUILT_IN.values())
    return [module.KNOWLEDGE for module in modules if hasattr(module, "KNOWLEDGE")]


def open_world(
    settings: WorldSettings, split: str, seed: int, *, dry_run: bool = False
) -> contextlib.AbstractContextManager[World]:
    setup = Setup(protocol_of(settings), split, seed, dry_run)
    if settings.paper:
        setup = setup.as_in_the_paper()
    path = Path(settings.world).expanduser()
    world: World
    if built_in := _built_in(settings.world):
        world = _module(built_in).open_world(settings.world.partition(":")[2], setup)
    elif given := in_memory.get(settings.world):
        world = _open_live(from_python(given), setup)
    elif not path.exists():
        raise missing_path("the world file", path, BUILT_IN)
    elif path.is_file() and path.suffix.lower() in (".yaml", ".yml"):
        world = _open_live(read_world(path), setup)
    else:
        world = open_log(path, settings.logs, setup)
    return contextlib.closing(world)


def _open_live(definition: Definition, setup: Setup) -> World:
    with contextlib.redirect_stdout(sys.stderr):  # what a tool prints is no result
        return LiveWorld(definition, setup)


def open_program(
    reference: Mapping[str, Conversation],
    settings: LogSettings,
    seed: int,
    expected: Mapping[str, TaskRow] = {},
    run_check: RunCheck | None = None,
) -> ProgramWorld:
    """The world in which an agent program had these conversations, by their tasks' ids."""
    return ProgramWorld(reference, settings, Setup(NATIVE, "all", seed), expected, run_check)


def open_log(path: Path, settings: LogSettings, setup: Setup) -> World:
    """A file of recorded conversations, which holds nothing that has to be closed."""
    return LogWorld(path, settings, setup, knowledge_of_logs)
