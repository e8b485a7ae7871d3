"""Runs an agent under the shifts, and prints its metrics by tier."""

import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from eval import evaluation, gate, table
from eval.agents import Subject, endpoint_subject, function_subject, join_hosts, model_subject
from eval.comparison import Stored
from eval.receipt import tasks_hash
from openagent_jax.commands import Flag, given, run_command
from openagent_jax.configuration import parse_assignments, resolve
from openagent_jax.console import log
from openagent_jax.errors import GateError, InputError
from openagent_jax.folders import Folder, output_folder, read_versioned
from openagent_jax.hosts import HOST_FLAGS, meeting
from openagent_jax.runs import newest_run
from openagent_jax.settings import TiersSettings
from sandbox.opening import is_native, open_world

FLAGS = (
    Flag("model", "nano, a Hugging Face id or folder, or a run; the newest run if left out"),
    Flag("agent", "path/to/file.py:function, from the messages so far to the next turn"),
    Flag("endpoint", "the base URL of an OpenAI-compatible server; the key is OPENAI_API_KEY"),
    Flag("endpoint_model", "its model; may be left out if it has only one"),
    Flag("world", "poi, a world file (YAML), or a file of recorded conversations", "poi"),
    Flag("protocol", "tags or native; if left out, tags for poi and native for other worlds"),
    Flag("tools", "for recorded conversations: a file of the schemas that they lack"),
    Flag(
        "shifts",
        "ids, tiers (tier2), all or file.py:function, with commas; clean always runs",
        "all",
    ),
    Flag("targets", "tool names, poi's labels (T1 to T4, S1 to S3) or all, with commas", "all"),
    Flag("split", "test, dev or train; for poi also unseen, and for other worlds all", "test"),
    Flag("tasks", "the number of tasks in each condition, or all", "all"),
    Flag("seed", "of the tasks and the shifts' wordings", 0),
    Flag("paper", "undo our departures from the paper's set-up", False),
    Flag(
        "require", "exit with 3 unless this holds, as in 'clean.accuracy>=0.9'; may be repeated", []
    ),
    Flag("baseline", "exit with 3 on a significant drop from this evaluation of the same tasks"),
    Flag("dry_run", "only check the world, and print the number of episodes", False),
    Flag("out", "the folder, which resumes if unfinished; a new one under runs/ if left out"),
    Flag("set", "KEY=VALUE, such as endpoint.concurrency=32; may be repeated", []),
    *HOST_FLAGS,
)


def _settings(flags: FlagValues) -> TiersSettings:
    if len(named := given(flags, "model", "agent", "endpoint")) > 1:
        raise InputError(f"give --{' or --'.join(list(named)[:2])}, not both")
    if flags.endpoint_model and not flags.endpoint:
        raise InputError("--endpoint_model needs --endpoint")
    names = ("world", "protocol", "shifts", "targets", "split", "tasks", "seed")
    layers = [
        ("flags", {**given(flags, *names), "logs": given(flags, "tools")}),
        ("--set", parse_assignments(flags.set)),
    ]
    settings = resolve(TiersSettings, layers)
    if settings.judge.model and flags.endpoint:
        return resolve(TiersSettings, [("", {"judge.endpoint": flags.endpoint}), *layers])
    return settings


def _subject(flags: FlagValues, settings: TiersSettings) -> Subject:
    if flags.agent:
        return function_subject(flags.agent)
    if flags.endpoint:
        return endpoint_subject(flags.endpoint, flags.endpoint_model, settings.endpoint)
    name = flags.model or _default_model()
    return model_subject(name, settings, is_native(settings), settings.chat_template)


def _run(flags: FlagValues) -> None:
    settings = _settings(flags)
    with open_world(settings, settings.split, settings.seed, flags.paper) as world:
        (conditions, not_applicable), tasks = evaluation.plan(world, settings)
        shifts = list(dict.fromkeys(condition.shift.id for condition in conditions))
        requirements = [gate.read_requirement(text, shifts) for text in flags.require]
        keys = evaluation.planned_jobs(world, conditions, tasks, settings).keys()
        baseline = Stored.at(flags.baseline) if flags.baseline else None
        if baseline:
            used = {**settings.model_dump(), "paper": flags.paper}
            planned = {
                "settings": used,
                "tasks": len(tasks),
                "tasks_hash": tasks_hash(world, tasks),
            }
            gate.check_baseline(baseline, planned, keys, named=settings.shifts)
        if flags.dry_run:
            print(evaluation.size_of(len(conditions), len(tasks), len(keys)))
            for shift, why in not_applicable.items():
                print(f"not applicable: {shift} ({why})")
            return
        with join_hosts(meeting(flags)) as hosts:
            out = Folder.at(output_folder(flags.out, "eval", hosts))
            evaluation.refuse_finished(out)
            evaluation.evaluate(_subject(flags, settings), world, settings, out, hosts)
    if hosts.leads:
        results = read_versioned(out.path / evaluation.RESULTS)
        print(table.render(results), flush=True)
        evaluation.require_complete(results, out)
        failures = [line for each in requirements for line in gate.unmet(each, results)]
        failures += gate.drops(baseline, Stored.at(str(out))) if baseline else []
        if failures:
            raise GateError("; ".join(failures))
        if requirements or baseline:
            log("The gate is met.")


def _default_model() -> str:
    run = newest_run()
    log(f"Taking the newest run, {run.path}" if run else "Taking nano, as runs/ holds no run")
    return str(run.path) if run else "nano"


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
