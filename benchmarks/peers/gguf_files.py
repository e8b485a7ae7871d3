"""A Llama's or a Granite's weights as llama.cpp reads them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from safetensors.torch import load_file

TYPES = {
    "float32": gguf.GGMLQuantizationType.F32,
    "float16": gguf.GGMLQuantizationType.F16,
    "bfloat16": gguf.GGMLQuantizationType.BF16,
}


def write_gguf(folder: Path, path: Path, precision: str) -> int:
    """Without a vocabulary, as all tokens are given by id. Gives the number of those."""
    raw = json.loads((folder / "config.json").read_text())
    writer = _writer(path, raw)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, raw["num_hidden_layers"])
    half = raw["hidden_size"] // raw["num_attention_heads"] // 2
    for name, array in _under_llamas_names(folder):
        if "q_proj" in name or "k_proj" in name:  # its RoPE pairs neighbours, not halves
            array = array.reshape(-1, 2, half, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
        kind = TYPES[precision if array.ndim == 2 else "float32"]
        stored = gguf.quants.quantize(array, kind)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return raw["vocab_size"]


def _writer(path: Path, raw: dict[str, Any]) -> Any:
    is_granite = raw["model_type"].startswith("granite")
    writer = gguf.GGUFWriter(path, "granite" if is_granite else "llama")
    writer.add_context_length(raw["max_position_embeddings"])
    writer.add_embedding_length(raw["hidden_size"])
    writer.add_feed_forward_length(raw.get("shared_intermediate_size", raw["intermediate_size"]))
    writer.add_block_count(raw["num_hidden_layers"])
    writer.add_head_count(raw["num_attention_heads"])
    writer.add_head_count_kv(raw["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(raw["rms_norm_eps"])
    writer.add_rope_freq_base(raw["rope_theta"])
    writer.add_vocab_size(raw["vocab_size"])
    writer.add_tokenizer_model("none")
    if is_granite:
        writer.add_attention_scale(raw["attention_multiplier"])
        writer.add_embedding_scale(raw["embedding_multiplier"])
        writer.add_residual_scale(raw["residual_multiplier"])
        writer.add_logit_scale(raw["logits_scaling"])
    return writer


def _under_llamas_names(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Granite has its own names for the MLP, and one matrix for the gate and the way up."""
    for name, tensor in load_file(folder / "model.safetensors").items():
        array = tensor.float().numpy()
        if "shared_mlp.input_linear" in name:
            gate, up = np.split(array, 2)
            yield name.replace("shared_mlp.input_linear", "mlp.gate_proj"), gate
            yield name.replace("shared_mlp.input_linear", "mlp.up_proj"), up
        else:
            yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), array
