"""Runs an agent under the shifts, and prints its metrics and the verdict."""

import dataclasses
import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from eval import request
from eval.results import Results
from openagent_jax.commands import Flag, given, run_command
from openagent_jax.configuration import parse_assignments
from openagent_jax.hosts import HOST_FLAGS, cluster_address

AGENT_AND_WORLD_FLAGS = (
    Flag("model", "nano, a Hugging Face id or folder, or a run; the newest run if left out"),
    Flag("agent", "path/to/file.py:function, from the messages so far to the next turn"),
    Flag("endpoint", "the base URL of an OpenAI-compatible server; the key is OPENAI_API_KEY"),
    Flag("endpoint_model", "its model; may be left out if it has only one"),
    Flag("world", "poi, a world file (YAML), or a file of recorded conversations", "poi"),
    Flag("protocol", "tags or native; if left out, tags for poi and native for other worlds"),
    Flag("tools", "for recorded conversations: a file of the schemas that they lack"),
    Flag(
        "shifts",
        "ids, tiers (tier2), all, pairs (a+b) or file.py:function, with commas; clean always runs",
        "all",
    ),
    Flag("targets", "tool names, poi's labels (T1 to T4, S1 to S3) or all, with commas", "all"),
    Flag("split", "test, dev or train; for poi also unseen, and for other worlds all", "test"),
    Flag("tasks", "the number of tasks in each condition, or all", "all"),
    Flag("seed", "of the tasks and the shifts' wordings", 0),
    Flag("paper", "undo our departures from the paper's set-up", False),
)
FLAGS = (
    *AGENT_AND_WORLD_FLAGS,
    Flag(
        "require", "exit with 3 unless this holds, as in 'clean.accuracy>=0.9'; may be repeated", []
    ),
    Flag("baseline", "exit with 3 on a significant drop from this evaluation of the same tasks"),
    Flag(
        "dry_run", "only check the world, and estimate episodes, requests, tokens and cost", False
    ),
    Flag("out", "the folder, which resumes if unfinished; a new one under runs/ if left out"),
    Flag("set", "KEY=VALUE, such as endpoint.concurrency=32; may be repeated", []),
    *HOST_FLAGS,
)


def request_of(flags: FlagValues) -> request.Request:
    """What the flags for the agent and its world ask for, with `--set` and `--out`."""
    names = ("world", "protocol", "shifts", "targets", "split", "tasks", "seed")
    return request.Request(
        layers=[
            ("flags", {**given(flags, *names), "logs": given(flags, "tools")}),
            ("--set", parse_assignments(flags.set)),
        ],
        model=flags.model,
        agent=flags.agent,
        endpoint=flags.endpoint,
        endpoint_model=flags.endpoint_model,
        paper=flags.paper,
        out=flags.out,
    )


def _run(flags: FlagValues) -> None:
    asked = dataclasses.replace(
        request_of(flags),
        require=flags.require,
        baseline=Results.at(flags.baseline) if flags.baseline else None,
        cluster=cluster_address(flags),
    )
    if flags.dry_run:
        print("\n".join(request.describe(asked)))
    else:
        request.run(asked, show=lambda results: print(results, flush=True))


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
