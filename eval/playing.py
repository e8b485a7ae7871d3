"""Plays one host's share of an evaluation's episodes into the journal."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from eval import journal
from eval.plan import PlannedEpisode
from openagent_jax.agent import Agent
from openagent_jax.console import progress
from openagent_jax.errors import RunError
from openagent_jax.folders import Folder
from openagent_jax.hosts import Hosts
from openagent_jax.settings import EvalSettings
from sandbox.core.driver import drive
from sandbox.core.episode import Episode
from sandbox.core.world import World
from sandbox.shifts.cases import LAYOUTS, Case, make_case
from sandbox.shifts.conditions import Condition

Played = Iterable[tuple[Case, Episode]]
Review = Callable[[Played], Played]
_ERRORS_BEFORE_GIVING_UP = 10
_BLOCK = 128  # tasks


def play(
    agent: Agent,
    world: World,
    jobs: Sequence[PlannedEpisode],
    settings: EvalSettings,
    out: Folder,
    hosts: Hosts,
    resumed: Folder | None = None,
    review: Review | None = None,
) -> None:
    """`jobs` are those of all hosts. `resumed` is the folder that the user names, if not `out`."""
    own = _deal(jobs, world, hosts)
    review = review or reviewer(settings)
    played = review(_played(agent, world, own, settings.max_turns))
    all_lost = not journal.has_scores(out.path)  # a resume starts with those that were lost
    label = "Evaluating" if hosts.count == 1 else "Evaluating this host's share"
    with (
        journal.appending(out.path, hosts.index) as append,
        progress(label, len(own)) as advance,
        contextlib.redirect_stdout(sys.stderr),  # what an agent prints is no result
    ):
        try:
            for number, (case, episode) in enumerate(played, 1):
                all_lost = all_lost and episode.ending == "error"
                if all_lost and number == _ERRORS_BEFORE_GIVING_UP:
                    raise RunError(f"each of the first {number} episodes failed: {episode.error}")
                append(case, episode)
                advance(case.condition.shift.id)
        except RunError as error:
            if out.is_temporary:
                raise
            raise RunError(
                f"{error}. Finished episodes are kept; go on with --out={resumed or out}"
            ) from error


def reviewer(settings: EvalSettings) -> Review:
    """Has the judge read episodes' last words, if there is one. Its budget spans all calls."""
    if not settings.judge.model:
        return lambda played: played
    from eval.scoring.judge import Judge

    return Judge(settings.judge).review


def _deal(jobs: Sequence[PlannedEpisode], world: World, hosts: Hosts) -> list[PlannedEpisode]:
    """This host's jobs, in the order that lets a model share the most.

    Those with the same prompt go together. Among them, a block of tasks goes through all its
    conditions before the next, since their episodes are the same up to a fault.
    """
    prompts: dict[tuple[Condition, int], str] = {}
    blocks: dict[str, dict[tuple[int, int], list[PlannedEpisode]]] = {}
    for job in jobs:
        layout = job.task.index % LAYOUTS
        if (job.condition, layout) not in prompts:
            scenario = make_case(world, job.task, job.condition).scenario
            prompts[job.condition, layout] = scenario.system_prompt + json.dumps(scenario.offered)
        same_prompt = blocks.setdefault(prompts[job.condition, layout], {})
        same_prompt.setdefault((job.task.index // _BLOCK, layout), []).append(job)
    ordered = [same_prompt[key] for same_prompt in blocks.values() for key in sorted(same_prompt)]
    return [job for block in ordered[hosts.index :: hosts.count] for job in block]


def _played(
    agent: Agent, world: World, jobs: Sequence[PlannedEpisode], max_turns: int
) -> Iterator[tuple[Case, Episode]]:
    cases: dict[int, Case] = {}

    def episodes() -> Iterator[Episode]:
        for key, (condition, task) in enumerate(jobs):
            cases[key] = make_case(world, task, condition)
            yield world.begin(task, cases[key].scenario, max_turns)

    for key, episode in drive(episodes(), agent, world.serial):
        yield cases.pop(key), episode
