"""Parity with transformers, and the folders that we take or refuse."""

import copy
import json
import shutil

import jax
import numpy as np
import peft
import pytest
import torch
import transformers
from flax import nnx

from models.config import QWEN, read_config
from models.decoder import abstract_decoder
from models.io import weights
from models.io.adapter_config import write_adapter_config
from models.io.loading import load
from models.io.source import locate
from models.io.weights import load_decoder, save_decoder
from models.lora import add_adapters
from openagent_jax.errors import InputError
from openagent_jax.settings import LoraSettings
from tests.models.plain import plain_logits

SIZES = {
    "vocab_size": 200,
    "hidden_size": 112,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 14,
    "num_key_value_heads": 2,
}
TOKENS = np.random.default_rng(0).integers(0, 200, 1000)
# With these sizes, some of a head's pairs are kept, some slowed, and some blended.
LLAMA3 = {
    "rope_type": "llama3",
    "factor": 32.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 512,
}

GRANITE = {
    "layer_types": ["attention"] * 2,
    "num_local_experts": 0,
    "position_embedding_type": "rope",
    "shared_intermediate_size": 48,
    "mamba_n_heads": 2,
    "tie_word_embeddings": True,
    "embedding_multiplier": 12,
    "attention_multiplier": 1 / 8,
    "residual_multiplier": 0.263,
    "logits_scaling": 4,
}


def reference(kind, **options):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind, **SIZES, rope_theta=1e6, **copy.deepcopy(options)
    )
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    for name, weight in model.named_parameters():  # biases start at 0, where a lost one would hide
        torch.nn.init.normal_(weight, 1.0 if "norm" in name else 0.0, 0.15)
    return model


def their_logits(model):
    with torch.no_grad():
        return model(torch.tensor(TOKENS[None])).logits[0].numpy()


def our_logits(decoder):
    return plain_logits(decoder, TOKENS)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("qwen2", {"tie_word_embeddings": False}),
        ("qwen2", {"tie_word_embeddings": True}),
        ("qwen3", {"head_dim": 16}),
        ("llama", {}),
        ("llama", {"attention_bias": True, "tie_word_embeddings": True}),
        ("llama", {"rope_scaling": LLAMA3, "head_dim": 16}),
        ("mistral", {"sliding_window": None, "head_dim": 16}),
        ("granitemoehybrid", GRANITE),
    ],
)
def test_logits_match_transformers_at_1000_tokens_in_and_out(
    tmp_path, compute, monkeypatch, kind, options
):
    model = reference(kind, **options)
    model.save_pretrained(tmp_path / "in", max_shard_size="100KB")
    assert len(list((tmp_path / "in").glob("*.safetensors"))) > 1
    decoder = load_decoder(tmp_path / "in", compute)
    np.testing.assert_allclose(our_logits(decoder), their_logits(model), atol=2e-4)

    monkeypatch.setattr(weights, "MAX_FILE_BYTES", 200_000)
    save_decoder(decoder, tmp_path)
    assert len(list(tmp_path.glob("*.safetensors"))) > 1
    again = transformers.AutoModelForCausalLM.from_pretrained(tmp_path)
    np.testing.assert_allclose(their_logits(again), their_logits(model), atol=1e-5)


def test_bfloat16_files_load_as_float32(tmp_path, compute):
    model = reference("qwen2").bfloat16()
    model.save_pretrained(tmp_path)
    loaded = load_decoder(tmp_path, compute).embed_tokens.embedding[...]
    assert loaded.dtype == np.float32
    np.testing.assert_array_equal(loaded, model.model.embed_tokens.weight.detach().float())


@pytest.mark.parametrize(
    ("size", "count"),
    [("7B", 7_615_616_512), ("3B", 3_085_938_688), ("1.5B", 1_543_714_304), ("0.5B", 494_032_768)],
)
def test_qwen_has_its_published_number_of_parameters(size, count):
    shapes = nnx.state(abstract_decoder(QWEN[f"Qwen/Qwen2.5-{size}-Instruct"]))
    assert sum(leaf.size for leaf in jax.tree.leaves(shapes)) == count


