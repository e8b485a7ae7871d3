"""Import, train, export, and reload in transformers and PEFT."""

import json
import shutil

import numpy as np
import peft
import pytest
import torch
import transformers

from launch import export, train
from models.io.loading import load_unmerged
from models.io.source import locate

TOKENS = np.random.default_rng(0).integers(0, 1000, 200)


def check_logits(model, run, base, compute):
    decoder = load_unmerged(locate(str(run)), compute, "float32")
    hidden, _ = decoder(TOKENS[None, None], np.arange(len(TOKENS))[None, None])
    untrained = transformers.AutoModelForCausalLM.from_pretrained(base)
    with torch.no_grad():
        theirs, before = (m(torch.tensor(TOKENS[None])).logits[0] for m in (model, untrained))
    np.testing.assert_allclose(decoder.logits(hidden)[0, 0], theirs, atol=5e-4)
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


def test_a_lora_run_merged_and_as_an_adapter(flags, tiny_folder, compute, tmp_path):
    lora = ["--steps=3", "--set=lora.rank=4", "--noeval", f"--out={tmp_path}"]
    assert train.main([*flags, *lora]) == 0
    assert export.main([str(tmp_path)]) == export.main([str(tmp_path), "--adapter"]) == 0
    merged = transformers.AutoModelForCausalLM.from_pretrained(tmp_path / "export")
    adapted = peft.AutoPeftModelForCausalLM.from_pretrained(tmp_path / "adapter")
    for model in (merged, adapted):
        check_logits(model, tmp_path, tiny_folder, compute)


@pytest.fixture
def nano_with_a_penalty(tmp_path):
    folder = shutil.copytree(locate("nano").folder, tmp_path / "base")
    sampling = {"repetition_penalty": 5.0, "do_sample": True, "temperature": 9.0}
    (folder / "generation_config.json").write_text(json.dumps(sampling))
    return folder


def test_transformers_says_what_our_sampler_said_and_stops(nano_with_a_penalty, tmp_path):
    run = tmp_path / "run"
    flags = ["--steps=1", "--set=batch_size=4", "--set=eval.tasks=1", "--set=eval.shifts=clean"]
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
