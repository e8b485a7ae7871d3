"""Whether an agent has become worse than in an earlier evaluation, paired by task and condition."""

from collections.abc import Iterator, Sequence

from eval.log.eval_log import EvalLog
from eval.log.task_set import TaskSet, questions_hash, tasks_hash
from eval.plan import Plan
from eval.scoring.changes import steadily_changed, steadily_rewritten
from eval.scoring.comparison import Figure, check_same_tasks, compare, unpaired
from eval.stats.significance import SignTest, holm, sign_test
from openagent_jax import console
from openagent_jax.errors import InputError
from sandbox.worlds.registry import PROGRAM

_LEVEL = 0.025  # for each of two families of tests
_FEWEST_VOTES = 7  # with which all three metrics can fall significantly


def check_baseline(baseline: EvalLog, plan: Plan) -> None:
    """Checks that the baseline has played each of the plan's tasks, under each of its conditions.

    It may lack a shift that only comes with its tier, to which a later release may have added it.
    """
    world = plan.world
    hashes = (tasks_hash(world, plan.tasks), questions_hash(world, plan.tasks))
    planned = TaskSet.of(plan.settings.model_dump(), len(plan.tasks), *hashes)
    check_same_tasks(baseline, "this evaluation", planned)
    had = {(each.shift, each.target) for each in baseline.conditions}
    had_shifts = {shift for shift, _ in had}
    had_tiers = {each.tier for each in baseline.conditions}
    known_shifts = had_shifts | set(plan.settings.shifts)
    may_have_new_tools = planned.world == PROGRAM or planned.world != baseline.task_set.world
    for condition in plan.conditions:
        shift = condition.shift.id
        is_newer = condition.shift.tier in had_tiers and shift not in known_shifts
        is_of_a_new_tool = may_have_new_tools and shift in had_shifts
        if (shift, condition.target_name) in had or is_of_a_new_tool:
            continue
        what = baseline.label(shift, condition.target_name)
        if not (is_newer or shift in baseline.not_applicable):
            raise InputError(f"the baseline has no scored episode under {what}; leave that out")
        console.log(f"The baseline lacks {what}; that is played, but not compared.")
    partners = [baseline.outcomes[key] for key in plan.episodes if key in baseline.outcomes]
    if lost := next((each for each in partners if each.is_lost), None):
        what = baseline.label(lost.shift, lost.target)
        raise InputError(f"the baseline has no scored episode of task {lost.task} under {what}")
    votes = len({each.cluster for each in partners})
    if votes < (1 if planned.world == PROGRAM else _FEWEST_VOTES):  # whose first run counts too
        raise InputError(
            f"--baseline needs {_FEWEST_VOTES} or more tasks or conversations, since no drop on "
            f"{votes} is significant; add some, or use --require"
        )


def drops(baseline: EvalLog, now: EvalLog) -> Iterator[str]:
    """Tests each figure alone, and each metric over all conditions, at 5% for all together.

    With dozens of conditions, uncorrected tests would fail an unchanged agent that is a little
    random, and corrected ones alone would pass any collapse on a few tasks.
    """
    yield from _tasks_no_longer_done(baseline, now)
    if broken := steadily_changed(baseline, now, to_right=False):
        yield f"in each clean run it fails {len(broken)} of the tasks that the baseline always did"
    if rewritten := list(steadily_rewritten(baseline, now)):
        cure = "if that is meant, say so with --expect"
        yield f"{len(rewritten)} values in its writes have changed ({rewritten[0]}); {cure}"
    if apart := unpaired(baseline, now):
        console.log(f"warning: {apart} affected episodes are in only one, and are not compared.")
    found = list(_significant_drops(baseline, now))
    yield from found
    at_worst = (
        each.read_as("refused" if each.solvable else "answered") for each in now.played.values()
    )
    unsure = sum(each.is_unsure for each in now.played.values())
    if unsure and not found and any(_significant_drops(baseline, now.with_outcomes(at_worst))):
        yield f"{unsure} episodes could not be judged, and may hide a drop; set judge.model"


def _significant_drops(baseline: EvalLog, now: EvalLog) -> Iterator[str]:
    figures = list(compare([baseline, now]))
    by_metric: dict[str, list[Figure]] = {}
    for figure in figures:
        by_metric.setdefault(figure.metric, []).append(figure)
    for same in _significant(list(by_metric.values())):
        yield f"{same[0].metric} over all conditions is worse than in the baseline"
    for (figure,) in _significant([[each] for each in figures]):
        before, after = (f"{each.value:.1%}" for each in figure.values if each)
        where = f"{figure.metric} under {figure.condition}"
        yield f"{where} went from {before} in the baseline to {after}"


def _tasks_no_longer_done(baseline: EvalLog, now: EvalLog) -> Iterator[str]:
    """Such tasks of a program's have no partner, so no test would see them."""
    was = (baseline.outcomes.get(("clean", None, task)) for task in now.left_out)
    if gone := sum(each.correct for each in was if each):
        yield f"with nothing changed, the agent no longer does {gone} of the baseline's tasks"
    before = {(each.shift, each.target): each for each in baseline.conditions}
    for condition in now.conditions:
        old = before.get((condition.shift, condition.target))
        if old and condition.not_reached > old.not_reached:
            label = now.label(condition.shift, condition.target)
            yield f"under {label}, the program no longer gets to {condition.not_reached} tasks"


def _significant(groups: Sequence[Sequence[Figure]]) -> list[Sequence[Figure]]:
    """The groups that fell significantly, among those with enough votes to do so."""
    tests = [(_test(figures), figures) for figures in groups]
    able = [(test, figures) for test, figures in tests if 0.5**test.votes <= _LEVEL]
    return [able[at][1] for at in holm([test.p_value for test, _ in able], _LEVEL)]


def _test(figures: Sequence[Figure]) -> SignTest:
    changes = []
    for figure in figures:
        field = "handled" if figure.more_is_better else "refused"
        sign = 1 if figure.more_is_better else -1
        for old, new in figure.pairs:
            changes.append((old.cluster, sign * (getattr(new, field) - getattr(old, field))))
    return sign_test(changes)
