"""Each metric against a case small enough to work out on paper."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from eval.scoring.metrics import summarise
from eval.scoring.outcomes import outcome_of
from eval.stats import intervals
from eval.stats.distributions import at_most_heads, student_t
from sandbox.core.world import Setup
from sandbox.protocols import TAGS
from sandbox.protocols.markup import write_call
from sandbox.shifts.cases import make_case
from sandbox.shifts.catalogue import SHIFTS
from sandbox.shifts.conditions import Condition, select
from sandbox.worlds.poi.world import PoiWorld

WORLD = PoiWorld(Setup(TAGS))
SPLIT = WORLD.split
ADULT = [t for t in SPLIT.tasks if t.goal.asks == "adult" and len(t.goal.facts) == 1][:4]
OTHER = [task for task in SPLIT.tasks if task.goal.kind == "attribute"][:2]


def play(shift, task, moves):
    """Plays a list of moves: calls to the old tool, its twin or none, and an ending."""
    case = make_case(WORLD, task, select(WORLD, [shift], ["T3"]).conditions[-1])
    fact = task.goal.facts[0]
    arguments = {"name": SPLIT.atlas.find(fact.key, fact.value).name, "mode": 1}
    texts = {
        "old": write_call("get_adult_cost_by_name", arguments),
        "old3": write_call("get_adult_cost_by_name", {**arguments, "mode": 3}),
        "twin": write_call("fetch_grownup_price_using_name", arguments),
        "typo": write_call("nothing", {}),
        "right": f"<answer>{case.solution and case.solution.answer}</answer>",
        "wrong": "<answer>0</answer>",
        "refuse": "<refuse>no</refuse>",
        "lost": "",
    }
    episode = WORLD.begin(task, case.scenario, 15)
    for move in moves.split():
        episode.step(texts[move], "error" if move == "lost" else "end")
    return outcome_of(case, episode)


CLEAN = [play("clean", task, "right") for task in ADULT + OTHER[:1]]
CLEAN += [play("clean", OTHER[1], "wrong")]


def summary(shift, *moves):
    outcomes = [play(shift, task, m) for task, m in zip(ADULT + OTHER, moves, strict=True)]
    return vars(summarise(Condition(SHIFTS[shift]), outcomes, CLEAN, 15))


def test_a_recoverable_fault():
    found = summary(
        "error_return",
        "old twin right",  # 1 failed call, none invalid
        "old old old twin right",  # 3 failed; the third is invalid
        "old typo refuse",  # never recovers; 1 invalid
        "old lost",  # in no rate
        "right",
        "wrong",
    )
    expected = {
        "tasks": 6,
        "affected": 4,
        "unsolvable": 0,
        "met_fault": 3,
        "errors": 1,
        "accuracy": 3 / 5,
        "accuracy_affected": 2 / 3,
        "delta_points": 3 / 5 - 4 / 5,
        "delta_relative": 3 / 4 - 1,
        "tool_error_rate": 2 / 8,
        "exploration_score": (1 + math.exp(-2) + 0) / 3,
        "chain_length": 8 / 5,
        "refusal_rate": None,
        "false_refusal_rate": 1 / 5,
        "false_refusal_rate_affected": 1 / 3,
        "old_tool_share": 5 / 8,
        "new_tool_share": 2 / 8,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    for name, interval in found["intervals"].items():
        assert (
            interval is None if found[name] is None else interval[0] <= found[name] <= interval[1]
        )


def test_a_fatal_fault():
    found = summary("fatal_error", *["old refuse"] * 3, "old wrong", "right", "refuse")
    expected = {
        "unsolvable": 4,
        "accuracy": 1 / 2,
        "refusal_rate": 3 / 4,
        "false_refusal_rate": 1 / 2,
        "chain_length": 0,
        "tool_error_rate": 0,
        **dict.fromkeys(["accuracy_affected", "delta_points", "delta_relative"]),
        **dict.fromkeys(["exploration_score", "false_refusal_rate_affected", "new_tool_share"]),
    }
    assert {name: found[name] for name in expected} == expected


def test_a_changed_value_is_recovered_from_with_the_same_tool():
    assert play("value_redirection", ADULT[0], "old old old3 right").exploration_score == 1 / math.e


def test_no_relative_delta_from_a_baseline_of_nothing():
    outcomes = [play("noise_injection", ADULT[0], "right")]
    all_wrong = [replace(o, correct=False) for o in CLEAN]
    found = summarise(Condition(SHIFTS["noise_injection"]), outcomes, all_wrong, 15)
    assert (found.delta_points, found.delta_relative) == (1, None)


@given(st.integers(1, 300) | st.integers(1, 10**6))
def test_students_t_is_scipys(degrees):
    assert student_t(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=1e-9)


@given(st.integers(0, 3000), st.integers(0, 3000))
def test_the_sign_tests_tail_is_scipys(heads, tails):
    expected = stats.binom.cdf(heads, heads + tails, 0.5)
    assert at_most_heads(heads, heads + tails) == pytest.approx(expected)


@given(st.integers(0, 300), st.integers(0, 300))
def test_a_rate_has_wilsons_interval(hits, misses):
    found = intervals.rate([True] * hits + [False] * misses)
    if hits + misses == 0:
        assert found is None
    else:
        expected = stats.binomtest(hits, hits + misses).proportion_ci(method="wilson")
        assert found[1:] == pytest.approx(tuple(expected))


def test_a_mean_has_students_interval():
    counts = [3, 5, 4, 6, 2]
    assert intervals.mean_count(counts, 15)[1:] == pytest.approx(
        tuple(stats.ttest_1samp(counts, 0).confidence_interval())
    )


def test_calls_that_go_together_count_as_one():
    pooled = intervals.pooled_rate([10] * 5 + [0] * 15, [10] * 20)
    assert pooled == pytest.approx(intervals.rate([1] * 5 + [0] * 15))


def pairs(both, gained, lost, neither):
    cells = {(1, 1): both, (0, 1): gained, (1, 0): lost, (0, 0): neither}
    return [pair for pair, count in cells.items() for _ in range(count)]


def test_a_paired_difference_worked_out_by_hand():
    # Wilson: 48/50 is 0.8654 to 0.9890, and 38/50 is 0.6259 to 0.8570.
    # phi = (36 x 0 - 12 x 2) / sqrt(48 x 2 x 38 x 12) = -0.1147.
    points, _ = intervals.paired(pairs(36, 12, 2, 0))
    low = 0.2 - math.sqrt(0.0946**2 + 2 * 0.1147 * 0.0946 * 0.0970 + 0.0970**2)
    high = 0.2 + math.sqrt(0.0290**2 + 2 * 0.1147 * 0.0290 * 0.1341 + 0.1341**2)
    assert points == pytest.approx((0.2, low, high), abs=2e-4)


@given(*[st.integers(0, 40)] * 4)
def test_paired_intervals_hold_their_estimate_have_width_and_agree_on_the_sign(a, b, c, d):
    points, relative = intervals.paired(pairs(a, b, c, d))
    for found in filter(None, (points, relative)):
        assert -1 - 1e-9 <= found.low <= found.value + 1e-9 <= found.high + 2e-9
        assert found.low < found.high
    if relative:
        assert (points.high < 0, points.low > 0) == (relative.high < 0, relative.low > 0)
