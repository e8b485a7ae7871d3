from dataclasses import replace

import pytest

from openagent_jax.agent import Reply
from openagent_jax.settings import TrainSettings
from sandbox.core.world import Setup
from sandbox.protocols import TAGS
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.world import PoiWorld
from train.methods import policy, rollouts


@pytest.fixture
def play(nano_chat, monkeypatch):
    """A group in an unsolvable world, played by a script in the sampler's place."""

    def run(last_words):
        def drive(episodes, sampler, serial, hear):
            for key, episode in enumerate(episodes):
                while not episode.ending:
                    text = demonstrator(episode.messages)
                    text = last_words[key] if "<refuse>" in text else text
                    ids = tuple(nano_chat.turn(text))
                    hear(replace(Reply(key, text, ids=ids, read=(9,)), log_probs=(-1,) * len(ids)))
                    episode.step(text)
                yield key, episode

        monkeypatch.setattr(rollouts, "drive", drive)
        monkeypatch.setattr(rollouts.Player, "_sampler", lambda *_: None)
        paft = {"alpha": 1, "operators": "sbp", "vocabulary": "garbled", "decoys": 0}
        settings = TrainSettings(paft=paft, grpo={"rollouts": 2})
        return rollouts.Player(settings, PoiWorld(Setup(TAGS, "train")), nano_chat).play(None, [0])[
            0
        ]

    return run


def test_a_group_that_never_refuses_is_shown_one_refusal(play, nano_chat):
    own, shown = play(["<answer>1</answer>"] * 2)
    assert [(r["guided"], r["ending"]) for r in (own, shown)] == [
        (False, "answered"),
        (True, "refused"),
    ]
    assert (own["reward"], shown["reward"]) == pytest.approx((-0.2, 1))
    assert shown["messages"][:-1] == own["messages"][:-1]
    tokens = zip(shown["tokens"]["written"], shown["tokens"]["log_probs"], strict=True)
    given = [token for token, log_prob in tokens if log_prob == policy.GIVEN]
    assert nano_chat.text(given) == shown["messages"][-1]["content"]


def test_a_group_that_refuses_by_itself_is_left_alone(play):
    assert not any(r["guided"] for r in play(["<refuse>Dead.</refuse>", "<answer>1</answer>"]))
