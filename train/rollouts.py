"""A GRPO step's rollouts: played with evaluation's sampler, kept as tokens, and rewarded."""

import collections
import contextlib
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from models.buckets import bucket
from models.chat import Chat
from models.decoder import Decoder
from models.sampler import Luck, Sampler
from openagent_jax.agent import Reply
from openagent_jax.seeds import stream
from openagent_jax.settings import TrainSettings
from sandbox import protocol, rewards
from sandbox.conditions import Case
from sandbox.driver import drive
from sandbox.episode import Episode
from sandbox.practice import practice_case
from sandbox.tasks import make_split
from sandbox.wordings import training
from train.policy import GIVEN, Sampled

Rollout = dict[str, Any]  # what `rewards.describe` gives, with its reward and tokens; plain JSON
_Played = tuple[Episode, list[Reply]]


def as_tokens(prompt: tuple[int, ...], replies: Sequence[Reply], chat: Chat) -> Sampled:
    """The very ids that the sampler read and wrote."""
    ids: list[int] = []
    drawn: set[int] = set()
    replies = [reply for reply in replies if reply.ids]  # the last may have had no room
    for reply in replies:
        ids += reply.read
        drawn.update(range(len(ids), len(ids) + len(reply.ids)))
        ids += reply.ids if reply is replies[-1] else chat.without_end(reply.ids)
    return Sampled(
        prompt,
        tuple(ids),
        tuple(at in drawn for at in range(len(ids))),
        tuple(token for reply in replies for token in reply.ids),
        tuple(value for reply in replies for value in reply.log_probs),
    )


def guided(group: Sequence[_Played], chat: Chat) -> tuple[int, _Played] | None:
    """The last rollout that went on after a fault, with a refusal in place of all that followed."""
    text = protocol.tagged("refuse", training.REFUSAL)
    for at, (episode, replies) in reversed(list(enumerate(group))):
        calls = next((n for n, call in enumerate(episode.calls, 1) if call.fault_count), 0)
        if calls and calls < len(replies) and replies[calls].ids:
            episode, ids = episode.rewound(calls), tuple(chat.turn(text))
            episode.step(text)
            refusal = replace(replies[calls], text=text, ids=ids, log_probs=(GIVEN,) * len(ids))
            return at, (episode, [*replies[:calls], refusal])
    return None


class Player:
    """A group's rollouts depend only on the settings, its number and the weights."""

    def __init__(self, settings: TrainSettings, chat: Chat) -> None:
        self._settings, self._chat = settings, chat
        self._split = make_split("train", settings.seed)
        self._reward = rewards.make_reward(settings.grpo.reward, settings.paft.alpha > 0)

    def play(self, decoder: Decoder, numbers: Sequence[int]) -> list[list[Rollout]]:
        """The groups with these numbers, counted from the run's start."""
        if not numbers:
            return []
        settings, size = self._settings, self._settings.grpo.rollouts
        cases = [practice_case(self._split, n, settings.paft, settings.paper) for n in numbers]
        sampler = self._sampler(decoder, numbers, [case for case, _ in cases])
        episodes = (
            Episode(case.scenario, self._split.atlas, settings.grpo.max_turns)
            for case, _ in cases
            for _ in range(size)
        )
        replies: dict[int, list[Reply]] = collections.defaultdict(list)
        with contextlib.redirect_stdout(sys.stderr):  # what a user's function prints is no result
            ended = dict(drive(episodes, sampler, lambda reply: replies[reply.key].append(reply)))
            played = [(ended[key], replies[key]) for key in range(len(ended))]
            return [
                self._rewarded(case, operator, played[at * size : (at + 1) * size])
                for at, (case, operator) in enumerate(cases)
            ]

    def _sampler(self, decoder: Decoder, numbers: Sequence[int], cases: Sequence[Case]) -> Sampler:
        """A new one each step, since what an old one remembers would round a resumed run apart."""
        seed, grpo = self._settings.seed, self._settings.grpo
        draws = [stream("rollout", seed, n, at) for n in numbers for at in range(grpo.rollouts)]
        luck = Luck(grpo.temperature, [rng.getrandbits(32) for rng in draws])
        sampler = Sampler(decoder, self._chat, protocol.TURN_END, grpo.sampler, luck)
        longest = max(len(self._chat.prompt(case.scenario.system_prompt)) for case in cases)
        sampler.engine.reserve(bucket(longest + 1))
        return sampler

    def _rewarded(self, case: Case, operator: str | None, group: list[_Played]) -> list[Rollout]:
        given = None
        refused = any(rewards.refused_rightly(rewards.describe(case, e)) for e, _ in group)
        if case.solution is None and not refused and (found := guided(group, self._chat)):
            given, group[found[0]] = found
        prompt, rollouts = self._chat.prompt(case.scenario.system_prompt), []
        for at, (episode, replies) in enumerate(group):
            facts = {"perturbation": operator, "guided": at == given}
            facts |= rewards.describe(case, episode)
            parts, tokens = self._reward(facts), vars(as_tokens(prompt, replies, self._chat))
            rollouts.append(
                {"reward": sum(parts.values()), "parts": parts, **facts, "tokens": tokens}
            )
        return rollouts
