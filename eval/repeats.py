"""A program has few tasks, so they are played again under the shifts whose answer is still open.

A repeat has other wordings, and another of its targets. One run holds a shift's repeats of all
tasks, and a run with nothing changed gives each its own partner.
"""

import dataclasses

from eval import evaluation
from eval.log import journal
from eval.log.eval_log import EvalLog
from eval.plan import Plan, PlannedEpisode, repeated
from eval.runners.judge import Judge
from eval.runners.runner import Runner
from eval.scoring.pooling import PooledScore, pool
from openagent_jax.folders import Folder
from sandbox.shifts.conditions import Condition


def with_repeats(plan: Plan, runner: Runner, judge: Judge, out: Folder) -> Plan:
    """Plays the plan and its repeats, and gives the plan of them all. A resume chooses alike."""
    most = plan.settings.program.repeats
    for number in range(1, most + 1):
        evaluation.play(plan, list(plan.episodes.values()), runner, judge, out)
        stored = journal.stored(out.path)
        outcomes = {key: stored[key] for key in plan.episodes if key in stored}
        log = evaluation.log_of(plan, runner.subject, out, outcomes)
        more = _repeats(plan, log.with_outcomes(outcomes.values()), number, most - number + 1)
        if not more:
            break
        plan = dataclasses.replace(plan, repeats=(*plan.repeats, *more))
    return plan


def _repeats(plan: Plan, log: EvalLog, number: int, runs_left: int) -> list[PlannedEpisode]:
    more = []
    for score in [] if log.lost else pool(log)[1:]:
        episodes = _of_shift(plan, score, number)
        could_settle = score.tasks + runs_left * len(episodes) >= (score.needed or 0)
        if score.status == "unclear" and score.needed and could_settle:
            more += episodes
    tasks = {each.task.id: each.task for each in more}
    return [*(PlannedEpisode(plan.conditions[0], task) for task in tasks.values()), *more]


def _of_shift(plan: Plan, score: PooledScore, number: int) -> list[PlannedEpisode]:
    """An episode for each task that the shift affects. Targets that have failed come first."""
    failed = {each.target for each in score.spoiled}
    by_task: dict[str, list[Condition]] = {}
    for condition in plan.conditions:
        for task in plan.played[condition] if condition.shift.id == score.shift else ():
            by_task.setdefault(task.id, []).append(condition)
    episodes = []
    for task in plan.tasks:
        if conditions := by_task.get(task.id):
            conditions = [each for each in conditions if each.target_name in failed] or conditions
            condition = conditions[(task.index + number) % len(conditions)]
            episodes.append(PlannedEpisode(condition, repeated(task, number)))
    return episodes