def config_with(folder, **changes):
    (folder / "config.json").write_text(json.dumps({"model_type": "qwen2", **SIZES, **changes}))
    return read_config(folder)


def test_rope_theta_is_read_from_either_place(tmp_path):
    assert config_with(tmp_path, rope_theta=5e5, rope_scaling=None).rope_theta == 5e5
    nested = {"rope_type": "default", "rope_theta": 5e5}
    assert config_with(tmp_path, rope_parameters=nested).rope_theta == 5e5


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"model_type": "gpt2"}, "gpt2"),
        ({"rope_scaling": {"type": "yarn", "factor": 4}}, "yarn"),
        ({"rope_parameters": {"rope_type": "llama3"}}, "factor"),
        ({"model_type": "mistral", "max_position_embeddings": 32768}, "sliding_window 4096"),
        ({"model_type": "granitemoehybrid", **GRANITE, "layer_types": ["mamba"]}, "mamba"),
        ({"model_type": "granitemoehybrid", **GRANITE, "num_local_experts": 8}, "experts"),
        ({"model_type": "gemma3"}, "'gemma3' is not"),
        ({"model_type": "gemma3_text", "final_logit_softcapping": 30}, "softcapping"),
        ({"model_type": "gemma3_text", "use_bidirectional_attention": True}, "bidirectional"),
        ({"model_type": "smollm3", "no_rope_layers": [1]}, "kinds of only 1"),
        ({"use_sliding_window": True}, "use_sliding_window"),
        ({"quantization_config": {"quant_method": "awq"}}, "awq"),
        ({"hidden_size": None}, "hidden_size"),
    ],
)
def test_what_we_lack_is_refused_by_name(tmp_path, changes, named):
    with pytest.raises(InputError, match=named):
        config_with(tmp_path, **changes)


def test_cut_off_and_missing_weights_are_named(tmp_path, tiny_folder, compute):
    shutil.copytree(tiny_folder, tmp_path, dirs_exist_ok=True)
    file = tmp_path / "model.safetensors"
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"model\.safetensors is damaged"):
        load_decoder(tmp_path, compute)
    file.unlink()
    with pytest.raises(InputError, match="embed_tokens"):
        load_decoder(tmp_path, compute)


def test_an_adapter_that_peft_saved_for_some_matrices_gives_its_logits(tmp_path, compute):
    reference("granitemoehybrid", **GRANITE).save_pretrained(tmp_path / "base")
    base = transformers.AutoModelForCausalLM.from_pretrained(tmp_path / "base")
    before = their_logits(base)
    config = peft.LoraConfig(
        r=4,
        lora_alpha=6,
        use_rslora=True,
        target_modules=["v_proj", "input_linear", "output_linear"],
        layers_to_transform=[1],
        init_lora_weights=False,
    )
    model = peft.get_peft_model(base, config)
    model.save_pretrained(tmp_path / "adapter")
    source = locate(str(tmp_path / "adapter"))
    np.testing.assert_allclose(our_logits(load(source, compute)), their_logits(model), atol=2e-4)
    assert np.abs(their_logits(model) - before).max() > 0.02
    assert source.fingerprint() != source.base.fingerprint()


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"peft_type": "IA3"}, "IA3"),
        ({"use_dora": True}, "use_dora"),
        ({"init_lora_weights": "pissa"}, "pissa"),
        ({"r": 3}, "the shape of .*lora_A"),
        ({"base_model_name_or_path": "/no/base"}, "adapter_config.json: .*/no/base"),
        ({"base_model_name_or_path": "."}, "its own base"),
        ({}, "holds .*layers.1"),  # which its base lacks
    ],
)
def test_an_adapter_that_we_cannot_apply_is_refused_by_name(
    tmp_path, tiny_folder, random_decoder, compute, monkeypatch, changes, named
):
    decoder, lora = random_decoder(layers=2, heads=2), LoraSettings(rank=2)
    add_adapters(decoder, lora)
    weights.save_adapters(decoder, tmp_path)
    write_adapter_config(tmp_path, str(tiny_folder), lora, [])
    file = tmp_path / "adapter_config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=named):
        load(locate(str(tmp_path)), compute)
