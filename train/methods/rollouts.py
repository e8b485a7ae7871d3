"""A GRPO step's rollouts: played with evaluation's sampler, kept as tokens, and rewarded."""

import collections
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from models.buckets import bucket
from models.decoder import Decoder
from models.io.chat import Chat
from models.sampling.sampler import Sampler, SamplingKeys
from models.sampling.serving import groups_for
from openagent_jax.agent import Reply, Tools
from openagent_jax.console import report
from openagent_jax.masking import masked_json
from openagent_jax.messages import Message
from openagent_jax.seeds import stream
from openagent_jax.settings import TrainSettings
from sandbox.core.driver import drive
from sandbox.core.episode import Episode
from sandbox.core.replies import opening
from sandbox.core.world import World
from sandbox.paft.practice import guided_refusal, practice_case
from sandbox.shifts.cases import Case
from train.data.mixing import MixedWorld, draws
from train.methods import rewards
from train.methods.policy import GIVEN, Sampled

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


def guided(group: Sequence[_Played], text: str, chat: Chat) -> tuple[int, _Played] | None:
    """The last rollout that went on after it saw why, with this refusal in place of the rest."""
    for at, (episode, replies) in reversed(list(enumerate(group))):
        scenario = episode.scenario
        turns = episode.turns_to_see_why()
        if turns is not None and turns < len(replies) and replies[turns].ids:
            ids = tuple(chat.turn(text))
            if not scenario.protocol.turn_end.stops:  # so only this token ends the turn
                ids += (chat.end_of_turn,)
            given = replace(replies[turns], text=text, ids=ids, log_probs=(GIVEN,) * len(ids))
            return at, (episode.refused_after(turns, text), [*replies[:turns], given])
    return None


class _MaskingSampler(Sampler):
    """Keeps the secrets that a user's tools quote out of the tokens that are trained on."""

    def submit(self, key: int, messages: Sequence[Message], tools: Tools = None) -> None:
        shown = [each if each["role"] == "assistant" else masked_json(each) for each in messages]
        super().submit(key, shown, masked_json(tools))


class Player:
    """Plays groups of rollouts. Each depends only on the settings, its number and the weights."""

    def __init__(
        self, settings: TrainSettings, world: World, chat: Chat, mixed: Sequence[MixedWorld] = ()
    ) -> None:
        self._settings = settings
        self._worlds = [world, *(each.world for each in mixed)]
        self._draws = draws(mixed, settings.steps * settings.batch_size // settings.grpo.rollouts)
        self._chat = chat
        self._reward = rewards.make_reward(settings.grpo.reward, settings.paft.alpha > 0)

    def play(self, decoder: Decoder, numbers: Sequence[int]) -> list[list[Rollout]]:
        """The groups with these numbers, counted from the run's start, less any lost episodes."""
        played: dict[int, list[Rollout]] = {}
        for source, world in enumerate(self._worlds):
            if own := [number for number in numbers if self._draws[number].source == source]:
                played.update(zip(own, self._play_in(world, decoder, own), strict=True))
        return [played[number] for number in numbers]

    def _play_in(
        self, world: World, decoder: Decoder, numbers: Sequence[int]
    ) -> list[list[Rollout]]:
        """Each world has a sampler to itself, since its protocol says where a turn ends."""
        grpo = self._settings.grpo
        paft = self._settings.paft
        size = self._settings.grpo.rollouts
        cases = [practice_case(world, self._draws[number].number, paft) for number in numbers]
        openings = (masked_json([opening(c.scenario), c.scenario.offered]) for c, _ in cases)
        prompts = [self._chat.history(messages, tools).prompt for messages, tools in openings]
        sampler = self._sampler(world, decoder, numbers, max(map(len, prompts)))
        episodes = (
            world.begin(c.task, c.scenario, grpo.max_turns) for c, _ in cases for _ in range(size)
        )
        replies: dict[int, list[Reply]] = collections.defaultdict(list)
        ended = dict(drive(episodes, sampler, world.serial, lambda r: replies[r.key].append(r)))
        groups: list[list[_Played]] = [[] for _ in cases]
        for key, episode in sorted(ended.items()):
            if episode.ending == "error":
                report(f"warning: a rollout is left out: {episode.error}")
            else:
                groups[key // size].append((episode, replies[key]))
        return [
            self._rewarded(world, *drawn, prompt, group)
            for drawn, prompt, group in zip(cases, prompts, groups, strict=True)
        ]

    def _sampler(
        self, world: World, decoder: Decoder, numbers: Sequence[int], longest_prompt: int
    ) -> Sampler:
        """Makes a sampler for one step. An old one's memory would round a resumed run apart."""
        seed = self._settings.seed
        grpo = self._settings.grpo
        streams = [stream("rollout", seed, n, at) for n in numbers for at in range(grpo.rollouts)]
        keys = SamplingKeys(grpo.temperature, [rng.getrandbits(32) for rng in streams])
        slots = grpo.sampler
        if slots.groups == "auto":
            needed = len(numbers) * -(-grpo.rollouts // slots.group_size)
            slots = slots.model_copy(update={"groups": groups_for(decoder, slots, needed)})
        kind = Sampler if world.generated else _MaskingSampler
        sampler = kind(decoder, self._chat, world.setup.protocol.turn_end, slots, keys)
        sampler.engine.reserve(bucket(longest_prompt + 1, step=256))
        return sampler

    def _rewarded(
        self,
        world: World,
        case: Case,
        operator: str | None,
        prompt: tuple[int, ...],
        group: list[_Played],
    ) -> list[Rollout]:
        given = None
        rollouts = []
        refused = any(rewards.refused_rightly(rewards.describe(case, e)) for e, _ in group)
        if case.solution is None and not refused:
            text = guided_refusal(case, self._settings.paft)
            if found := guided(group, text, self._chat):
                given, group[found[0]] = found
        for at, (episode, replies) in enumerate(group):
            facts = {"world": world.name, "perturbation": operator, "guided": at == given}
            facts |= rewards.describe(case, episode)
            parts = self._reward(facts)
            tokens = vars(as_tokens(prompt, replies, self._chat))
            rollouts.append(
                {"reward": sum(parts.values()), "parts": parts, **facts, "tokens": tokens}
            )
        return rollouts
