"""Offers a shifted world as an MCP server, with its tasks and their scoring."""

import json
import socket
import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from eval.agents.session import Desk
from openagent_jax import plugins
from openagent_jax.commands import Flag, given, run_command
from openagent_jax.configuration import resolve
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.settings import TiersSettings
from sandbox.core.world import World
from sandbox.shifts.conditions import Condition, select
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("world", "poi, or a world file", "poi"),
    Flag("shift", "a shift's id, or path/to/file.py:function", "clean"),
    Flag("target", "the tool to shift; the first that the shift has if left out"),
    Flag("split", "test, dev or train", "test"),
    Flag("seed", "of the tasks and the shift's wordings", 0),
    Flag("port", "serve HTTP on this port (0 takes a free one), in place of stdio", -1),
    Flag("host", "with --port: the address to listen on. There is no authentication", "127.0.0.1"),
)


def _condition(world: World, shift: str, target: str | None) -> Condition:
    if world.recorded:
        raise InputError("a log has no live tools to serve; give poi or a world file")
    if shift == "all" or shift.startswith("tier"):
        raise InputError("a server has one shift; give its id")
    conditions, not_applicable = select(world, [shift], [target or "all"])
    if not_applicable:
        raise InputError(f"{shift} does not apply here: {not_applicable[shift]}")
    return conditions[:2][-1]


def _run(flags: FlagValues) -> None:
    layers = [("flags", given(flags, "world", "split", "seed")), ("", {"protocol": "native"})]
    settings = resolve(TiersSettings, layers)
    if flags["port"].present and not 0 <= flags.port < 2**16:
        raise InputError("--port must be from 0 to 65535")
    with plugins.extra("mcp"):
        from eval.agents import mcp_server
    with open_world(settings, settings.split, settings.seed) as world:
        condition = _condition(world, flags.shift, flags.target)
        desk = Desk(world, condition)
        shifted = " ".join(filter(None, (condition.shift.id, condition.target_name)))
        what = f"Serving {len(world.tasks)} tasks under {shifted}"
        try:
            if flags.port < 0:
                log(f"{what} on stdio")
                mcp_server.on_stdio(desk)
            else:
                with socket.create_server((flags.host, flags.port)) as listening:
                    log(f"{what} at http://{flags.host}:{listening.getsockname()[1]}/mcp")
                    mcp_server.on_http(desk, listening)
        finally:
            log(f"Scores: {json.dumps(desk.summary())}")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
