"""A model as an agent. Conversations that are the same so far are decoded once."""

import hashlib
from array import array
from collections import OrderedDict
from collections.abc import Sequence

from models import engine
from models.chat import Chat
from models.decoder import Decoder
from models.stopping import stop_table
from openagent_jax.agent import Message, Reply, Stop, TurnEnd
from openagent_jax.settings import SamplerSettings

_REMEMBERED = 4096  # turns
_History = tuple[tuple[int, ...], bytes]


class Sampler:
    """Implements `Agent`. Decodes greedily, whatever the model's `generation_config.json` says."""

    def __init__(
        self, decoder: Decoder, chat: Chat, end: TurnEnd, settings: SamplerSettings
    ) -> None:
        table = stop_table(chat.token_texts(), end, chat.end_ids)
        self.engine = engine.Engine(decoder, table, settings.groups, settings.group_size)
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

    def submit(self, key: int, messages: Sequence[Message]) -> None:
        text = messages[-1]["content"]
        if talk := self._open.get(key):
            talk.tokens += self._chat.observation(text)
        else:
            prompt = self._chat.prompt(messages[0]["content"])
            talk = self._open[key] = engine.Sequence(prompt, self._chat.question(text))
        limit = self._config.max_position_embeddings - len(talk.prompt)
        room = min(limit, self._settings.max_episode_tokens) - len(talk.tokens)
        history = (talk.prompt, hashlib.blake2b(array("i", talk.tokens)).digest())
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
        self.engine.close(self._open.pop(key))

    def _reply(self, key: int, turn: engine.Turn) -> None:
        said = turn.ids
        if said and said[-1] in self._chat.end_ids:
            said = said[:-1]  # the next observation brings the template's own
        self._open[key].tokens += said
        cut: Stop = "token_limit" if len(said) == self._settings.max_turn_tokens else "context_full"
        stop: Stop = "end" if turn.stopped else cut
        self._ready.append(Reply(key, self._chat.text(said), stop, turn.ids, turn.log_probs))
