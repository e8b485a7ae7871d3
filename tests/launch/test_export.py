"""Import, train, export, and reload in transformers and PEFT."""

import json
import shutil

import numpy as np
import peft
import pytest
import torch
import transformers
from safetensors.torch import load_file

from launch import export, train
from models.io.loading import load_chat, load_unmerged
from models.io.source import locate
from models.io.weights import save_decoder
from tests.models.plain import plain_logits

TOKENS = np.random.default_rng(0).integers(0, 1000, 200)


def check_logits(model, run, base, compute):
    decoder = load_unmerged(locate(str(run)), compute, "float32")
    untrained = transformers.AutoModelForCausalLM.from_pretrained(base)
    with torch.no_grad():
        theirs, before = (m(torch.tensor(TOKENS[None])).logits[0] for m in (model, untrained))
    np.testing.assert_allclose(plain_logits(decoder, TOKENS), theirs, atol=5e-4)
    assert (theirs - before).abs().max() > 0.1


def test_a_full_run(finished, tiny_folder, compute, tmp_path, capsys):
    assert export.main([str(finished), f"--out={tmp_path}"]) == 0
    assert capsys.readouterr().out == f"{tmp_path}\n"
    model = transformers.AutoModelForCausalLM.from_pretrained(tmp_path)
    check_logits(model, finished, tiny_folder, compute)
    assert export.main([str(finished), f"--out={tmp_path}"]) == 2
    assert export.main([str(finished), "--adapter"]) == 2
    assert "has no adapter" in capsys.readouterr().err


def test_bfloat16_on_request(finished, tmp_path):
    assert export.main([str(finished), "--dtype=bfloat16", f"--out={tmp_path}"]) == 0
    assert transformers.AutoModelForCausalLM.from_pretrained(tmp_path).dtype == torch.bfloat16


def test_granite_with_lora_merged_and_as_an_adapter(
    flags, tiny_folder, random_decoder, compute, tmp_path
):
    base, run = shutil.copytree(tiny_folder, tmp_path / "base"), tmp_path / "run"
    rows = locate(str(base)).config.vocab_size
    sizes = {"attention_multiplier": 0.2, "residual_multiplier": 0.5, "logits_scaling": 2}
    save_decoder(random_decoder(rows, 2, 2, model_type="granitemoehybrid", **sizes), base)
    lora = ["--steps=1", "--set=lora.rank=4", "--set=chat_template=add_tools", "--noeval"]
    lora.append("--set=lora.layers=1")
    assert train.main([*flags, *lora, f"--model={base}", f"--out={run}"]) == 0
    assert export.main([str(run)]) == export.main([str(run), "--adapter"]) == 0
    merged = transformers.AutoModelForCausalLM.from_pretrained(run / "export")
    adapted = peft.AutoPeftModelForCausalLM.from_pretrained(run / "adapter")
    for model, ours in ((merged, run), (adapted, run), (adapted, run / "adapter")):
        check_logits(model, ours, base, compute)
    assert {name.split(".")[4] for name in adapted.state_dict() if "lora_" in name} == {"1"}
    assert export.main([str(run), "--adapter", "--dtype=bfloat16", f"--out={tmp_path}/half"]) == 0
    half = peft.AutoPeftModelForCausalLM.from_pretrained(tmp_path / "half").state_dict()
    torch.testing.assert_close(half, adapted.state_dict(), rtol=2**-8, atol=0)
    stored = load_file(tmp_path / "half/adapter_model.safetensors")
    assert {tensor.dtype for tensor in stored.values()} == {torch.bfloat16}

    # The adapter is a model to go on from, with the template that it was trained with.
    further = [f"--model={run}/adapter", "--steps=1", "--noeval", f"--out={tmp_path}/further"]
    assert train.main([*flags, *further]) == 0
    source = locate(f"{tmp_path}/further")
    assert source.config == locate(str(base)).config
    assert "<tool_response>" in load_chat(source).tokenizer.chat_template


@pytest.fixture
def nano_with_a_penalty(tmp_path):
    folder = shutil.copytree(locate("nano").folder, tmp_path / "base")
    sampling = {"repetition_penalty": 5.0, "do_sample": True, "temperature": 9.0}
    (folder / "generation_config.json").write_text(json.dumps(sampling))
    return folder


def test_transformers_says_what_our_sampler_said_and_stops(nano_with_a_penalty, few_rows, tmp_path):
    run = tmp_path / "run"
    flags = ["--steps=1", "--set=batch_size=1", "--set=eval.tasks=1", "--set=eval.shifts=clean"]
    flags += ["--set=optimizer.name=adamw", "--set=eval.sampler.groups=1", *few_rows]
    assert train.main([f"--model={nano_with_a_penalty}", *flags, f"--out={run}"]) == 0
    assert export.main([str(run)]) == 0
    messages = json.loads((run / "eval/episodes.jsonl").read_text())["messages"]
    tokenizer = transformers.AutoTokenizer.from_pretrained(run / "export")
    model = transformers.AutoModelForCausalLM.from_pretrained(run / "export")
    asked = tokenizer.apply_chat_template(
        messages[:2], add_generation_prompt=True, return_tensors="pt"
    )
    said = model.generate(**asked, max_new_tokens=200)[0, asked["input_ids"].shape[1] :]
    assert tokenizer.decode(said) == messages[2]["content"] + tokenizer.eos_token
