"""Searches shifts, targets and pairs of shifts for where an agent is weakest."""

import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from eval.flags import AGENT_AND_WORLD, OUT_AND_SET, request_of
from eval.plan import plan_evaluation
from eval.searching.search import search
from eval.searching.summary import render
from openagent_jax.commands import Flag, run_command
from openagent_jax.configuration import refuse_unused
from openagent_jax.errors import RunError
from openagent_jax.folders import Folder, output_folder
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("episodes", "the most episodes to play, with those that confirm the findings", 1000),
    *AGENT_AND_WORLD,
    *OUT_AND_SET,
)


def _run(flags: FlagValues) -> None:
    asked = request_of(flags)
    settings = asked.settings()
    refuse_unused(asked.layers, {"affected_only|unaffected": "a search chooses its own episodes"})
    with open_world(settings, settings.split, settings.seed) as world:
        plan = plan_evaluation(world, settings)
        out = Folder.at(output_folder(flags.out, "search"))
        found = search(plan, asked.runner(settings, out), flags.episodes, out)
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
