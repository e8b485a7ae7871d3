"""Searches shifts, targets and pairs of shifts for where an agent is weakest."""

import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from eval import request, tiers
from eval.searching.search import render, search
from openagent_jax.commands import Flag, run_command
from openagent_jax.errors import RunError
from openagent_jax.folders import Folder, output_folder
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("episodes", "the most episodes to play, with those that confirm the findings", 1000),
    *tiers.AGENT_AND_WORLD_FLAGS,
    Flag("out", "the folder, which resumes if unfinished; a new one under runs/ if left out"),
    Flag("set", "KEY=VALUE, such as endpoint.concurrency=32; may be repeated", []),
)


def _run(flags: FlagValues) -> None:
    asked = tiers.request_of(flags)
    settings = request.settings_of(asked)
    with open_world(settings, settings.split, settings.seed, asked.paper) as world:
        out = Folder.at(output_folder(flags.out, "search"))
        found = search(request.subject_of(asked, settings), world, settings, flags.episodes, out)
    print(render(found), flush=True)
    if lost := sum(found["lost"].values()):
        raise RunError(
            f"{lost} episodes were lost, the first to this: {found['first_error']}. "
            f"The same flags with --out={out} try them again"
        )


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
