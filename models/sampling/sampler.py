"""A model as an agent. Conversations that are the same so far, seeds included, are decoded once."""

import functools
import hashlib
import itertools
from array import array
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.buckets import bucket
from models.decoder import Decoder
from models.io.chat import Chat
from models.sampling import engine
from models.sampling.serving import fills_memory, groups_for
from models.sampling.stopping import stop_table
from openagent_jax.agent import Reply, Stop, Tools, TurnEnd
from openagent_jax.messages import Message
from openagent_jax.settings import SamplerSettings

_REMEMBERED = 4096  # turns
_History = tuple[tuple[int, ...], bytes, int]


class SamplingKeys(NamedTuple):
    """What it takes to draw tokens at random, and repeatably."""

    temperature: float
    seeds: Sequence[int]  # for each key


@dataclass
class _Conversation:
    sequence: engine.TokenSequence
    has_tools: bool
    most_tokens: int  # after the prompt
    read: tuple[int, ...]  # the tokens that came since its last turn


@functools.lru_cache(maxsize=2)  # a run may mix both protocols
def _stop_table(chat: Chat, end: TurnEnd) -> np.ndarray:
    return stop_table(chat.token_texts(), end, chat.end_ids)


class Sampler:
    """Implements `Agent`. Greedy without `keys`, whatever `generation_config.json` says."""

    def __init__(
        self,
        decoder: Decoder,
        chat: Chat,
        end: TurnEnd,
        settings: SamplerSettings,
        keys: SamplingKeys | None = None,
    ) -> None:
        self._decoder = decoder
        self._stop_table = _stop_table(chat, end)
        self._keys = keys
        self._chat = chat
        self._settings = settings
        self._open: dict[int, _Conversation] = {}
        # What each sequence's turn follows on, and the keys that wait for it.
        self._asked: dict[engine.TokenSequence, tuple[_History, list[int]]] = {}
        self._awaited: dict[_History, list[int]] = {}
        self._turns: OrderedDict[_History, engine.Completion] = OrderedDict()
        self._ready: list[Reply] = []
        self._room = settings.max_episode_tokens  # of a slot, by which the slots are counted
        self.engine = self._new_engine()

    def _new_engine(self) -> engine.Engine:
        decoder = self._decoder
        settings = self._settings.model_copy(update={"max_episode_tokens": self._room})
        groups = groups_for(decoder, settings)
        temperature = self._keys.temperature if self._keys else 0
        made = engine.Engine(decoder, self._stop_table, groups, settings.group_size, temperature)
        # Where the memory is there, a cache that never grows spares compiling for each size.
        if decoder.config.tiny or decoder.compute.decodes_fused:
            made.reserve_episodes(self._room)
        return made

    def _make_room(self, tokens: int) -> None:
        """Slots that fill the memory cannot grow, so a long history gets fewer and larger ones."""
        if tokens <= self._room or not fills_memory(self._decoder, self._settings):
            return
        self._room = bucket(tokens, per_octave=1)
        unfinished = self.engine.abandon()
        del self.engine  # frees its caches
        self.engine = self._new_engine()
        for sequence, budget in unfinished.items():
            self.engine.ask(sequence, budget)

    @property
    def capacity(self) -> int:
        """More conversations than slots: some wait for another's turn, or for their prompt."""
        return 16 * self.engine.size

    def submit(self, key: int, messages: Sequence[Message], tools: Tools = None) -> None:
        if conversation := self._open.get(key):
            replies = list(itertools.takewhile(lambda m: m["role"] == "tool", reversed(messages)))
            conversation.read = tuple(self._chat.between_turns(replies[::-1] or messages[-1:]))
        else:
            conversation = self._open[key] = self._begin(key, messages, tools)
        sequence = conversation.sequence
        sequence.tokens += conversation.read
        limit = self._decoder.config.max_position_embeddings - len(sequence.prompt)
        room = min(limit, conversation.most_tokens) - len(sequence.tokens)
        digest = hashlib.blake2b(array("i", sequence.tokens)).digest()
        history = (sequence.prompt, digest, sequence.seed)
        if room <= 0:
            self._reply(key, engine.Completion((), (), stopped=False))
        elif history in self._turns:
            self._turns.move_to_end(history)
            self._reply(key, self._turns[history])
        # One that has a slot waits for no other, which might be waiting for that slot.
        elif history in self._awaited and sequence.slot is None:
            self._awaited[history].append(key)
        else:
            self._awaited[history] = [key]
            self._asked[sequence] = (history, self._awaited[history])
            self.engine.ask(sequence, min(room, self._settings.max_turn_tokens))

    def _begin(self, key: int, messages: Sequence[Message], tools: Tools) -> _Conversation:
        start = self._chat.history(messages, tools)
        seed = self._keys.seeds[key] if self._keys else 0
        most = self._settings.max_episode_tokens
        if any(message["role"] == "assistant" for message in messages):
            most += len(start.ids)  # a recorded history is not the agent's doing
        self._make_room(most)
        sequence = engine.TokenSequence(start.prompt, seed=seed)
        return _Conversation(sequence, tools is not None, most, start.ids)

    def poll(self) -> list[Reply]:
        finished = [] if self._ready else self.engine.advance()
        for sequence, turn in finished:
            history, waiting = self._asked.pop(sequence)
            self._awaited.pop(history, None)
            self._turns[history] = turn
            if len(self._turns) > _REMEMBERED:
                self._turns.popitem(last=False)
            for key in waiting:
                self._reply(key, turn)
        ready = self._ready
        self._ready = []
        return ready

    def release(self, key: int) -> None:
        self.engine.close(self._open.pop(key).sequence)

    def _reply(self, key: int, turn: engine.Completion) -> None:
        conversation = self._open[key]
        said = self._chat.without_end(turn.ids)
        conversation.sequence.tokens += said
        cut: Stop = "token_limit" if len(said) == self._settings.max_turn_tokens else "context_full"
        stop: Stop = "end" if turn.stopped else cut
        text = self._chat.text(said)
        calls = None
        if self._chat.syntax.read and conversation.has_tools and turn.stopped:
            text, calls = self._chat.syntax.read(text)
        self._ready.append(
            Reply(key, text, stop, turn.ids, turn.log_probs, conversation.read, calls)
        )
