"""Families whose layers differ, beside transformers: packed for training, and in the caches."""

import json
from dataclasses import replace

import jax
import numpy as np
import peft
import pytest
import torch
import transformers
from flax import nnx

from models.attention.dense import Window
from models.attention.packed import packed_attention
from models.config import DecoderConfig, read_config
from models.families import Block
from models.io.adapter_config import write_adapter_config
from models.io.chat import Example
from models.io.source import locate
from models.io.weights import load_decoder, save_adapters, save_decoder
from models.layers import Compute
from models.lora import add_adapters
from models.sampling.engine import Engine, TokenSequence
from models.sampling.stopping import stop_table
from openagent_jax.agent import TurnEnd
from openagent_jax.settings import LoraSettings
from train.data.packing import pack
from train.methods.loss import token_losses

SIZES = {
    "vocab_size": 64,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "pad_token_id": None,
}
# As Google's files state it. The pattern is cut short at the top, as the 1B's is.
GEMMA = {
    "num_hidden_layers": 4,
    "head_dim": 8,
    "query_pre_attn_scalar": 12,
    "sliding_window": 150,
    "sliding_window_pattern": 3,
    "rope_theta": 1e5,
    "rope_local_base_freq": 100.0,
    "rope_scaling": {"rope_type": "linear", "factor": 8.0},
}
OPTIONS = {"smollm3": {"num_hidden_layers": 5}, "gemma3_text": GEMMA}
RNG = np.random.default_rng(0)


def drawn(count):
    return tuple(RNG.integers(0, 64, count).tolist())


# Each later branch lies far from its prompt in the row, though its window reaches into that.
PROMPT = drawn(300)
EXAMPLES = [Example(PROMPT, drawn(n), (1.0,) * n) for n in (1700, 200, 60)]


@pytest.fixture(scope="module", params=OPTIONS)
def saved(request, tmp_path_factory):
    """A model of transformers', and its folder, whose config leaves all defaults unsaid."""
    folder = tmp_path_factory.mktemp(request.param)
    raw = json.dumps({"model_type": request.param, **SIZES, **OPTIONS[request.param]})
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(**json.loads(raw))
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    for weight in model.parameters():
        weight.data = 0.2 * torch.randn_like(weight) + weight.mean().detach()
    model.save_pretrained(folder)
    newer = read_config(folder)
    (folder / "config.json").write_text(raw)
    assert read_config(folder) == newer
    return model, folder


def their_logits(model, tokens):
    return model(torch.tensor([tokens])).logits[0]


def our_logits(decoder, batch):
    return nnx.jit(lambda decoder: decoder.logits(decoder.packed(*batch[:3])))(decoder)[0]


def test_logits_of_a_tree_of_2000_tokens_in_and_out(saved, compute, tmp_path):
    model, folder = saved
    decoder = load_decoder(folder, compute)
    batch = pack([EXAMPLES])
    ours = our_logits(decoder, batch)
    tokens, positions, ends = (x[0] for x in batch[:3])
    at = np.arange(len(ends))
    leaves = at[(ends == at + 1) & (positions > 0)]
    assert sorted(positions[leaves] + 2) == [360, 500, 2000]
    for leaf in leaves:
        path = (at <= leaf) & (leaf < ends)
        theirs = their_logits(model, tokens[path].tolist()).detach()
        np.testing.assert_allclose(ours[path], theirs, atol=2e-4)

    save_decoder(decoder, tmp_path)
    again = transformers.AutoModelForCausalLM.from_pretrained(tmp_path)
    assert torch.equal(their_logits(again, PROMPT), their_logits(model, PROMPT))
    assert read_config(tmp_path) == decoder.config


