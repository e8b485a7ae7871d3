"""SmolLM2-135M-Instruct in float32, beside transformers. It is downloaded once: 270 MB."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from models.io.loading import load, load_chat
from models.io.source import locate
from models.io.weights import save_weights
from models.sampling.sampler import Sampler
from openagent_jax.agent import TurnEnd
from openagent_jax.settings import OptimizerSettings, SamplerSettings
from sandbox.protocols import TAGS
from sandbox.worlds.poi.demonstrations import clean_demonstrations
from tests.models.plain import plain_logits
from train.data.packing import pack
from train.methods.loss import sft_loss
from train.optimizer import make_optimizer, make_schedule
from train.update import Learner

SOURCE = locate("HuggingFaceTB/SmolLM2-135M-Instruct")
ROWS = [TAGS.messages(row) for row in clean_demonstrations("dev", 0)[:8]]


@pytest.fixture(scope="module")
def chat():
    return load_chat(SOURCE)


def reference(folder=None, **sizes):
    folder = folder or SOURCE.weights_folder()
    return transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32, **sizes)


def largest_difference(decoder, model, tokens):
    with torch.no_grad():
        theirs = model(torch.tensor([tokens])).logits[0].numpy()
    return np.abs(plain_logits(decoder, np.array(tokens)) - theirs).max()


@pytest.mark.usefixtures("optimised")
def test_logits_at_1000_tokens(chat, compute):
    tokens = chat.tokenizer.apply_chat_template(max(ROWS, key=len), return_dict=False)[:1000]
    assert len(tokens) == 1000
    assert largest_difference(load(SOURCE, compute), reference(), tokens) < 1e-3


def test_64_greedy_tokens(chat, compute):
    messages = [
        {"role": "system", "content": "You are a storyteller."},
        {"role": "user", "content": "Tell a long story about a lighthouse."},
    ]
    settings = SamplerSettings(groups=1, group_size=1, max_turn_tokens=64)
    sampler = Sampler(load(SOURCE, compute), chat, TurnEnd(("\0",), ("<a>", "</a>")), settings)
    sampler.submit(0, messages)
    (reply,) = sampler.poll()
    asked = chat.tokenizer.apply_chat_template(
        messages, add_generation_prompt=True, return_tensors="pt"
    )
    theirs = reference().generate(**asked, max_new_tokens=64, do_sample=False)
    assert len(reply.ids) == 64
    assert list(reply.ids) == theirs[0, -64:].tolist()


def test_three_adamw_steps_and_the_model_that_they_leave(chat, compute, tmp_path):
    """On its lowest layers, since all layers run the same code."""
    start, end = tmp_path / "start", tmp_path / "end"
    reference(num_hidden_layers=4).save_pretrained(start)
    chat.tokenizer.save_pretrained(start)
    source = locate(str(start))
    system = {"role": "system", "content": ROWS[0][0]["content"][:400]}
    examples = [chat.example([system, *messages[1:3]]) for messages in ROWS[:6]]
    groups = [examples[at : at + 2] for at in (0, 2, 4)]
    settings = OptimizerSettings(learning_rate=3e-5)
    decoder, width = load(source, replace(compute, remat=True)), pack(groups).tokens_GN.shape[1]
    learner = Learner(decoder, make_optimizer(settings, 3), sft_loss)
    ours = [learner.step([pack([group], width)])["loss"] for group in groups]

    model, theirs = reference(start), []
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0)
    for step, group in enumerate(groups):
        optimizer.param_groups[0]["lr"] = float(make_schedule(settings, 3)(step))
        optimizer.zero_grad()
        total, count = 0, int(sum(sum(example.trained) for example in group))
        for example in group:
            tokens = torch.tensor([example.prompt + example.ids])
            trained = torch.tensor([(0,) * len(example.prompt) + example.trained]).bool()
            total += model(
                tokens, labels=tokens.where(trained, -100), num_items_in_batch=count
            ).loss
        total.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), settings.clip)
        optimizer.step()
        theirs.append(total.item())
    assert ours == pytest.approx(theirs, rel=1e-4)

    end.mkdir()
    source.copy_description(end)
    save_weights(learner.decoder, end)
    assert largest_difference(learner.decoder, reference(end), examples[0].ids) < 1e-3
