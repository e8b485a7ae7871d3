"""The Grain pipeline. A step's batch is a pure function of the settings and the step's number.

Every host knows which conversations a step has, and tokenizes only those of its own devices.
"""

import bisect
import functools
import itertools
import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import grain

from models.io.chat import Chat, Emphasis, Example
from openagent_jax.errors import InputError
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.masking import masked_json
from openagent_jax.seeds import stream
from openagent_jax.settings import TrainSettings, WorldSettings
from sandbox.core.conversation import Conversation, Turn
from sandbox.core.world import Setup, World
from sandbox.paft.drills import Drills, drill_steps
from sandbox.paft.epochs import Epochs
from sandbox.paft.groups import Group
from sandbox.protocols import NATIVE, protocol_for, tags
from sandbox.worlds.registry import open_world
from train.data.mixing import MixedWorld, draws
from train.data.packing import Batch, Row, length, pack, padded, split
from train.planning.layout import Layout


@dataclass(frozen=True)
class Share:
    """One host's part of a step."""

    rows: dict[int, list[Example]]  # each device's episodes, by its row in a batch
    total: int  # the conversations of the whole step, before any is left out


class _PartSize(NamedTuple):
    """Of one row of one micro-batch."""

    micro_batch: int
    row: int
    episodes: int
    tokens: int
    trained: int


@dataclass(frozen=True)
class StepData:
    batches: Sequence[Batch]
    episodes: int
    too_long: int  # conversations left out, since cutting one would lose its answer
    tokens: int  # that are trained on, whatever their weights
    computed_tokens: int  # each shared one once, and without padding


@dataclass(frozen=True)
class Encoder:
    """Turns conversations into tokens, in their world's protocol."""

    settings: TrainSettings
    setup: Setup
    chat: Chat
    max_length: int

    def share(
        self, conversations: Sequence[Conversation], layout: Layout, own: Collection[int]
    ) -> Share:
        return _share([(self, conversation) for conversation in conversations], layout, own)

    def _example(self, conversation: Conversation) -> Example:
        paft = self.settings.paft
        is_written_out = tags.INTRODUCTION in (conversation.system or "")
        is_plain_chat = not conversation.tools and not self.setup.protocol.plain_speech
        # A model would learn a secret by heart, so none is tokenized.
        if is_written_out or is_plain_chat:  # the native protocol adds nothing to these
            slips = _emphasis(NATIVE.assistants_turns(conversation), 1)
            return self.chat.example(masked_json(NATIVE.messages(conversation)), None, slips)
        protocol = protocol_for(conversation, self.setup.protocol)
        emphasis = _emphasis(protocol.assistants_turns(conversation), paft.deciding_weight)
        messages = protocol.messages(conversation)
        tools = protocol.offered(conversation.tools)
        return self.chat.example(masked_json(messages), masked_json(tools), emphasis)