@pytest.mark.parametrize("saved", ["gemma3_text"], indirect=True)
def test_adapters_on_the_top_layers_get_pefts_gradients(saved, compute, tmp_path):
    """They start inside the pattern, so the loop over layers is cut there."""
    _, folder = saved
    decoder = load_decoder(folder, compute)
    lora = LoraSettings(rank=2, layers=2)
    add_adapters(decoder, lora)
    save_adapters(decoder, tmp_path)
    top = range(len(decoder.layers))[-2:]
    modules = [f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")]
    write_adapter_config(tmp_path, str(folder), lora, modules, top)
    model = peft.AutoPeftModelForCausalLM.from_pretrained(tmp_path, is_trainable=True)
    for example in EXAMPLES[1:]:
        logits = their_logits(model, PROMPT + example.ids)[len(PROMPT) - 1 : -1]
        targets = torch.tensor(example.ids)
        torch.nn.functional.cross_entropy(logits, targets, reduction="sum").backward()

    batch = pack([EXAMPLES[1:]])
    gradient = nnx.grad(
        lambda decoder: (token_losses(decoder, batch) * batch.weights_GN).sum(),
        argnums=nnx.DiffState(0, nnx.LoRAParam),
    )
    ours = nnx.jit(gradient)(decoder)
    for number in top:
        for name in ("q_proj", "k_proj", "v_proj"):
            theirs = getattr(model.get_decoder().layers[number].self_attn, name)
            expected = theirs.lora_B["default"].weight.grad.T
            found = ours["layers"][number]["self_attn"][name]["lora_b"][...]
            np.testing.assert_allclose(found, expected, atol=1e-4 * expected.abs().max().item())


@pytest.mark.parametrize(
    ("saved", "path"),
    [*((kind, "cpu") for kind in OPTIONS), ("gemma3_text", "gpu")],
    indirect=["saved"],
)
def test_cached_decoding_within_across_and_past_the_window(saved, compute, path):
    """The GPU's kernels are interpreted. Layers with a window take plain attention there."""
    model, folder = saved
    decoder = load_decoder(folder, replace(compute, kernel="xla" if path == "cpu" else "triton"))
    engine = Engine(decoder, stop_table(["x"] * 64, TurnEnd((), ("<", ">")), ()), 2, 2)
    long = drawn(1800 if path == "cpu" else 200)
    starts = [(long, 140), (long, 5), (drawn(20), 120), (long, 300)]
    sequences = [TokenSequence(prompt, list(drawn(count))) for prompt, count in starts]
    engine.reserve(len(long) + 1)
    engine.reserve_episodes(384)
    for sequence in sequences:
        engine.ask(sequence, 20)
    finished = []
    while turns := engine.advance():
        finished += turns
        for sequence, _ in turns:
            engine.close(sequence)
    assert len(finished) == len(starts)
    for sequence, turn in finished:
        logits = their_logits(model, [*sequence.prompt, *sequence.tokens, *turn.ids])
        best = logits[-21:-1].detach().log_softmax(-1).max(-1)
        assert best.indices.tolist() == list(turn.ids)
        np.testing.assert_allclose(turn.log_probs, best.values, atol=2e-4)


@pytest.mark.parametrize("kernel", ["xla", "cudnn", "triton", "splash"])
def test_off_the_cpu_a_window_takes_plain_attention(compute, kernel):
    _, positions, ends, *_ = pack([EXAMPLES[1:], EXAMPLES[2:]])
    window = Window(positions, 150)
    q = np.random.default_rng(0).normal(size=(*ends.shape, 1, 2, 8)).astype(np.float32)

    def attended(compute):
        return jax.jit(
            lambda: packed_attention(ends, compute, window)(q, *q.transpose(3, 0, 1, 2, 4))[0]
        )()

    np.testing.assert_allclose(attended(Compute(kernel=kernel)), attended(compute), atol=1e-5)


def test_the_published_smollm3():
    config = locate("HuggingFaceTB/SmolLM3-3B").config
    assert config.pattern == (Block(), Block(), Block(), Block(rope_speed=0))
    assert (config.rope_theta, config.tie_word_embeddings) == (5e6, True)
    assert DecoderConfig.from_json(config.to_json()) == config
