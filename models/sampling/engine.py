"""Token sequences in a fixed number of slots, which are refilled as sequences are closed.

Slots come in groups, and a group's slots attend to one copy of their prompt. A sequence keeps its
slot and its cache until it is closed, so that only the tokens added to it are read in.
"""

import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx

from models.attention.dense import KeyValues
from models.buckets import bucket
from models.decoder import Decoder
from models.parallel.mesh import sharding, shards
from models.sampling import decoding
from models.sampling.caches import CACHE_AXES, LARGEST_PAGE, Cache, reads_only_what_is_used
from models.sampling.drafts import NO_TOKEN
from models.sampling.prefill import Prefill
from models.sampling.step_shapes import step_shape
from models.sampling.stepping import Slots
from models.sampling.stopping import DONE, START
from openagent_jax import memory

_RECENT = 1024  # tokens of finished turns, which drafts may copy
_SMALLEST_CACHE = 512
_LARGE_CACHE = 2**28  # bytes. For less, giving memory back is not worth mapping it again
_ROOMY_PROMPT = 2048
_PREFILL_STEP = 256  # tokens, between the lengths in which prompts are read
# The steps that run while the caller has finished turns, whose slots sit them out.
_STEPS_AHEAD = 4
_STEPS_AHEAD_ON_A_CPU = 1


@dataclass(eq=False)
class TokenSequence:
    prompt: tuple[int, ...]
    tokens: list[int] = field(default_factory=list)  # may be extended between turns
    seed: int = 0  # of its draws, below 2**32
    slot: int | None = None


class Completion(NamedTuple):
    ids: tuple[int, ...]
    log_probs: tuple[float, ...]
    stopped: bool  # by the stop table, as opposed to its budget


class _Running(NamedTuple):
    """A call of the token loop that may not have returned yet."""

    slots_A: Slots
    steps: Any


