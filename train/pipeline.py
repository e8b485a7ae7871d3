"""The Grain pipeline. A step's batch is a pure function of the settings and the step's number."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import grain

from models.chat import Chat
from openagent_jax.seeds import stream
from openagent_jax.settings import TrainSettings
from sandbox import demonstrations
from sandbox.paft import Group
from train.packing import Batch, micro_batches


@dataclass(frozen=True)
class StepData:
    batches: Sequence[Batch]
    episodes: int
    too_long: int  # conversations left out, since cutting one would lose its answer


class _Groups:
    """The endless sequence of groups, epoch after epoch."""

    def __init__(self, settings: TrainSettings) -> None:
        self._settings = settings
        self._epoch = functools.lru_cache(maxsize=2)(self._make_epoch)
        self._length = functools.cache(lambda number: len(self._epoch(number)))

    def _make_epoch(self, number: int) -> list[Group]:
        s = self._settings
        # The paper perturbs its set once, and goes over that set again.
        draw = 0 if s.paper else number
        groups = demonstrations.epoch(
            "train", s.seed, s.paft.alpha, s.paft.operators, s.group_size, draw
        )
        return (
            groups
            if draw == number
            else stream("order", s.seed, number).sample(groups, len(groups))
        )

    def __getitem__(self, index: int) -> Group:
        number = 0
        while index >= self._length(number):
            index, number = index - self._length(number), number + 1
        return self._epoch(number)[index]


def make_dataset(
    settings: TrainSettings, chat: Chat, max_length: int, devices: int
) -> grain.MapDataset[StepData]:
    """One element per step. A micro-batch has one group for each device."""
    groups, per_step = _Groups(settings), settings.batch_size // settings.group_size

    def choose(step: int) -> list[Group]:
        return [groups[index] for index in range(step * per_step, (step + 1) * per_step)]

    def encode(chosen: list[Group]) -> StepData:
        kept = []
        for group in chosen:
            examples = [chat.example(row.messages(not settings.paper)) for row in group]
            kept.append([e for e in examples if len(e.prompt) + len(e.ids) <= max_length])
        episodes = sum(map(len, kept))
        batches = micro_batches([group for group in kept if group], settings.group_size, devices)
        return StepData(batches, episodes, sum(map(len, chosen)) - episodes)

    return grain.MapDataset.range(settings.steps).map(choose).map(encode)
