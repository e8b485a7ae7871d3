import json
from pathlib import Path

import pytest

import openagent_jax as oa
from sandbox.core.lexicon import Lexicon
from sandbox.worlds.poi.demonstrator import demonstrator

HELPDESK = Path(__file__).parents[2] / "examples/helpdesk/world.yaml"
CALL = {"name": "get_order", "arguments": {"order_id": "A1"}}
CALLING = {"role": "assistant", "content": None, "tool_calls": [{"function": CALL}]}
REFUSAL = "<refuse>The tool is down, so I cannot find that out.</refuse>"


def orders(tool=lambda: "shipped", **keys):
    async def get_order(order_id: str) -> str:
        """Get an order's status."""
        return tool()

    task = {"question": "Where is A1?", "calls": [CALL], "expected": "shipped", "split": "train"}
    return oa.World(reads=[get_order], tasks=[task], **keys)


def play(env, seed, *turns):
    env.reset(seed=seed)
    return [env.step(turn) for turn in turns][-1]


@pytest.mark.parametrize("turn", [CALLING, f"<tool_call>{json.dumps(CALL)}</tool_call>"])
def test_an_episode_has_gymnasiums_shape(turn):
    with oa.Env(world=orders(), shifts="clean") as env:
        observation, info = env.reset(seed=0)
        assert observation["messages"][-1] == {"role": "user", "content": "Where is A1?"}
        assert observation["tools"][0]["function"]["name"] == "get_order"
        assert (info["shift"], info["solvable"]) == ("clean", True)
        observation["messages"].clear()  # which is only a copy
        observation, *rest, _ = env.step(turn)
        assert [m["role"] for m in observation["messages"]] == ["user", "assistant", "tool"]
        assert rest == [0.0, False, False]
        _, *rest, info = env.step("It has shipped.")
        assert rest == [1.0, True, False] and info["correct"]
        with pytest.raises(oa.RunError, match="call reset"):
            env.step("More.")


def test_a_refusal_pays_only_after_the_fault():
    env = oa.Env(world=orders(), shifts=["fatal_error"])
    seeds = (s for s in range(20) if '"order_id"' in json.dumps(env.reset(seed=s)[0]["tools"]))
    seed = next(seeds)
    assert play(env, seed, CALLING, CALLING, REFUSAL)[1] == 1.0
    assert play(env, seed, REFUSAL)[1] < 0
    assert play(env, seed, CALLING, "It has shipped.")[1] < 0


def test_limits_and_lost_episodes_truncate():
    replies = iter(["shipped"] * 3)

    def fails_later():
        if (reply := next(replies, None)) is None:
            raise oa.LostError("no network")
        return reply

    env = oa.Env(world=orders(fails_later), shifts="clean", set={"max_turns": 2})
    _, *rest, info = play(env, 0, CALLING, CALLING)
    assert rest == [0.0, False, True] and info["ending"] == "turn_limit"
    _, *rest, info = play(env, 0, CALLING)
    assert rest == [0.0, False, True] and "no network" in info["error"]
    env.reset()
    assert env.step("It has shipped", cut_off=True)[1:4] == (0.0, False, True)


def test_a_seed_gives_one_episode_and_those_after_it():
    first, second = oa.Env(), oa.Env()
    second.reset(seed=9)
    episodes = [[env.reset(seed=1), env.reset(), env.reset()] for env in (first, second)]
    assert episodes[0] == episodes[1]
    assert len({info["task"] for _, info in episodes[0]}) == 3


def test_the_test_split_has_the_evaluations_episodes_and_grades():
    given = {"shifts": ["error_return", "fatal_error"], "split": "test"}
    results = oa.evaluate(agent=demonstrator, tasks=4, **given)
    stored = {(each.task, each.shift, each.target): each for each in results.episodes}
    env = oa.Env(**given, set={"tasks": 4})
    for seed in range(12):
        observation, info = env.reset(seed=seed)
        while "ending" not in info:
            observation, *_, info = env.step(demonstrator(observation["messages"]))
        episode = stored[info["task"], info["shift"], info["target"]]
        assert episode.affected and episode.correct == info["correct"]
        assert episode.messages == observation["messages"]


@pytest.mark.parametrize("world", ["poi", "domains", HELPDESK])
def test_training_draws_only_trainings_words(world, monkeypatch):
    """The words of a held-out lexicon are drawn to see if a task is affected, and then dropped."""
    from eval import drawing

    splits = []
    options, make = Lexicon.options, drawing._case

    def watched(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(Lexicon, "options", lambda s, w: splits.append(s.split) or options(s, w))
            case = make(*arguments)
        assert (case.wording or "train/").startswith("train/")
        assert case.affected or case.condition.shift.id == "clean"
        return case

    monkeypatch.setattr(drawing, "_case", watched)
    env = oa.Env(world=world, shifts=["all", "format_shift+error_return"])
    infos = [env.reset(seed=seed)[1] for seed in range(100)]
    shifts = {info["shift"] for info in infos}
    assert set(splits) == {"train"}
    assert shifts >= {"clean", "fatal_error", "tool_split", "error_return+format_shift"}
    assert not shifts & {"tool_removed", "logic_inversion", "decoy_error", "compound"}
    assert all(info["solvable"] for info in infos if info["shift"] == "error_return")


def test_ones_own_shift():
    def shouted(scenario, rng):
        return scenario | {"question": scenario["question"].upper()}

    observation, info = oa.Env(world=orders(), shifts=shouted).reset()
    assert (observation["messages"][-1]["content"], info["shift"]) == ("WHERE IS A1?", "shouted")


def test_episodes_that_share_a_state_cannot_overlap():
    world = orders(reset=lambda: None)
    first, second = (oa.Env(world=world, shifts="clean") for _ in range(2))
    first.reset()
    assert play(second, 0, CALLING, "shipped")[1] == 1.0
    with pytest.raises(oa.RunError, match="share one state"):
        first.step(CALLING)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"shifts": "tool_removed"}, "held out of training"),
        ({"shifts": "schema_change", "protocol": "native"}, "fixed form of call"),
        ({"shifts": "fatal_eror"}, "did you mean 'fatal_error'"),
        ({"split": "training"}, "did you mean 'train'"),
        ({"set": {"judge.model": "x"}}, "would be ignored"),
    ],
)
def test_bad_settings(keywords, message):
    with pytest.raises(oa.InputError, match=message):
        oa.Env(**keywords)


@pytest.mark.parametrize("turn", [None, [CALLING], {"role": "user"}, {"content": 3}, CALLING])
def test_a_bad_turn_leaves_the_episode_as_it_was(turn):
    env = oa.Env(shifts="clean")
    observation, _ = env.reset(seed=0)
    with pytest.raises(oa.InputError):
        env.step(turn)
    after, *_ = env.step(demonstrator(observation["messages"]))
    assert len(after["messages"]) == len(observation["messages"]) + 2


def test_it_needs_no_jax(python):
    program = (
        "import sys, openagent_jax as oa; env = oa.Env(split='dev'); env.reset(); env.step('No.');"
        "print({'jax', 'numpy', 'transformers'} & set(sys.modules))"
    )
    assert python("-c", program).stdout == "set()\n"
