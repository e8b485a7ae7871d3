"""Intervals cover the choice of an error's wording."""

import random
from dataclasses import replace

from eval.scoring.comparison import clusters_of
from eval.scoring.metrics import estimates_of
from eval.scoring.outcomes import outcome_of
from eval.scoring.pooling import MARGIN
from eval.stats.intervals import Clusters, effective_count, paired, rate
from sandbox.core.world import Setup
from sandbox.protocols import TAGS
from sandbox.shifts.cases import make_case
from sandbox.shifts.conditions import select
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.world import PoiWorld


def played(split, shift, tasks):
    world = PoiWorld(Setup(TAGS, split))
    condition = select(world, [shift], ["T2"]).conditions[1]
    for task in world.tasks[:tasks]:
        case = make_case(world, task, condition)
        if case.affected:
            episode = world.begin(task, case.scenario, 15)
            while not episode.ending:
                episode.step(demonstrator(episode.messages))
            yield outcome_of(case, episode)


def test_an_agent_that_hangs_on_the_wording_gets_test_and_dev_intervals_that_overlap():
    splits = [list(played(split, "transient_error", 300)) for split in ("test", "dev")]
    wordings = sorted({each.wording for outcomes in splits for each in outcomes})
    rng = random.Random(0)
    apart = apart_by_task_alone = 0
    for _ in range(100):
        skill = rng.random()
        understood = {wording for wording in wordings if rng.random() < skill}
        sides = [[replace(o, correct=o.wording in understood) for o in own] for own in splits]
        test, dev = (estimates_of(side, [], 15)["accuracy_affected"] for side in sides)
        apart += test.low > dev.high or dev.low > test.high
        test, dev = (rate([each.correct for each in side]) for side in sides)
        apart_by_task_alone += test.low > dev.high or dev.low > test.high
    assert apart <= 2
    assert apart_by_task_alone >= 15


def test_an_agent_that_is_always_right_survives_on_sixteen_episodes():
    outcomes = list(played("test", "transient_error", 200))
    for start in range(0, len(outcomes) - 16, 16):
        some = outcomes[start : start + 16]
        change, _ = paired([(True, each.handled) for each in some], clusters_of(some))
        assert change.low > -MARGIN


def test_episodes_count_as_their_wordings_if_those_decide_and_for_more_if_not():
    wordings = Clusters(wordings=[str(number % 24) for number in range(480)])
    by_wording = [number % 2 for number in range(480)]
    by_task = [number // 24 % 2 for number in range(480)]
    assert 18 < effective_count(by_wording, wordings) <= 24
    assert effective_count(by_task, wordings) == 480
    assert 24 < effective_count([1] * 480, wordings) <= 48  # one that was not drawn may fail


def test_wordings_that_come_once_cost_nothing():
    assert effective_count([1, 0, 1, 0], Clusters(wordings=["a", "b", "c", None])) == 4
