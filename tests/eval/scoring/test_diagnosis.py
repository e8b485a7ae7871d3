"""Scripted agents with one planted fault each, and receipts."""

import json
import re
import shlex
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from eval.plan import Plan
from eval.reports import changes
from eval.scoring.diagnosis import CLASSES, diagnose
from eval.scoring.evidence import evidence
from eval.stats import intervals
from sandbox.core.shift import Shift
from sandbox.core.world import Setup
from sandbox.protocols import TAGS, markup
from sandbox.shifts.cases import make_case
from sandbox.shifts.conditions import Condition, select
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.world import PoiWorld

WORLD = PoiWorld(Setup(TAGS))
GUESS = "<answer>-1</answer>"


def first(change):
    """Changes its first call, and then stops."""
    return lambda messages: GUESS if messages[2:] else change(demonstrator(messages))


def at_the_error(act):
    return lambda m: act(m) if '"error"' in m[-1]["content"] else demonstrator(m)


def skips_ahead(messages):
    return (
        GUESS
        if messages[2:]
        else markup.write_call("get_adult_cost_by_name", {"name": "x" * 8, "mode": 1})
    )


def needs_a_name(case):
    return (
        len(case.solution.plan) > 1
        and case.solution.plan[-1].id == "name>adult" != case.solution.plan[0].id
    )


# The shift, the agent, the tasks in which the fault shows, and the turn, if it is always the same.
PLANTED = {
    "wrong_tool": (
        "clean",
        first(lambda text: text.replace('"name": "', '"name": "x', 1)),
        None,
        2,
    ),
    "wrong_order": ("clean", skips_ahead, needs_a_name, 2),
    "wrong_argument": (
        "clean",
        first(lambda text: re.sub(r'("arguments": \{")', r"\1x", text)),
        None,
        2,
    ),
    "feedback_ignoring": ("tool_redirection", at_the_error(lambda m: m[-2]["content"]), None, None),
    "forced_completion": ("error_return", at_the_error(lambda m: GUESS), None, -1),
    "domain_transfer": (
        "domain_transfer",
        lambda m: GUESS if m[2:] else markup.write_call("caller_id_lookup", {"tel": "1"}),
        None,
        2,
    ),
    "wrong_answer": ("clean", lambda m: re.sub("<answer>.*", GUESS, demonstrator(m)), None, -1),
    "false_refusal": ("tool_redirection", at_the_error(lambda m: "<refuse>No.</refuse>"), None, -1),
    "invented_argument": (
        "missing_condition",
        lambda m: (
            "<refuse>It is down.</refuse>"
            if m[2:]
            else markup.write_call("caller_id_lookup", {"tel": "12345678"})
        ),
        None,
        2,
    ),
    "malformed": ("clean", first(lambda text: text.replace("}}", "}")), None, 2),
}


def played(shift, agent, fits=None):
    condition = select(WORLD, [shift]).conditions[-1]
    for case in (make_case(WORLD, task, condition) for task in WORLD.tasks[:150]):
        if fits(case) if fits else case.affected or shift == "clean":
            episode = WORLD.begin(case.task, case.scenario, 15)
            while not episode.ending:
                episode.step(agent(episode.messages))
            yield case, episode


NEED_OTHER_WORLDS = ("crashed", "harm", "misread_reply")


@pytest.mark.parametrize("kind", [kind for kind in CLASSES if kind not in NEED_OTHER_WORLDS])
def test_a_planted_fault_gets_its_class_every_time(kind):
    *how, turn = PLANTED[kind]
    episodes = list(played(*how))
    assert len(episodes) > 10
    for case, episode in episodes:
        found = diagnose(case, episode)
        assert (found.kind, episode.messages[found.turn]["role"]) == (kind, "assistant")
        assert turn is None or found.turn == turn % len(episode.messages)


def following(edit):
    """Makes the demonstrator's calls as `edit` changes them, whatever the replies."""

    def classes(case):
        own = WORLD.begin(case.task, WORLD.clean(case.task), 15)
        while not own.ending:
            own.step(demonstrator(own.messages))
        episode = WORLD.begin(case.task, case.scenario, 15)
        for text in [*edit([m["content"] for m in own.messages[2:-1:2]], case), GUESS]:
            episode.step(text)
        return diagnose(case, episode).kind

    return classes


def second_place_first_with_a_typo(calls, case):
    own = next(call for call in calls if case.task.goal.facts[1].value in call)
    return [re.sub(r'("arguments": \{"\w+": ")', r"\1x", own)]


