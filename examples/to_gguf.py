"""Writes an exported Qwen2 or Llama folder as one float32 file for llama.cpp.

    pip install gguf
    python examples/to_gguf.py RUN/export model.gguf
    llama-server --model model.gguf --jinja

llama.cpp's own converter does more, but refuses a vocabulary that it has not seen.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (lets safetensors read bfloat16)
from safetensors.numpy import load_file
from transformers import AutoTokenizer


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path, rows: int, qwen: bool) -> None:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokens, kinds = [f"[PAD{at}]" for at in range(rows)], [gguf.TokenType.UNUSED] * rows
    for text, at in tokenizer.get_vocab().items():
        tokens[at], kinds[at] = text, gguf.TokenType.NORMAL
    for at, added in tokenizer.added_tokens_decoder.items():
        kinds[at] = gguf.TokenType.CONTROL if added.special else gguf.TokenType.USER_DEFINED
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("qwen2" if qwen else "smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_bos_token_id(tokenizer.bos_token_id or tokenizer.eos_token_id)
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer.chat_template)


def convert(folder: Path, path: Path) -> None:
    if path.exists():
        sys.exit(f"{path} exists; delete it, or name a new file")
    config = json.loads((folder / "config.json").read_bytes())
    kind, heads = config["model_type"], config["num_attention_heads"]
    architecture = {"qwen2": gguf.MODEL_ARCH.QWEN2, "llama": gguf.MODEL_ARCH.LLAMA}[kind]
    writer = gguf.GGUFWriter(path, kind)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])
    add_vocabulary(writer, folder, config["vocab_size"], kind == "qwen2")
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for file in sorted(folder.glob("model*.safetensors")):
        for name, array in load_file(file).items():
            if kind == "llama" and ("q_proj" in name or "k_proj" in name):
                # llama.cpp's RoPE for Llama pairs neighbours, not halves.
                halves = array.reshape(-1, 2, config["hidden_size"] // heads // 2, array.shape[1])
                array = halves.swapaxes(1, 2).reshape(array.shape)
            own = names.get_name(name, try_suffixes=(".weight", ".bias"))
            writer.add_tensor(own, array.astype("float32"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
