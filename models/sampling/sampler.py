"""A model as an agent. Conversations that are the same so far, in luck too, are decoded once."""

import functools
import hashlib
import itertools
from array import array
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.decoder import Decoder
from models.io.chat import Chat
from models.sampling import engine
from models.sampling.stopping import stop_table
from openagent_jax.agent import Reply, Stop, Tools, TurnEnd
from openagent_jax.messages import Message
from openagent_jax.settings import SamplerSettings

_REMEMBERED = 4096  # turns
_History = tuple[tuple[int, ...], bytes, int]


class SamplingKeys(NamedTuple):
    temperature: float
    seeds: Sequence[int]  # for each key


@functools.lru_cache(maxsize=1)
def _stop_table(chat: Chat, end: TurnEnd) -> np.ndarray:
    return stop_table(chat.token_texts(), end, chat.end_ids)


class Sampler:
    """Implements `Agent`. Greedy without `luck`, whatever `generation_config.json` says."""

    def __init__(
        self,
        decoder: Decoder,
        chat: Chat,
        end: TurnEnd,
        settings: SamplerSettings,
        luck: SamplingKeys | None = None,
    ) -> None:
        sizes, temperature = (settings.groups, settings.group_size), luck.temperature if luck else 0
        self.engine = engine.Engine(decoder, _stop_table(chat, end), *sizes, temperature)
        self._luck = luck
        self._most: dict[int, int] = {}  # tokens, after the prompt
        self._read: dict[int, tuple[int, ...]] = {}
        self._config, self._chat, self._settings = decoder.config, chat, settings
        self._open: dict[int, engine.Sequence] = {}
        self._asked: dict[engine.Sequence, tuple[_History, list[int]]] = {}  # and who waits for it
        self._awaited: dict[_History, list[int]] = {}
        self._turns: OrderedDict[_History, engine.Turn] = OrderedDict()
        self._ready: list[Reply] = []

    @property
    def capacity(self) -> int:
        """More than the slots: some wait for another's turn, or for a group with their prompt."""
        return 16 * self.engine.size

    def submit(self, key: int, messages: Sequence[Message], tools: Tools = None) -> None:
        if talk := self._open.get(key):
            replies = list(itertools.takewhile(lambda m: m["role"] == "tool", reversed(messages)))
            read = tuple(self._chat.heard(replies[::-1] or messages[-1:]))
        else:
            start, seed = (
                self._chat.history(messages, tools),
                self._luck.seeds[key] if self._luck else 0,
            )
            talk = self._open[key] = engine.Sequence(start.prompt, seed=seed)
            read = start.ids
            # A recorded history is not the agent's doing, so it gets room of its own.
            recorded = any(message["role"] == "assistant" for message in messages)
            self._most[key] = self._settings.max_episode_tokens + len(read) * recorded
        talk.tokens += read
        self._read[key] = read
        limit = self._config.max_position_embeddings - len(talk.prompt)
        room = min(limit, self._most[key]) - len(talk.tokens)
        history = (talk.prompt, hashlib.blake2b(array("i", talk.tokens)).digest(), talk.seed)
        if room <= 0:
            self._reply(key, engine.Turn((), (), stopped=False))
        elif history in self._turns:
            self._turns.move_to_end(history)
            self._reply(key, self._turns[history])
        # One that has a slot waits for no other, which might be waiting for that slot.
        elif history in self._awaited and talk.slot is None:
            self._awaited[history].append(key)
        else:
            self._asked[talk] = (history, keys := [key])
            self._awaited[history] = keys
            self.engine.ask(talk, min(room, self._settings.max_turn_tokens))

    def poll(self) -> list[Reply]:
        for talk, turn in () if self._ready else self.engine.advance():
            history, keys = self._asked.pop(talk)
            self._awaited.pop(history, None)
            self._turns[history] = turn
            if len(self._turns) > _REMEMBERED:
                self._turns.popitem(last=False)
            for key in keys:
                self._reply(key, turn)
        ready, self._ready = self._ready, []
        return ready

    def release(self, key: int) -> None:
        del self._most[key]
        self.engine.close(self._open.pop(key))

    def _reply(self, key: int, turn: engine.Turn) -> None:
        said = self._chat.without_end(turn.ids)
        self._open[key].tokens += said
        cut: Stop = "token_limit" if len(said) == self._settings.max_turn_tokens else "context_full"
        stop: Stop = "end" if turn.stopped else cut
        text, read = self._chat.text(said), self._read.pop(key)
        self._ready.append(Reply(key, text, stop, turn.ids, turn.log_probs, read))
