"""Searches shifts, targets and pairs of shifts for where an agent is weakest."""

from eval.flags import AGENT_AND_WORLD, OUT_AND_SET, request_of
from eval.plan import plan_evaluation
from eval.searching.search import search
from eval.searching.summary import render
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.configuration import refuse_unused
from openagent_jax.errors import RunError
from openagent_jax.folders import Folder, output_folder
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("episodes", "the most episodes to play, with those that confirm the findings", 1000),
    *AGENT_AND_WORLD,
    *OUT_AND_SET,
)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    asked = request_of(flags)
    settings = asked.settings()
    refuse_unused(asked.layers, {"affected_only|unaffected": "a search chooses its own episodes"})
    with open_world(settings, settings.split, settings.seed) as world:
        plan = plan_evaluation(world, settings)
        out = Folder.at(output_folder(flags.out, "search"))
        found = search(plan, asked.runner(plan, out), flags.episodes, out)
    print(render(found), flush=True)
    if lost := sum(found["lost"].values()):
        raise RunError(
            f"{lost} episodes were lost, the first to this: {found['first_error']}. "
            f"The same flags with --out={out} try them again"
        )


if __name__ == "__main__":
    raise SystemExit(main())
