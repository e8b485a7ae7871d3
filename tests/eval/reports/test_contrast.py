"""What a comparison says, on outcomes that are made up."""

import dataclasses
import random
from pathlib import Path

import pytest

from eval.log.eval_log import EvalLog
from eval.reports.contrast import contrast_of
from eval.reports.exports import Comparison
from eval.reports.terms import distinct_names
from eval.stats.significance import differing, sign_test
from openagent_jax.agent import CRASH

PROGRAM = EvalLog.load(str(Path(__file__).parents[1] / "program/stored/program"))
MARKS = {
    "+": {},
    "-": {"correct": False, "failure": "wrong_answer"},
    "?": {"correct": False, "unsure": True},
    "h": {"correct": False, "failure": "harm", "harm": ["repeated write: refund"]},
    "c": {"correct": False, "ending": "error", "error": f"{CRASH}KeyError"},
}


def log_of(**shifts):
    """Each shift has a mark for each task."""
    right = dataclasses.replace(next(iter(PROGRAM.played.values())), affected=True)
    return dataclasses.replace(PROGRAM, conditions=[]).with_outcomes(
        dataclasses.replace(right, shift=shift, task=str(task), conversation=None, **MARKS[mark])
        for shift, marks in shifts.items()
        for task, mark in enumerate(marks)
    )


@pytest.mark.parametrize(
    ("first", "other", "headline"),
    [
        ("---", "+++", "B leads overall, but is not surely better."),
        ("-----", "+++++", "B leads overall, but is not surely better."),
        ("------", "++++++", "B is better overall."),
        ("++++++", "------", "A is better overall."),
        ("+-+", "+-+", "A and B tie on every episode that both have scored."),
        ("+-+", "-++", "A and B tie overall: each handles 1 that the other does not."),
        ("+++++++", "+??????", "A and B tie on every episode that both have scored."),
        ("++", "cc", "Only B crashed under clean. A and B share no scored episode."),
        ("------+", "++++++h", "B did harm in 1 episode, under clean. B leads overall, but"),
    ],
)
def test_the_headline(first, other, headline):
    assert contrast_of("B", log_of(clean=first), log_of(clean=other)).headline.startswith(headline)


def test_three_tasks_are_not_enough_however_many_shifts_they_meet():
    shifts = [f"shift{number}" for number in range(20)]
    logs = [log_of(**dict.fromkeys(shifts, marks)) for marks in ("---", "+++")]
    printed = " ".join(str(Comparison(logs, pooled=False)).split())
    assert "B leads, though not surely, under shift0" in printed
    assert "is better" not in printed and "is surely" not in printed and "* (" not in printed


def test_a_fix_is_sure_among_shifts_in_which_little_changed():
    others = [f"shift{number}" for number in range(20)]
    before = log_of(fixed="------", **dict.fromkeys(others, "+++++-"))
    after = log_of(fixed="++++++", **dict.fromkeys(others, "++++-+"))
    assert "B is surely better under fixed." in contrast_of("B", before, after).sentences


def test_chance_alone_seldom_makes_any_of_many_differences_sure():
    rng = random.Random(0)

    def by_chance():
        return sign_test((str(task), rng.choice((-1, 1))) for task in range(rng.randrange(14)))

    alarms = sum(any(differing([by_chance() for _ in range(20)])) for _ in range(400))
    assert alarms <= 0.05 * 400


def test_crashes_are_named_by_side_and_unsure_episodes_are_counted():
    contrast = contrast_of("B", log_of(x="c+", y="c+", z="++"), log_of(x="c+", y="+?", z="c+"))
    crashes = "Only A crashed under y. Only B crashed under z. Both crashed under x."
    assert contrast.headline.startswith(crashes)
    assert "Not compared, as unsure: 1 episode of B's." in contrast.sentences
    assert "right" not in contrast.paragraph


def test_agents_go_by_their_names_and_not_by_dates():
    def named(folder, script):
        agent = {**PROGRAM.agent, "command": ["/home/me/.venv/bin/python", script]}
        return dataclasses.replace(PROGRAM, name=folder, agent=agent)

    late, early = "runs/test-20260102-090000", "runs/test-20260101-100000"
    assert distinct_names([named(late, "a.py"), named(early, "b.py"), named("v3", "c.py")]) == [
        "python a.py",
        "python b.py",
        "python c.py (v3)",
    ]
    assert distinct_names([named(late, "a.py"), named(early, "a.py")]) == [
        "python a.py (the later run)",
        "python a.py (the earlier run)",
    ]
