"""Runs an agent under the shifts, and prints its metrics by tier."""

import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from eval import evaluation, table
from eval.agents import function_subject, join_hosts, model_subject
from openagent_jax.commands import Flag, given, run_command
from openagent_jax.configuration import parse_assignments, resolve
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, output_folder, read_versioned
from openagent_jax.hosts import HOST_FLAGS, meeting
from openagent_jax.runs import newest_run
from openagent_jax.settings import EvalSettings

FLAGS = (
    Flag("model", "nano, a Hugging Face id or folder, or a run; the newest run if left out"),
    Flag("agent", "path/to/file.py:function, from the messages so far to the next turn's text"),
    Flag("shifts", "shift ids, tiers (tier2) or all, with commas; clean always runs", "all"),
    Flag("targets", "tool names, their labels (T1 to T4, S1 to S3) or all, with commas", "all"),
    Flag("split", "test, dev or train", "test"),
    Flag("tasks", "the number of tasks in each condition, or all", "all"),
    Flag("seed", "of the tasks and the shifts' wordings", 0),
    Flag("paper", "undo our departures from the paper's set-up", False),
    Flag("out", "the folder, which resumes if unfinished; a new one under runs/ if left out"),
    Flag("set", "KEY=VALUE, such as max_turns=10; may be repeated", []),
    *HOST_FLAGS,
)


def _run(flags: FlagValues) -> None:
    if flags.model and flags.agent:
        raise InputError("give --model or --agent, not both")
    layers = [
        ("flags", given(flags, "shifts", "targets", "split", "tasks", "seed")),
        ("--set", parse_assignments(flags.set)),
    ]
    settings = resolve(EvalSettings, layers)
    evaluation.plan(settings)
    with join_hosts(meeting(flags)) as hosts:
        out = Folder.at(output_folder(flags.out, "eval", hosts))
        evaluation.refuse_finished(out)
        if flags.agent:
            subject = function_subject(flags.agent)
        else:
            subject = model_subject(flags.model or _default_model(), settings)
        evaluation.evaluate(subject, settings, flags.paper, out, hosts)
        if hosts.leads:
            results = read_versioned(out.path / evaluation.RESULTS)
            print(table.render(results))
            evaluation.require_complete(results, out)


def _default_model() -> str:
    run = newest_run()
    log(f"Taking the newest run, {run.path}" if run else "Taking nano, as runs/ holds no run")
    return str(run.path) if run else "nano"


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
