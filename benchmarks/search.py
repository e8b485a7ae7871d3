"""Runs the search on agents with planted weaknesses, with a fifth of the full plan's episodes."""

import contextlib
import io
import json
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import planted
from eval import search
from eval.plan import plan_evaluation
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.settings import TiersSettings
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("tasks", "of the sandbox", 120),
    Flag("seeds", "searches for each agent", 5),
    Flag("split", "test or dev", "test"),
)


def a_fifth(tasks: int) -> int:
    """Of the episodes that `tiers` plays, which has no pair of shifts among them."""
    settings = TiersSettings(tasks=tasks)
    with open_world(settings, settings.split, settings.seed) as world:
        return len(plan_evaluation(world, settings).episodes) // 5


def search_in(agent: str, out: Path, *flags: str) -> dict[str, Any]:
    with contextlib.redirect_stdout(io.StringIO()):
        status = search.main([f"--agent={planted.__file__}:{agent}", f"--out={out}", *flags])
    assert status == 0
    return json.loads((out / "search.json").read_text())


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    budget = a_fifth(flags.tasks)
    print(f"With up to {budget} episodes, over {flags.seeds} seeds:")
    for agent, shifts in planted.PLANTED.items():
        confirmed = []
        for seed in range(flags.seeds):
            asked = (f"--tasks={flags.tasks}", f"--episodes={budget}", f"--seed={seed}")
            with tempfile.TemporaryDirectory() as out:
                found = search_in(agent, Path(out), *asked, f"--split={flags.split}")
            confirmed.append({each["shift"] for each in found["findings"] if each["is_confirmed"]})
        others = sorted(set[str]().union(*confirmed) - set(shifts))
        hits = [f"{shift} in {sum(shift in each for each in confirmed)}" for shift in shifts[:1]]
        print(f"{agent}:", *hits, f"(false findings: {', '.join(others) or 'none'})", flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
