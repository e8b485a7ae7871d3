"""A model as an agent: many conversations in a fixed number of slots, refilled as they end.

Slots come in groups, and a group's slots attend to one copy of their system prompt. A conversation
keeps its slot and its cache until it is released; only each new observation is read in.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx

from models import decoding
from models.attention import KeyValues
from models.buckets import bucket
from models.chat import Chat
from models.decoder import Decoder
from models.mesh import sharding, shards
from models.stopping import DONE, START, stop_table
from openagent_jax.agent import Message, Reply, Stop, TurnEnd
from openagent_jax.settings import SamplerSettings

_READ_WIDTH = 32
_SMALLEST_CACHE = 1024


@dataclass
class _Conversation:
    key: int
    prompt: tuple[int, ...]
    unread: list[int]  # tokens that are not in the cache yet
    slot: tuple[int, int] | None = None
    length: int = 0  # of the cache
    state: int = DONE  # anything else while a turn is wanted
    ids: list[int] = field(default_factory=list)  # of this turn
    log_probs: list[float] = field(default_factory=list)


class Sampler:
    """Implements `Agent`. Decodes greedily, whatever the model's `generation_config.json` says."""

    def __init__(
        self, decoder: Decoder, chat: Chat, end: TurnEnd, settings: SamplerSettings
    ) -> None:
        mesh, self._dtype = decoder.compute.mesh, decoder.compute.dtype
        assert mesh is not None
        graph, weights = nnx.split(decoder)
        self._model = (graph, nnx.to_pure_dict(weights))
        self._config, self._chat, self._settings, self._mesh = decoder.config, chat, settings, mesh
        table = stop_table(chat.token_texts(), end, chat.end_ids)
        self._stop_table = jax.device_put(table, sharding(mesh))
        self._shape = (settings.groups * shards(mesh), settings.group_size)
        self._cache = self._empty_cache(self._shape[1], 1)
        self._prompt_cache = self._empty_cache(1, 1)
        self._prompts: list[tuple[int, ...]] = [()] * self._shape[0]
        self._last_read: tuple[tuple[int, ...], decoding.Cache] = ((), [])
        self._open: dict[int, _Conversation] = {}
        self._seated: dict[tuple[int, int], _Conversation] = {}
        self._waiting: dict[tuple[int, ...], deque[_Conversation]] = {}
        self._ready: list[Reply] = []
        # Stopping for every finished turn would leave the reading of observations unbatched.
        self._batch = max(1, self._shape[0] * self._shape[1] // 4)

    @property
    def capacity(self) -> int:
        """More than the slots, so that a free slot finds a conversation with its group's prompt."""
        return 4 * self._shape[0] * self._shape[1]

    def submit(self, key: int, messages: Sequence[Message]) -> None:
        text = messages[-1]["content"]
        if talk := self._open.get(key):
            talk.unread += self._chat.observation(text)
        else:
            prompt = self._chat.prompt(messages[0]["content"])
            talk = self._open[key] = _Conversation(key, prompt, self._chat.question(text))
        talk.state, talk.ids, talk.log_probs = START, [], []
        if self._room(talk) <= 0:
            self._finish(talk, "context_full")
        elif talk.slot is None:
            self._waiting.setdefault(talk.prompt, deque()).append(talk)

    def poll(self) -> list[Reply]:
        while not self._ready:
            self._seat_waiting()
            active = {slot: talk for slot, talk in self._seated.items() if talk.state != DONE}
            if not active:
                break
            self._fit_cache()
            self._read(active)
            self._decode(active)
        ready, self._ready = self._ready, []
        return ready

    def release(self, key: int) -> None:
        if slot := self._open.pop(key).slot:
            del self._seated[slot]

    def _room(self, talk: _Conversation) -> int:
        """How many more tokens the conversation can hold."""
        limit = self._config.max_position_embeddings - len(talk.prompt)
        return min(limit, self._settings.max_episode_tokens) - talk.length - len(talk.unread)

    def _empty_cache(self, rows: int, capacity: int) -> decoding.Cache:
        config = self._config
        shape = (self._shape[0], config.num_key_value_heads, rows, capacity, config.head_dim)
        where = sharding(self._mesh, *decoding.CACHE_AXES)
        return [
            KeyValues(*(jnp.zeros(shape, self._dtype, device=where) for _ in "kv"))
            for _ in range(config.num_hidden_layers)
        ]

    def _seat_waiting(self) -> None:
        groups, rows = self._shape
        free = {g: [r for r in range(rows) if (g, r) not in self._seated] for g in range(groups)}
        # Groups in use go first, so that an empty one takes a prompt that has no slots left.
        for group in sorted(free, key=lambda group: len(free[group])):
            if self._waiting and len(free[group]) == rows:
                self._load_prompt(group, next(iter(self._waiting)))
            queue = self._waiting.get(self._prompts[group], deque())
            for row in free[group][: len(queue)]:
                talk = self._seated[group, row] = queue.popleft()
                talk.slot = (group, row)
            if not queue:
                self._waiting.pop(self._prompts[group], None)

    def _load_prompt(self, group: int, prompt: tuple[int, ...]) -> None:
        if prompt == self._prompts[group]:
            return
        if len(prompt) > _capacity(self._prompt_cache):
            # With a margin, since a shift's prompt is usually a little longer than the clean one.
            self._prompt_cache = decoding.resize(self._prompt_cache, bucket(len(prompt) * 5 // 4))
        if prompt != self._last_read[0]:
            tokens = np.zeros(_capacity(self._prompt_cache), np.int32)
            tokens[: len(prompt)] = prompt
            self._last_read = (prompt, decoding.read_prompt(*self._model, tokens))
        self._prompt_cache = decoding.set_prompt(self._prompt_cache, group, self._last_read[1])
        self._prompts[group] = prompt

    def _fit_cache(self) -> None:
        """Every step reads the whole cache, so it is kept no larger than its longest user needs."""
        longest = max(talk.length + len(talk.unread) for talk in self._seated.values())
        needed = bucket(max(longest + decoding.BURST, _SMALLEST_CACHE), per_octave=1)
        capacity = min(needed, self._settings.max_episode_tokens)
        if capacity != _capacity(self._cache):
            self._cache = decoding.resize(self._cache, capacity)

    def _context(self) -> tuple[decoding.Cache, decoding.Cache, np.ndarray]:
        return self._cache, self._prompt_cache, np.array(list(map(len, self._prompts)), np.int32)

    def _read(self, active: dict[tuple[int, int], _Conversation]) -> None:
        """Reads in all but each conversation's last token, from which decoding starts."""
        count = shards(self._mesh)
        shape = (count, max(1, self._batch // count))
        while behind := [slot for slot, talk in active.items() if len(talk.unread) > 1]:
            where = np.zeros((3, *shape), np.int32)
            where[1] = self._shape[1]
            tokens, used = np.zeros((*shape, _READ_WIDTH), np.int32), [0] * count
            for group, row in sorted(behind, key=lambda slot: -len(active[slot].unread)):
                shard, within = divmod(group, self._settings.groups)
                if (n := used[shard]) < shape[1]:
                    used[shard] += 1
                    talk = active[group, row]
                    read = talk.unread[: min(_READ_WIDTH, len(talk.unread) - 1)]
                    where[:, shard, n] = within, row, talk.length
                    tokens[shard, n, : len(read)] = read
                    talk.length += len(read)
                    del talk.unread[: len(read)]
            self._cache = decoding.read_tokens(*self._model, *self._context(), where, tokens)

    def _decode(self, active: dict[tuple[int, int], _Conversation]) -> None:
        most = self._settings.max_turn_tokens
        table = np.zeros((len(decoding.Slots._fields), *self._shape), np.int32)
        for slot, talk in self._seated.items():
            table[0, *slot] = talk.length  # an idle slot is written to as well, past its end
        for slot, talk in active.items():
            table[1:, *slot] = (
                talk.unread[0],
                talk.state,
                min(most - len(talk.ids), self._room(talk)),
            )
        enough = max(1, min(self._batch, len(active) // 3))
        self._cache, *results = decoding.decode(
            *self._model, *self._context(), decoding.Slots(*table), self._stop_table, enough
        )
        slots, ids_BGR, log_probs_BGR = jax.device_get(results)
        for slot, talk in active.items():
            count = int(slots.length_GR[slot]) - talk.length
            talk.ids += ids_BGR[:count, *slot].tolist()
            talk.log_probs += log_probs_BGR[:count, *slot].tolist()
            talk.length += count
            talk.unread, talk.state = talk.ids[-1:], int(slots.state_GR[slot])
            if talk.state == DONE:
                self._finish(talk, "end")
            elif not slots.budget_GR[slot]:
                self._finish(talk, "token_limit" if len(talk.ids) == most else "context_full")

    def _finish(self, talk: _Conversation, stop: Stop) -> None:
        said = talk.ids
        if said and said[-1] in self._chat.end_ids:
            said, talk.unread = said[:-1], []  # the next observation brings the template's own
        talk.state = DONE
        text = self._chat.text(said)
        self._ready.append(Reply(talk.key, text, stop, tuple(talk.ids), tuple(talk.log_probs)))


def _capacity(cache: decoding.Cache) -> int:
    return cache[0].k_GKRSH.shape[3]
