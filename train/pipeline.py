"""The Grain pipeline. A step's batch is a pure function of the settings and the step's number.

Every host knows which conversations a step has, and tokenizes only those of its own devices.
"""

import functools
import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import grain

from models.chat import Chat, Example
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.seeds import stream
from openagent_jax.settings import TrainSettings
from sandbox import demonstrations
from sandbox.paft import Group
from train.layout import Layout
from train.packing import Batch, Widths, needed_widths, pack


@dataclass(frozen=True)
class Share:
    """One host's part of a step."""

    groups: dict[int, list[Example]]  # by their place in the step
    total: int  # the conversations of the whole step, before any is left out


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
    settings: TrainSettings, chat: Chat, max_length: int, layout: Layout, own: Collection[int]
) -> grain.MapDataset[Share]:
    """One element per step. `own` has the places in a micro-batch that this host fills."""
    groups, per_step = _Groups(settings), settings.batch_size // settings.group_size
    size = layout.group_size

    def choose(step: int) -> list[Group]:
        chosen = [groups[index] for index in range(step * per_step, (step + 1) * per_step)]
        parts = [group[at : at + size] for group in chosen for at in range(0, len(group), size)]
        # A micro-batch is as wide as its widest group, so like goes with like.
        return sorted(parts, key=lambda part: -sum(len(row.turns) for row in part))

    def encode(parts: list[Group]) -> Share:
        kept = {}
        for at, part in enumerate(parts):
            if at % layout.width in own:
                examples = [chat.example(row.messages(not settings.paper)) for row in part]
                kept[at] = [e for e in examples if len(e.prompt) + len(e.ids) <= max_length]
        return Share(kept, sum(map(len, parts)))

    return grain.MapDataset.range(settings.steps).map(choose).map(encode)


def assemble(share: Share, layout: Layout, hosts: Hosts = ALONE) -> StepData:
    """Packs the step into micro-batches, whose shapes all hosts agree on."""
    size, width = layout.group_size, layout.width
    own = [(at, len(g), *needed_widths([g], size)) for at, g in share.groups.items() if g]
    # Hosts that split a group by `tensor` both report it.
    known = sorted({tuple(entry) for host in hosts.gather(own) for entry in host})
    batches = []
    for number, entries in itertools.groupby(known, lambda entry: entry[0] // width):
        _, _, prompts, rows = zip(*entries, strict=True)
        groups = [share.groups.get(number * width + at, []) for at in range(width)]
        batches.append(pack(groups, size, Widths(max(prompts), max(rows))))
    episodes = sum(entry[1] for entry in known)
    return StepData(batches, episodes, share.total - episodes)
