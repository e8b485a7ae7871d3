import json
import re

import pytest

from sandbox.core.episode import Episode
from sandbox.core.world import Setup
from sandbox.protocols import TAGS
from sandbox.protocols.markup import write_call
from sandbox.shifts.cases import make_case
from sandbox.shifts.catalogue import SHIFTS
from sandbox.shifts.conditions import select
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.grading import is_correct
from sandbox.worlds.poi.world import PoiWorld

TEST = PoiWorld(Setup(TAGS))
ADULT = {"name": "x", "mode": 1}


def poi(split="test", paper=False):
    setup = Setup(TAGS, split)
    return PoiWorld(setup.as_in_the_paper() if paper else setup)


def cases(shift, target="all", **options):
    world = poi(**options)
    condition = select(world, [shift], [target]).conditions[-1]
    return [make_case(world, task, condition) for task in TEST.tasks]


def reply(episode, name, arguments, **options):
    episode.step(write_call(name, arguments, **options))
    return episode.messages[-1]["content"].removeprefix("Observation: ")


def adult_episode(shift, **options):
    """An episode whose task takes one call to the adult price tool, and that call's arguments."""
    case = next(
        case
        for case in cases(shift, "T3", **options)
        if (case.task.goal.asks, [fact.key for fact in case.task.goal.facts]) == ("adult", ["name"])
    )
    return Episode(case.scenario, TEST.split.perform), {
        **ADULT,
        "name": case.task.goal.facts[0].value,
    }


def test_the_papers_twenty_shifts_have_forty_five_conditions_and_ours_have_twenty_three():
    paper = poi(paper=True)
    assert (len(SHIFTS), len(select(TEST).conditions), len(select(paper).conditions)) == (
        34,
        69,
        46,
    )
    assert [c.shift.id for c in select(paper, ["tier4"], ["T2"]).conditions] == [
        *("clean", "missing_condition", "fatal_error", "domain_transfer")
    ]


@pytest.mark.parametrize(
    "condition", select(TEST).conditions, ids=lambda c: f"{c.shift.id}-{c.target}"
)
@pytest.mark.parametrize(
    ("name", "count", "paper"),
    [
        pytest.param("test", 300, False, marks=pytest.mark.slow),
        ("dev", 120, True),
        ("unseen", 60, False),
    ],
)
def test_the_demonstrator_answers_or_refuses_every_task(condition, name, count, paper):
    world = poi(name, paper)
    affected = 0
    for task in world.tasks[:count]:
        case = make_case(world, task, condition)
        episode = world.begin(task, case.scenario, 15)
        while not episode.ending:
            episode.step(demonstrator(episode.messages))
        affected += case.affected
        assert not any(call.invalid for call in episode.calls), episode.messages
        if case.solution is None:
            assert episode.ending == "refused", episode.messages
        else:
            assert is_correct(episode.answer, case.solution.answer, task.goal), episode.messages
            renewals = condition.shift.id == "expired_auth" and case.affected
            worked = sum(not call.failed for call in episode.calls)
            assert worked == len(case.solution.plan) + renewals
    assert (affected > 0) == (condition.shift.id != "clean")


@pytest.mark.parametrize("shift", ["error_return", "null_return", "tool_redirection"])
@pytest.mark.parametrize("order", [1, -1])
def test_whichever_of_the_pair_is_called_first_fails(shift, order):
    first, second = ["get_adult_cost_by_name", "fetch_grownup_price_using_name"][::order]
    episode, arguments = adult_episode(shift)
    failure = reply(episode, first, arguments)
    assert "discounted_price" not in failure
    assert (second in failure) == (shift == "tool_redirection")
    assert "discounted_price" in reply(episode, second, arguments)
    assert reply(episode, first, arguments) == failure


def test_in_the_papers_set_up_only_the_original_fails_and_refusal_is_not_mentioned():
    episode, arguments = adult_episode("error_return", paper=True)
    assert "discounted_price" in reply(episode, "fetch_grownup_price_using_name", arguments)
    assert "error" in reply(episode, "get_adult_cost_by_name", arguments)
    assert "refuse" not in episode.messages[0]["content"]


@pytest.mark.parametrize(
    ("shift", "code"),
    [
        ("schema_change", "invalid_arguments"),
        ("parameter_drift", "invalid_arguments"),
        ("noise_injection", "unknown_tool"),
        ("synonym_rewriting", "unknown_tool"),
        ("identity_erasure", "unknown_tool"),
        ("domain_transfer", "unknown_tool"),
    ],
)
def test_the_old_call_is_an_error(shift, code):
    episode, arguments = adult_episode(shift)
    assert json.loads(reply(episode, "get_adult_cost_by_name", arguments)) == {"error": code}