def _share(
    conversations: Sequence[tuple[Encoder, Conversation]], layout: Layout, own: Collection[int]
) -> Share:
    """Deals the conversations out to the rows of a batch, and encodes those of `own` rows."""
    size = -(-len(conversations) // layout.rows)
    kept: dict[int, list[Example]] = {row: [] for row in own}
    for row in own:
        for encoder, conversation in conversations[row * size : (row + 1) * size]:
            example = encoder._example(conversation)
            if len(example.prompt) + len(example.ids) <= encoder.max_length:
                kept[row].append(example)
    return Share(kept, len(conversations))


def _emphasis(messages: Sequence[Sequence[Turn]], weight: float) -> Emphasis:
    """What PAFT has marked in each of the assistant's messages."""
    parts: list[list[str] | None] = []
    for turns in messages:
        marked = [turn.deciding for turn in turns if turn.deciding is not None]
        parts.append([*itertools.chain(*marked)] if marked and weight != 1 else None)
    return Emphasis(weight, parts, [turns[0].unlearned for turns in messages])


def _filled(groups: Sequence[Group], size: int) -> list[Group]:
    """Joins the groups that are not full. Those that are stay whole, and so share their prompt."""
    filled = []
    waiting: Group = []
    for group in groups:
        if len(group) == size:
            filled.append(group)
            continue
        waiting += group
        if len(waiting) >= size:
            filled.append(waiting[:size])
            del waiting[:size]
    return [*filled, waiting] if waiting else filled


class _Groups:
    """The endless sequence of groups, epoch after epoch."""

    def __init__(self, settings: TrainSettings, world: World) -> None:
        self._settings = settings
        self._epochs = Epochs(world, settings.paft, settings.group_size)
        self._regroups = not world.generated  # where tool lists differ, few groups are full
        if not self._epochs.conversations:
            raise InputError(f"the assistant never speaks in the train split of {world.name}")
        self._lock = threading.Lock()  # or each of Grain's threads would make the same epoch
        self._epoch = functools.lru_cache(maxsize=2)(self._make_epoch)
        self._starts = [0]  # the index of each epoch's first group, as far as that is known

    def _make_epoch(self, number: int) -> list[Group]:
        settings = self._settings
        # The paper perturbs its set once, and goes over that set again.
        draw = 0 if settings.paper else number
        groups = self._epochs.make(draw)
        if self._regroups:
            groups = _filled(groups, settings.group_size)
        if draw != number:
            groups = stream("order", settings.seed, number).sample(groups, len(groups))
        return groups

    def __getitem__(self, index: int) -> Group:
        with self._lock:
            return self._group(index)

    def _group(self, index: int) -> Group:
        starts = self._starts
        while index >= starts[-1]:
            starts.append(starts[-1] + len(self._epoch(len(starts) - 1)))
        number = bisect.bisect_right(starts, index) - 1
        return self._epoch(number)[index - starts[number]]


@functools.cache
def _drills() -> Drills:
    """Whatever the run's world, since only the domains' tools come with twins and lookalikes."""
    with open_world(WorldSettings(world="domains"), "train", 0) as world:
        return Drills(tool for each in world.knowledge() for tool in each.tools)


def drilled_steps(settings: TrainSettings) -> list[int]:
    return drill_steps(settings.paft.drills if settings.paft.thinks else 0, settings.steps)


def make_dataset(
    settings: TrainSettings,
    world: World,
    chat: Chat,
    max_length: int,
    layout: Layout,
    own: Collection[int],
    mixed: Sequence[MixedWorld] = (),
) -> grain.MapDataset[Share]:
    """One element per step. `own` has the rows of a batch that this host fills."""
    per_step = settings.batch_size // settings.group_size
    worlds = [world, *(each.world for each in mixed)]
    encoders = [Encoder(settings, each.setup, chat, max_length) for each in worlds]
    groups = [_Groups(settings, each) for each in worlds]
    drawn = draws(mixed, settings.steps * per_step)
    drilled = drilled_steps(settings)

    def choose(step: int) -> list[tuple[Encoder, Conversation]]:
        if step not in drilled:
            return demonstrations(step - bisect.bisect(drilled, step))
        rng = stream("drills", settings.seed, step)
        return [(encoders[0], _drills().draw(rng)) for _ in range(settings.batch_size)]

    def demonstrations(step: int) -> list[tuple[Encoder, Conversation]]:
        own_draws = (drawn[index] for index in range(step * per_step, (step + 1) * per_step))
        chosen = [(encoders[source], groups[source][number]) for source, number in own_draws]
        tools = [group[0].tools for _, group in chosen]
        # Groups with the same tools go side by side, where a device can share their prompt.
        chosen.sort(key=lambda each: tools.index(each[1][0].tools))
        return [(encoder, conversation) for encoder, group in chosen for conversation in group]

    def encode(conversations: list[tuple[Encoder, Conversation]]) -> Share:
        return _share(conversations, layout, own)

    return grain.MapDataset.range(settings.steps).map(choose).map(encode)


def assemble(share: Share, layout: Layout, hosts: Hosts = ALONE) -> StepData:
    """Packs the step into micro-batches, whose shapes all hosts agree on."""
    parts: dict[tuple[int, int], Row] = {
        (number, row): part
        for row, examples in share.rows.items()
        for number, part in enumerate(split(examples, layout.episodes, layout.tokens))
    }
    own = [_PartSize(*at, len(part), length(part), _trained(part)) for at, part in parts.items()]
    # Hosts that split a row by `tensor` both report it.
    sizes = sorted({_PartSize(*size) for host in hosts.gather(own) for size in host})
    batches = []
    for number, same in itertools.groupby(sizes, lambda size: size.micro_batch):
        rows = [parts.get((number, row), ()) for row in range(layout.rows)]
        batches.append(pack(rows, padded(max(size.tokens for size in same), layout.row_step)))
    episodes = sum(size.episodes for size in sizes)
    trained = sum(size.trained for size in sizes)
    computed = sum(size.tokens for size in sizes)
    return StepData(batches, episodes, share.total - episodes, trained, computed)


def _trained(row: Row) -> int:
    return sum(weight != 0 for example in row for weight in example.trained)
