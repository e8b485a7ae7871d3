"""Offers a shifted world as an MCP server, with its tasks and their scoring."""

import importlib
import json
import socket
import sys
from collections.abc import Sequence
from typing import NoReturn

from absl.flags import FlagValues

from eval import journal
from eval.evaluation import RECORD, Evaluation, refuse_finished
from eval.plan import EvaluationPlan
from eval.runners.session import TaskSession
from eval.runners.subjects import Subject
from eval.scoring.scores import RESULTS
from openagent_jax.commands import Flag, given, run_command
from openagent_jax.configuration import resolve
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, claim
from openagent_jax.settings import TiersSettings
from sandbox.core.world import World
from sandbox.shifts.conditions import select
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("world", "poi, or a world file", "poi"),
    Flag("shift", "a shift's id, or path/to/file.py:function", "clean"),
    Flag("target", "the tool to shift; the first that the shift has if left out"),
    Flag("split", "test, dev or train", "test"),
    Flag("seed", "of the tasks and the shift's wordings", 0),
    Flag("out", "a folder for the episodes, results and report; it resumes if tasks are left"),
    Flag("port", "serve HTTP on this port (0 takes a free one), in place of stdio", -1),
    Flag("host", "with --port: the address to listen on. There is no authentication", "127.0.0.1"),
)


def _plan(world: World, shift: str, target: str | None) -> EvaluationPlan:
    """Its last condition is the one to serve."""
    if world.recorded:
        raise InputError("a log has no live tools to serve; give poi or a world file")
    if shift == "all" or shift.startswith("tier"):
        raise InputError("a server has one shift; give its id")
    conditions, not_applicable = select(world, [shift], [target or "all"])
    if not_applicable:
        raise InputError(f"{shift} does not apply here: {not_applicable[shift]}")
    clean_and_first_target = conditions[:2]
    return EvaluationPlan(world, clean_and_first_target, {}, world.tasks)


def _client(flags: FlagValues) -> Subject:
    def start() -> NoReturn:
        raise AssertionError("a client comes by itself")

    typed = given(flags, "world", "shift", "target", "split", "seed")
    command = ("serve", *(f"--{name}={value}" for name, value in typed.items()))
    return Subject("an MCP client", start, {"kind": "mcp"}, command=command)


def _serve(session: TaskSession, what: str, flags: FlagValues) -> None:
    from eval.runners import mcp_server

    if flags.port < 0:
        log(f"Serving {what} on stdio")
        mcp_server.on_stdio(session)
        return
    with socket.create_server((flags.host, flags.port)) as listening:
        log(f"Serving {what} at http://{flags.host}:{listening.getsockname()[1]}/mcp")
        mcp_server.on_http(session, listening)


def _serve_and_score(evaluation: Evaluation, flags: FlagValues) -> None:
    plan = evaluation.plan
    out = evaluation.out
    condition = plan.conditions[-1]
    evaluation.check_same()
    done = evaluation.begin()
    if len(done) == len(plan.tasks):
        refuse_finished(out)
    (out.path / RESULTS).unlink(missing_ok=True)  # of an earlier client, which left tasks over
    shifted = f"{condition.shift.id} {condition.target_name or ''}".strip()
    with journal.appending(out.path, host=0) as append:
        session = TaskSession(plan.world, condition, done, append)
        try:
            _serve(session, f"{len(plan.tasks)} tasks under {shifted}", flags)
        finally:  # a signal is the usual way to end a server
            session.abandon()
            log(f"Scores: {json.dumps(session.summary())}")
            evaluation.conclude(evaluation.scores(journal.join(out.path, plan.jobs)))


def _run(flags: FlagValues) -> None:
    served = {"protocol": "native", "shifts": [flags.shift], "targets": [flags.target or "all"]}
    layers = [("flags", given(flags, "world", "split", "seed")), ("", served)]
    settings = resolve(TiersSettings, layers)
    if flags["port"].present and not 0 <= flags.port < 2**16:
        raise InputError("--port must be from 0 to 65535")
    importlib.import_module("mcp")
    with open_world(settings, settings.split, settings.seed) as world:
        plan = _plan(world, flags.shift, flags.target)
        out = Folder.at(flags.out) if flags.out else Folder.temporary()
        with claim(out, RECORD):
            _serve_and_score(Evaluation(_client(flags), plan, settings, out), flags)


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
