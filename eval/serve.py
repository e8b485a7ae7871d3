"""Offers a shifted world as an MCP server, with its tasks and their scoring."""

import importlib

from eval.evaluation import evaluate
from eval.log import journal
from eval.log.eval_log import RESULTS
from eval.plan import Plan
from eval.reports import report
from eval.resuming import record_of, refuse_finished, resuming
from eval.runners.judge import Judge
from eval.runners.runner import Subject
from openagent_jax.commands import Flag, FlagValues, as_command, given
from openagent_jax.configuration import resolve
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder
from openagent_jax.settings import TiersSettings
from sandbox.core.world import World
from sandbox.shifts.conditions import select
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("world", "poi, domains, or a world file", "poi"),
    Flag("shift", "a shift's id, or path/to/file.py:function", "clean"),
    Flag("target", "the tool to shift; the first that the shift has if left out"),
    Flag("split", "test, dev or train", "test"),
    Flag("seed", "of the tasks and the shift's wordings", 0),
    Flag("out", "a folder for the episodes, results and report; it resumes if tasks are left"),
    Flag("port", "serve HTTP on this port (0 takes a free one), in place of stdio", -1),
    Flag("host", "with --port: the address to listen on. There is no authentication", "127.0.0.1"),
)


def _plan(world: World, settings: TiersSettings) -> Plan:
    """Its last condition is the one to serve."""
    (shift,) = settings.shifts
    if world.recorded:
        raise InputError("a log has no live tools to serve; give poi or a world file")
    if shift == "all" or shift.startswith("tier"):
        raise InputError("a server has one shift; give its id")
    conditions, not_applicable = select(world, settings.shifts, settings.targets)
    if not_applicable:
        raise InputError(f"{shift} does not apply here: {not_applicable[shift]}")
    clean_and_first_target = conditions[:2]
    return Plan(world, settings, clean_and_first_target, world.tasks)


def _serve(plan: Plan, flags: FlagValues) -> None:
    from eval.runners.mcp_server import ClientRunner

    typed = given(flags, "world", "shift", "target", "split", "seed")
    words = ("serve", *(f"--{name}={value}" for name, value in typed.items()))
    subject = Subject("an MCP client", {"kind": "mcp"}, words)
    out = Folder.at(flags.out) if flags.out else Folder.temporary()
    with resuming(out, record_of(subject, plan.world, plan.settings)):
        done = [each for each in journal.stored(out.path).values() if not each.is_lost]
        if len(done) == len(plan.tasks):
            refuse_finished(out)
        (out.path / RESULTS).unlink(missing_ok=True)  # of a client that left tasks over
        runner = ClientRunner(subject, done, (flags.host, flags.port) if flags.port >= 0 else None)
        report.publish(evaluate(plan, runner, Judge(plan.settings.judge), out), plan, subject)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    served = {"protocol": "native", "shifts": [flags.shift], "targets": [flags.target or "all"]}
    layers = [("flags", given(flags, "world", "split", "seed")), ("", served)]
    settings = resolve(TiersSettings, layers)
    if flags["port"].present and not 0 <= flags.port < 2**16:
        raise InputError("--port must be from 0 to 65535")
    if flags["host"].present and not flags["port"].present:
        raise InputError("--host would be ignored on stdio; give --port too")
    importlib.import_module("mcp")
    with open_world(settings, settings.split, settings.seed) as world:
        _serve(_plan(world, settings), flags)


if __name__ == "__main__":
    raise SystemExit(main())
