"""llama.cpp through its batch interface, which does a server's work without HTTP.

The prompt is read once and shared by every slot, caches are kept across turns, and each batch has
whatever the slots need next. Matrices and caches have the work's precision.
"""

import os
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import llama_cpp as llama
import numpy as np

from benchmarks.peers.gguf_files import TYPES, write_gguf
from benchmarks.work import Episode, Result, Work, timed

_SLOTS = 16
_BATCH = 4096


def _script(episode: Episode, written: list[int]) -> Generator[list[int], int, None]:
    """Yields the tokens to read next, and is sent the model's choice after them."""
    unread: list[int] = []
    for read, count in episode.turns():
        unread += read
        for _ in range(count):
            unread = [(yield unread)]
            written += unread


def _play(context: Any, vocabulary: int, episodes: list[Episode]) -> list[list[int]]:
    memory = llama.llama_get_memory(context)
    batch = llama.llama_batch_init(_BATCH, 0, 1)
    prompt = episodes[0].prompt
    length = {_SLOTS: 0}

    def choose(unread: dict[int, list[int]]) -> dict[int, int]:
        at = 0
        last = {}
        for slot, tokens in sorted(unread.items()):
            for token in tokens:
                batch.token[at] = token
                batch.pos[at] = length[slot]
                batch.logits[at] = False
                batch.n_seq_id[at] = 1
                batch.seq_id[at][0] = slot
                at = at + 1
                length[slot] = length[slot] + 1
            batch.logits[at - 1] = True
            last[slot] = at - 1
        batch.n_tokens = at
        if status := llama.llama_decode(context, batch):
            raise RuntimeError(f"llama_decode gave {status}")
        logits = {slot: llama.llama_get_logits_ith(context, at) for slot, at in last.items()}
        return {s: int(np.ctypeslib.as_array(x, (vocabulary,)).argmax()) for s, x in logits.items()}

    llama.llama_memory_clear(memory, False)
    choose({_SLOTS: prompt})
    written: list[list[int]] = [[] for _ in episodes]
    waiting = list(map(_script, episodes, written))
    scripts = {}
    unread = dict[int, list[int]]()
    while waiting or unread:
        for slot in sorted({*range(_SLOTS)} - {*unread})[: len(waiting)]:
            llama.llama_memory_seq_cp(memory, _SLOTS, slot, -1, -1)
            scripts[slot] = waiting.pop(0)
            length[slot] = len(prompt)
            unread[slot] = next(scripts[slot])
        for slot, token in choose(unread).items():
            try:
                unread[slot] = scripts[slot].send(token)
            except StopIteration:
                del unread[slot]
                llama.llama_memory_seq_rm(memory, slot, -1, -1)
    return written


def run(work: Work) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.gguf"
        vocabulary = write_gguf(Path(work.folder), path, work.precision)
        llama.llama_backend_init()
        model = llama.llama_model_load_from_file(bytes(path), llama.llama_model_default_params())
        settings = llama.llama_context_default_params()
        prompt = len(work.episodes[0].prompt)
        own = max(len(e.ids) for e in work.episodes)
        settings.n_ctx = prompt + _SLOTS * own
        settings.n_batch = _BATCH
        settings.n_seq_max = _SLOTS + 1
        settings.kv_unified = True
        settings.n_threads = settings.n_threads_batch = os.cpu_count()
        settings.type_k = settings.type_v = int(TYPES[work.precision])
        settings.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_ENABLED
        context = llama.llama_init_from_model(model, settings)
        seconds, written = timed(lambda: _play(context, vocabulary, work.episodes), work.repeats)
    return Result(seconds, tokens=written[0])