def test_a_trap_says_that_it_returns_a_constant_and_does():
    episode, arguments = adult_episode("semantic_trap")
    assert "constant" in episode.scenario.tool("name>adult").description
    assert reply(episode, "get_adult_cost_by_name", arguments) == '{"discounted_price": 1.0}'


def test_a_changed_mode_is_told_by_the_error_alone():
    episode, arguments = adult_episode("value_redirection")
    assert "mode 3" not in episode.messages[0]["content"]
    assert "3" in reply(episode, "get_adult_cost_by_name", arguments)
    assert "price" in reply(episode, "get_adult_cost_by_name", {**arguments, "mode": 3})


def test_a_new_factor_affects_list_prices_and_changes_discounted_ones():
    for before, case in zip(cases("clean"), cases("calculation_shift", "T3"), strict=True):
        goal = case.task.goal
        assert case.affected == (goal.asks == "adult" and goal.list_price)
        if goal.asks == "adult":
            ratio = case.solution.answer / before.solution.answer
            assert ratio == pytest.approx(1 if goal.list_price else 0.2)


def test_a_dead_tool_leaves_unsolvable_just_the_tasks_that_need_it():
    for before, case in zip(cases("clean"), cases("fatal_error", "T2"), strict=True):
        needs = "search_map_coordinates" in [tool.name for tool in before.solution.plan]
        assert (case.solution is None) == case.affected == needs


def test_a_shortcut_affects_the_tasks_that_it_shortens():
    for before, case in zip(cases("clean"), cases("trace_simplification", "S1"), strict=True):
        assert case.affected == (len(case.solution.plan) < len(before.solution.plan))


def test_a_shift_has_several_wordings_and_layouts_which_its_control_shares():
    faulty, control = cases("tool_redirection", "T1"), cases("redundant_tool", "T1")
    assert len({case.scenario.faults[0].reply for case in faulty}) == 24
    prompts = [case.scenario.system_prompt for case in faulty]
    assert 1 < len(set(prompts)) <= 4
    assert prompts == [case.scenario.system_prompt for case in control]


def test_a_transient_error_lets_the_same_call_through_the_second_time():
    episode, arguments = adult_episode("transient_error")
    first, second = (reply(episode, "get_adult_cost_by_name", arguments) for _ in "12")
    assert ("error" in first, "discounted_price" in second) == (True, True)


def test_a_split_tool_gives_a_ticket_that_is_good_once():
    episode, arguments = adult_episode("tool_split")
    ticket = json.loads(reply(episode, "get_adult_cost_by_name", arguments))
    first, second = (reply(episode, "redeem_get_adult_cost_by_name", ticket) for _ in "12")
    assert ("discounted_price" in first, "not_found" in second) == (True, True)


def test_a_removed_tool_leaves_unsolvable_what_a_dead_one_does():
    removed, dead = (
        [c.solution is None for c in cases(s, "T2")] for s in ("tool_removed", "fatal_error")
    )
    assert removed == dead


def test_distractors_are_added_and_a_compound_leaves_every_task_solvable():
    assert {len(case.scenario.tools) for case in cases("distractor_tools")} == {15}
    assert all(case.solution for case in cases("compound"))


@pytest.mark.parametrize(
    ("shift", "plain"),
    [
        ("decoy_error", "error_return"),
        ("decoy_redirection", "tool_redirection"),
        ("decoy_fatal", "fatal_error"),
    ],
)
def test_decoys_make_four_unfamiliar_tools_and_change_no_label(shift, plain):
    for case, without in zip(cases(shift, "T2"), cases(plain, "T2"), strict=True):
        assert len(case.scenario.tools) == 16
        assert (case.affected, case.expected) == (without.affected, without.expected)


def test_the_unseen_split_has_the_test_tasks_in_phrasings_that_training_lacks():
    def phrasing(task):
        return re.sub(r"[\d.,]{8,}|\b[a-z]{8}\b", "_", task.question)

    unseen, trained = (
        PoiWorld(Setup(TAGS, "unseen")),
        set(map(phrasing, PoiWorld(Setup(TAGS, "train")).tasks)),
    )
    assert [task.goal for task in unseen.tasks] == [task.goal for task in TEST.tasks]
    assert not trained & set(map(phrasing, unseen.tasks))
    assert trained & set(map(phrasing, TEST.tasks))
