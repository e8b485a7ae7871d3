"""A served model under the shifts with state, in the world of many domains.

Some of them affect one task in ten. So where `openagent tiers` would play hundreds of clean
episodes, this plays the first few tasks that each shift affects, and just those when clean.
"""

from dataclasses import replace

from eval import request
from eval.plan import plan_evaluation
from eval.scoring.gate import Gate
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.folders import Folder
from sandbox.shifts.stateful import SHIFTS
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("endpoint", "the base URL of the model's server", "http://127.0.0.1:8080/v1"),
    Flag("split", "dev or test", "test"),
    Flag("episodes", "for each shift", 16),
    Flag("out", "the folder, which resumes", "runs/stateful"),
)
_MAX_TURNS = 6  # a careful agent needs 5 at most


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    layer = {
        "world": "domains",
        "split": flags.split,
        "shifts": [*(shift.id for shift in SHIFTS), "missing_condition"],
        "tasks": "all",
        "affected_only": True,
        "max_turns": _MAX_TURNS,
        "judge.model": "none",
    }
    asked = request.Request([("", layer)], endpoint=flags.endpoint)
    settings = asked.settings()
    out = Folder.at(flags.out)
    with open_world(settings, settings.split, settings.seed) as world:
        plan = plan_evaluation(world, settings)
        clean, *shifted = plan.conditions
        chosen = {condition: plan.played[condition][: flags.episodes] for condition in shifted}
        tasks = [task for task in plan.tasks if any(task in each for each in chosen.values())]
        plan = replace(plan, tasks=tasks, chosen={clean: tasks, **chosen})
        request.evaluate_into(out, plan, asked.runner(plan, out))
    request.conclude(out, Gate(), print)


if __name__ == "__main__":
    raise SystemExit(main())
