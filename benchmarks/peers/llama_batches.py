"""llama.cpp through its batch interface, which does a server's work without HTTP.

The prompt is read once and shared by every slot, caches are kept across turns, and each batch has
whatever the slots need next. Matrices and caches have the work's precision.
"""

import json
import os
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import gguf
import llama_cpp as llama
import numpy as np
from safetensors.torch import load_file

from benchmarks.work import Episode, Result, Work, timed

_SLOTS = 16
_BATCH = 4096
_TYPES = {
    "float32": gguf.GGMLQuantizationType.F32,
    "float16": gguf.GGMLQuantizationType.F16,
    "bfloat16": gguf.GGMLQuantizationType.BF16,
}


def _write_gguf(folder: Path, path: Path, precision: str) -> int:
    """Without a vocabulary, as all tokens are given by id. Gives the number of those."""
    raw = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(raw["max_position_embeddings"])
    writer.add_embedding_length(raw["hidden_size"])
    writer.add_feed_forward_length(raw["intermediate_size"])
    writer.add_block_count(raw["num_hidden_layers"])
    writer.add_head_count(raw["num_attention_heads"])
    writer.add_head_count_kv(raw["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(raw["rms_norm_eps"])
    writer.add_rope_freq_base(raw["rope_theta"])
    writer.add_vocab_size(raw["vocab_size"])
    writer.add_tokenizer_model("none")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, raw["num_hidden_layers"])
    half = raw["hidden_size"] // raw["num_attention_heads"] // 2
    for name, tensor in load_file(folder / "model.safetensors").items():
        array = tensor.float().numpy()
        if "q_proj" in name or "k_proj" in name:  # its RoPE pairs neighbours, not halves
            array = array.reshape(-1, 2, half, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
        kind = _TYPES[precision if array.ndim == 2 else "float32"]
        stored = gguf.quants.quantize(array, kind)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return raw["vocab_size"]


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
        vocabulary = _write_gguf(Path(work.folder), path, work.precision)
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
        settings.type_k = settings.type_v = int(_TYPES[work.precision])
        settings.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_ENABLED
        context = llama.llama_init_from_model(model, settings)
        seconds, written = timed(lambda: _play(context, vocabulary, work.episodes), work.repeats)
    return Result(seconds, tokens=written[0])