class Engine:
    def __init__(
        self,
        decoder: Decoder,
        stop_table: np.ndarray,
        groups: int,
        rows: int,
        temperature: float = 0,
    ) -> None:
        """`groups` of `rows` slots on each shard. At temperature 0 it decodes greedily."""
        self._compute = decoder.compute
        self._config = decoder.config
        assert self._compute.mesh is not None
        self._mesh = self._compute.mesh
        self._rows = rows
        self._graph, weights = nnx.split(decoder)
        self._weights = nnx.to_pure_dict(weights)
        self._prefill = Prefill(decoder)
        self._stop_table = jax.device_put(stop_table, sharding(self._mesh))
        self._prompts: list[tuple[int, ...]] = [()] * (groups * shards(self._mesh))
        self.size = len(self._prompts) * rows
        self._cache = self._empty_cache(rows)
        self._prompt_cache = self._empty_cache(1)
        self._prompt_GP = np.zeros((len(self._prompts), 0), np.int32)
        self._last_read: tuple[tuple[int, ...], Cache] = ((), [])
        self._recent_E = np.full(_RECENT, NO_TOKEN, np.int32)
        self._slots = Slots(
            cached_S=np.zeros(self.size, np.int32),
            known_S=np.zeros(self.size, np.int32),
            state_S=np.zeros(self.size, np.int32),
            budget_S=np.zeros(self.size, np.int32),
            text_SC=np.zeros((self.size, 0), np.int32),
            log_probs_SC=np.zeros((self.size, 0), np.float32),
        )
        self._temperature = temperature
        self._seed_S = np.zeros(self.size, np.uint32)
        self._by_slot: dict[int, TokenSequence] = {}
        self._waiting: dict[tuple[int, ...], deque[TokenSequence]] = {}
        self._wanted: dict[TokenSequence, int] = {}  # the budget of each turn that is not finished
        self._resumed: list[TokenSequence] = []  # have a slot, and a turn that has not begun
        self._decoding: set[int] = set()  # slots whose turn has begun
        self._running: _Running | None = None
        self.steps = 0
        self.device_seconds = 0.0  # for which the host waited

    def ask(self, sequence: TokenSequence, budget: int) -> None:
        """Asks for a turn of at most `budget` tokens, which `advance` gives and does not append."""
        self._wanted[sequence] = budget
        if sequence.slot is None:
            self._waiting.setdefault(sequence.prompt, deque()).append(sequence)
        else:
            self._resumed.append(sequence)

    def reserve_episodes(self, tokens: int) -> None:
        """Makes room in each slot for so many tokens. Each size is compiled anew."""
        capacity = bucket(tokens, per_octave=2, step=LARGEST_PAGE)
        self._grow(self._cache, capacity)
        self._slots = self._slots._replace(
            text_SC=_widened(self._slots.text_SC, capacity),
            log_probs_SC=_widened(self._slots.log_probs_SC, capacity),
        )

    def reserve(self, capacity: int) -> None:
        """Makes room for prompts of less than so many tokens. Each size is compiled anew."""
        if reads_only_what_is_used(self._compute):
            capacity = bucket(capacity, per_octave=1, step=_ROOMY_PROMPT)
        self._grow(self._prompt_cache, capacity)
        self._prompt_GP = _widened(self._prompt_GP, capacity)

    def close(self, sequence: TokenSequence) -> None:
        if sequence.slot is not None:
            del self._by_slot[sequence.slot]

    def abandon(self) -> dict[TokenSequence, int]:
        """Ends the engine's use. Gives the budget of each turn that another must do afresh."""
        jax.block_until_ready(self._running)
        for sequence in self._by_slot.values():
            sequence.slot = None
        return self._wanted

    def advance(self) -> list[tuple[TokenSequence, Completion]]:
        """Decodes until some turns are finished. Gives none only if none can be worked on.

        The other slots go on for a few steps after it returns, while the caller runs the tools.
        """
        finished = self._wait()
        for sequence in self._resumed:
            assert sequence.slot is not None
            self._begin(sequence, sequence.slot)
        self._resumed.clear()
        self._admit_waiting()
        while self._decoding and not finished:
            self._start_decoding(decoding.NO_LIMIT)
            finished = self._wait()
        if self._decoding:
            self._start_decoding(_STEPS_AHEAD_ON_A_CPU if self._compute.one_cpu else _STEPS_AHEAD)
        return finished

    def _empty_cache(self, rows: int) -> Cache:
        config = self._config
        where = sharding(self._mesh, *CACHE_AXES)
        shape = (len(self._prompts), config.num_key_value_heads, rows, 1, config.head_dim)
        return [
            KeyValues(*(jnp.zeros(shape, self._compute.cache_dtype, device=where) for _ in "kv"))
            for _ in range(config.num_hidden_layers)
        ]

    def _grow(self, cache: Cache, capacity: int) -> None:
        """Grows it in place and a layer at a time, so that the cache is never held twice."""
        size = sum(x.nbytes // x.shape[3] * capacity for x in jax.tree.leaves(cache))
        for at in range(len(cache)):
            if self._compute.one_cpu and size > _LARGE_CACHE:
                memory.release()  # the layer before, an earlier engine, or training's scratch space
            grown = KeyValues(*(decoding.resize(x, capacity) for x in cache[at]))
            cache[at] = jax.block_until_ready(grown)

    def _admit_waiting(self) -> None:
        free = [
            [slot for slot in range(first, first + self._rows) if slot not in self._by_slot]
            for first in range(0, self.size, self._rows)
        ]
        # Groups in use go first, so that an empty one takes a prompt that has no slots left.
        for group in sorted(range(len(free)), key=lambda group: len(free[group])):
            if self._waiting and len(free[group]) == self._rows:
                self._load_prompt(group, next(iter(self._waiting)))
            queue = self._waiting.get(self._prompts[group], deque())
            for slot in free[group][: len(queue)]:
                sequence = self._by_slot[slot] = queue.popleft()
                sequence.slot = slot
                self._slots.cached_S[slot] = 0
                self._begin(sequence, slot)
            if not queue:
                self._waiting.pop(self._prompts[group], None)

    def _load_prompt(self, group: int, prompt: tuple[int, ...]) -> None:
        if len(prompt) >= self._prompt_GP.shape[1]:
            # With a margin, since a shift's prompt is usually a little longer than the clean one.
            self.reserve(bucket(len(prompt) * 9 // 8 + 1, per_octave=16))
        if prompt == self._prompts[group]:
            return
        self._prompt_GP[group] = NO_TOKEN
        self._prompt_GP[group, : len(prompt)] = prompt
        self._prompts[group] = prompt
        started = time.perf_counter()
        if prompt != self._last_read[0]:
            length = bucket(len(prompt), step=_PREFILL_STEP)
            tokens_P = self._prompt_GP[group, :length].clip(0)
            self._last_read = (prompt, self._prefill(tokens_P))
        self._prompt_cache = decoding.set_prompt(self._prompt_cache, group, self._last_read[1])
        jax.block_until_ready(self._prompt_cache)
        self.device_seconds += time.perf_counter() - started

    def _begin(self, sequence: TokenSequence, slot: int) -> None:
        known = len(sequence.tokens)
        budget = self._wanted[sequence]
        if known + budget > self._slots.text_SC.shape[1]:
            self.reserve_episodes(max(known + budget, _SMALLEST_CACHE))
        slots = self._slots
        self._seed_S[slot] = sequence.seed
        slots.text_SC[slot, :known] = sequence.tokens
        slots.cached_S[slot] = min(slots.cached_S[slot], known - 1)
        slots.known_S[slot] = known
        slots.state_S[slot] = START
        slots.budget_S[slot] = budget
        self._decoding.add(slot)

    def _start_decoding(self, steps: int) -> None:
        """Starts at most so many steps. The slots must not change until `_wait` is called."""
        count = shards(self._mesh)
        slots_A = Slots(*(x.reshape(count, -1, *x.shape[1:]) for x in self._slots))
        shape = step_shape(slots_A, len(self._by_slot), self._config, self._compute)
        # Stopping for every finished turn would keep the device waiting for the host.
        stopped = max(1, int(np.count_nonzero(self._slots.budget_S)) // 8)
        context = decoding.Context(
            self._prompt_cache, self._prompt_GP, self._recent_E, self._stop_table
        )
        if self._temperature:
            seed_AS = self._seed_S.reshape(count, -1)
            context = context._replace(seed_AS=seed_AS, temperature=self._temperature)
        started = time.perf_counter()
        self._cache, slots_A, taken = decoding.decode(
            self._graph,
            shape.tokens,
            shape.width,
            self._weights,
            self._cache,
            context,
            slots_A,
            decoding.Until(stopped, shape.until_unread, steps),
        )
        self._running = _Running(slots_A, taken)
        self.device_seconds += time.perf_counter() - started

    def _wait(self) -> list[tuple[TokenSequence, Completion]]:
        """Waits for any steps that were started, and gives the turns that they finished."""
        if self._running is None:
            return []
        started = time.perf_counter()
        slots_A, steps = jax.device_get(self._running)
        self._running = None
        self.device_seconds += time.perf_counter() - started
        self.steps += int(steps)
        self._slots = Slots(*(np.concatenate(x) for x in slots_A))
        done = sorted(slot for slot in self._decoding if not self._slots.budget_S[slot])
        self._decoding.difference_update(done)
        return list(map(self._finish, done))

    def _finish(self, slot: int) -> tuple[TokenSequence, Completion]:
        sequence = self._by_slot[slot]
        slots = self._slots
        del self._wanted[sequence]
        start = len(sequence.tokens)
        end = slots.known_S[slot]
        # With the tokens that led to it, by which its start can be found.
        written = slots.text_SC[slot, max(0, start - 2) : end]
        self._recent_E = np.concatenate([self._recent_E, written])[-_RECENT:]
        ids = tuple(slots.text_SC[slot, start:end].tolist())
        log_probs = tuple(slots.log_probs_SC[slot, start:end].tolist())
        return sequence, Completion(ids, log_probs, bool(slots.state_S[slot] == DONE))


def _widened(array: np.ndarray, width: int) -> np.ndarray:
    return np.pad(array, [(0, 0), (0, width - array.shape[1])], constant_values=NO_TOKEN)