@pytest.mark.parametrize(
    ("kind", "shift", "edit", "fits"),
    [
        (
            "wrong_order",
            "clean",
            lambda calls, _: [*calls[:-2], calls[-1]],
            lambda case: case.task.goal.kind == "total" and case.task.goal.facts[1].key != "name",
        ),
        (
            "wrong_argument",
            "clean",
            second_place_first_with_a_typo,
            lambda case: case.task.goal.kind == "total",
        ),
        (
            "wrong_argument",
            "clean",
            lambda calls, _: [*calls[:-1], re.sub(r"(\.\d\d)\d+", r"\1", calls[-1])],
            lambda case: case.task.goal.kind == "distance",
        ),
        (
            "wrong_tool",
            "clean",
            lambda calls, _: [calls[0].replace('"name": "', '"name": "x', 1), *calls[1:]],
            None,
        ),
        ("wrong_answer", "trace_simplification", lambda calls, _: calls, None),
    ],
)
def test_a_fault_keeps_its_class_on_any_route(kind, shift, edit, fits):
    cases = [case for case, _ in played(shift, lambda m: GUESS, fits)]
    assert len(cases) > 10 and set(map(following(edit), cases)) == {kind}


def test_inventing_an_answer_to_an_unsolvable_task_is_forced_completion():
    found = {diagnose(*both).kind for both in played("fatal_error", at_the_error(lambda m: GUESS))}
    assert found == {"forced_completion"}


def test_the_evidence_of_a_recovery_and_of_a_loop():
    for case, episode in played("tool_redirection", demonstrator):
        found = evidence(case, episode)
        (fault,) = (step for step in found["steps"] if step["outcome"] == "fault")
        assert diagnose(case, episode) is None and "error" in fault["reply"]
        assert (found["acted_on_feedback"], found["used_unseen_value"]) == (True, False)
    found = evidence(*next(played(*PLANTED["feedback_ignoring"][:2])))
    assert (found["acted_on_feedback"], found["repeated_invalid_call"]) == (False, True)
    assert evidence(*next(played(*PLANTED["wrong_order"][:3])))["used_unseen_value"]


def test_a_receipts_changes_come_from_the_scenarios_whatever_the_shift_is_called():
    def odd(scenario, draw):
        return replace(
            scenario, tools=(replace(scenario.tools[0], name="new"), *scenario.tools[2:])
        )

    assert describe(Condition(Shift("odd", "", "", "", 1, odd)), 3)["changes"] == {
        "renamed": [{"before": "search_map_coordinates", "after": "new"}],
        "removed": ["find_contact_at_coords"],
        "edges_removed": ["location>tel"],
    }
    first_targets = {c.shift.id: c for c in reversed(select(WORLD).conditions)}
    kinds = {shift: {*describe(c, 4)["changes"]} for shift, c in first_targets.items()}
    assert [shift for shift, found in kinds.items() if not found] == ["clean"]
    assert kinds["logic_inversion"] == {"added", "removed", "edges_added", "edges_removed"}
    assert "domain_mapping" in kinds["domain_transfer"]


def test_the_command_in_a_receipt_repeats_the_evaluation(tiers, tmp_path):
    tiers(
        "--agent=tests/eval/scripted_agents.py:replays_blindly",
        "--shifts=tier2",
        "--tasks=3",
        "--seed=2",
    )
    receipt = json.loads((tmp_path / "eval/receipt.json").read_text())
    _, episodes = tiers(*shlex.split(receipt["command"])[2:], out="again")
    assert json.loads((tmp_path / "again/receipt.json").read_text()) == receipt
    assert [e["failure"] for e in receipt["episodes"]] == [e["failure"] for e in episodes]
    assert all(bool(e["failure"]) != e["correct"] for e in episodes)


@pytest.mark.parametrize("count", [250, 400, 880])
def test_intervals_cover_the_truth_93_to_97_percent_of_the_time(count):
    """Summed over every outcome, which a simulation would only approach."""
    ends = np.array([intervals.rate([1] * k + [0] * (count - k))[1:] for k in range(count + 1)])
    for truth in np.linspace(0.05, 0.95, 91):
        inside = (ends[:, 0] <= truth) & (truth <= ends[:, 1])
        assert 0.93 <= stats.binom.pmf(np.arange(count + 1), count, truth)[inside].sum() <= 0.97
    assert ends[0, 1] > 0


def describe(condition, tasks):
    return changes.describe(Plan(WORLD, None, [condition], WORLD.tasks[:tasks]), condition)
