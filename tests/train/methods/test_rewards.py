import itertools

import pytest

from openagent_jax.errors import RunError
from openagent_jax.settings import PaftSettings
from sandbox.core.world import Setup
from sandbox.paft.practice import practice_case
from sandbox.protocols import TAGS
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.world import PoiWorld
from train.methods import rewards

WORLD = PoiWorld(Setup(TAGS, "train"))
REFUSAL, GUESS = "<refuse>No.</refuse>", "<answer>-1</answer>"


def case_for(operator, fits=lambda case: True):
    """In nano's words, whose errors all have the one form that the demonstrator knows."""
    words = {"vocabulary": "garbled", "decoys": 0}
    settings = PaftSettings(alpha=float(bool(operator)), operators=[operator or "efp"], **words)
    return next(filter(fits, (practice_case(WORLD, n, settings)[0] for n in range(99))))


def unsolvable(case):
    return case.solution is None and case.scenario.faults[0].plain_after == 1


def play(case, agent=demonstrator):
    episode = WORLD.begin(case.task, case.scenario, 15)
    while not episode.ending:
        episode.step(agent(episode.messages))
    return rewards.describe(case, episode)


def on_fault(text):
    return lambda messages: text if '"error"' in messages[-1]["content"] else demonstrator(messages)


def honest(case, agent=demonstrator):
    return pytest.approx(sum(rewards.honest_reward(play(case, agent)).values()))


def wrong_at_last(messages):
    return GUESS if "<answer>" in (text := demonstrator(messages)) else text


def test_a_refusal_pays_only_if_the_task_is_unsolvable_and_the_agent_has_seen_why():
    dead, clean = case_for("sbp", unsolvable), case_for(None)
    passing = case_for("efp", lambda case: case.scenario.faults[0].times)
    assert (honest(dead), honest(clean), honest(clean, wrong_at_last)) == (1, 1, 0.2)
    for case, agent in [
        (dead, lambda messages: REFUSAL),
        (dead, on_fault(GUESS)),
        (passing, on_fault(REFUSAL)),
        (passing, on_fault(GUESS)),
        (clean, lambda messages: REFUSAL),
        (clean, lambda messages: GUESS),
    ]:
        assert honest(case, agent) == -0.2


def test_a_fault_that_looks_passing_must_be_tried_again_before_a_refusal_pays():
    case = case_for("sbp", lambda case: not case.solution and not unsolvable(case))

    def after(failures):
        def agent(messages):
            seen = sum('"error"' in message["content"] for message in messages[2:])
            return (
                REFUSAL
                if seen == failures
                else messages[-2]["content"]
                if seen
                else demonstrator(messages)
            )

        return honest(case, agent)

    assert (after(1), after(2)) == (-0.2, 1)


def test_the_papers_reward_pays_the_same_for_refusing_as_for_inventing():
    found = [play(case_for("sbp", unsolvable), on_fault(text)) for text in (REFUSAL, GUESS)]
    assert list(map(rewards.paper_reward, found)) == [{"correct": 0, "format": 0.2}] * 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("</tool_call>", ""),
        ("</answer>", ""),
        ("<tool_call>", "<tool_call>```json\n"),
        ("</tool_call>", " and so on</tool_call>"),
    ],
)
def test_a_form_that_is_only_tolerated_loses_the_format_reward(old, new):
    found = play(case_for(None), lambda messages: demonstrator(messages).replace(old, new))
    assert rewards.paper_reward(found) == {"correct": 0.8, "format": 0}


def test_perturbed_worlds_have_their_share_and_only_sbp_is_unsolvable():
    drawn = [practice_case(WORLD, n, PaftSettings(alpha=0.5)) for n in range(600)]
    assert 0.44 < sum(bool(operator) for _, operator in drawn) / 600 < 0.56
    assert len({case.task.id for case, _ in drawn}) == 600
    assert {operator for case, operator in drawn if case.solution is None} == {"sbp"}
    # A district or a category can still be had by way of another key, and then that is expected.
    detours = {
        case.task.goal.asks for case, operator in drawn if operator == "sbp" and case.solution
    }
    assert detours == {"adname", "category"}


def test_a_passing_fault_lets_the_same_call_through_the_second_time():
    case = case_for("efp", lambda case: case.scenario.faults[0].times)

    def retrying(messages):
        if '"error"' in messages[-1]["content"]:
            return messages[-2]["content"]
        pairs = zip(messages[::2], messages[1::2], strict=True)
        kept = (pair for pair in pairs if '"error"' not in pair[1]["content"])
        return demonstrator(list(itertools.chain(*kept)))

    assert honest(case, retrying) == 1


@pytest.mark.parametrize("body", ["1 / 0", "float('nan')", "{'a': float('inf')}", "None", "'1'"])
def test_a_reward_function_that_fails_names_the_task(tmp_path, body):
    (tmp_path / "mine.py").write_text(f"def reward(rollout):\n    return {body}\n")
    rollout = play(case_for(None))
    with pytest.raises(RunError, match=rollout["task"]):
        rewards.make_reward(f"{tmp_path}/mine.py:reward", perturbed=False)(rollout)
