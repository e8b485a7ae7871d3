"""Qwen's own vocabulary and chat templates, as the packages qwen-agent and trl hold them."""

import json
import shutil
from importlib import metadata

import optax
import pytest
from transformers import Qwen2Tokenizer
from transformers.convert_slow_tokenizer import TikTokenConverter

from launch import train
from models.io.chat import Chat
from models.io.weights import save_decoder
from models.sampling.sampler import Sampler
from openagent_jax.settings import PaftSettings, SamplerSettings
from sandbox.core.world import Setup
from sandbox.paft.epochs import Epochs
from sandbox.protocols import TAGS
from sandbox.worlds.poi.world import PoiWorld
from train.data.packing import pack
from train.methods.loss import sft_loss
from train.planning.layout import EPISODE_TOKENS, PROMPT_TOKENS
from train.update import Learner

ROWS, CALL, CALL_END, TURN = 152064, 151657, 151658, 151645
GROUPS = Epochs(PoiWorld(Setup(TAGS, "dev")), PaftSettings(), 4).make(0)
CONVERSATIONS = [TAGS.messages(row) for group in GROUPS[:40] for row in group]


def template(name):
    return metadata.distribution("trl").locate_file(f"trl/chat_templates/{name}.jinja").read_text()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    ranks = metadata.distribution("qwen-agent").locate_file("qwen_agent/utils/qwen.tiktoken")
    vocab, merges = TikTokenConverter().extract_vocab_merges_from_model(str(ranks))
    tokenizer = Qwen2Tokenizer(vocab, merges)  # which adds <|endoftext|>
    others = [f"<|other_{number}|>" for number in range(17)]  # for images and code: never used here
    tokenizer.add_tokens(["<|im_start|>", "<|im_end|>", *others[:11]], special_tokens=True)
    tokenizer.add_tokens(["<tool_call>", "</tool_call>", *others[11:]])
    tokenizer.eos_token, tokenizer.chat_template = "<|im_end|>", template("qwen2_5")
    tokenizer.save_pretrained(made := tmp_path_factory.mktemp("qwen"))
    return made


@pytest.fixture(scope="module")
def chat(folder):
    return Chat(folder)


def test_the_data_has_the_templates_ids_with_each_tag_as_one_token(chat):
    assert (len(chat.tokenizer), chat.end_of_turn) == (151665, TURN)
    examples = list(map(chat.example, CONVERSATIONS))
    for messages, example in zip(CONVERSATIONS, examples, strict=True):
        whole = chat.tokenizer.apply_chat_template(messages, return_dict=False)
        assert [*example.prompt, *example.ids] == whole
        trained = [at for at, on in zip(example.ids, example.trained, strict=True) if on]
        calls = len(messages[2::2]) - 1
        assert [trained.count(at) for at in (CALL, CALL_END, TURN)] == [calls, calls, calls + 1]
    assert not {CALL, CALL_END} & {
        *chat.between_turns([{"role": "user", "content": "<tool_call></tool_call>"}])
    }
    # What --dry_run plans for covers them.
    assert max(len(example.prompt) for example in examples) <= PROMPT_TOKENS
    assert sum(len(example.ids) for example in examples) / len(examples) <= EPISODE_TOKENS


def test_qwen3s_template_trains_only_what_was_said(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / "chat_template.jinja").write_text(template("qwen3"))
    chat, messages = Chat(tmp_path), CONVERSATIONS[0]
    example = chat.example(messages)
    trained = [at for at, on in zip(example.ids, example.trained, strict=True) if on]
    assert chat.text(trained) == "".join(m["content"] + "<|im_end|>" for m in messages[2::2])


def test_a_model_learns_a_call_and_its_turn_stops_on_the_closing_token(chat, random_decoder):
    call = '<tool_call>{"name": "f", "arguments": {}}</tool_call>'
    roles = {"system": "s", "user": "q", "assistant": call}
    messages = [{"role": role, "content": text} for role, text in roles.items()]
    learner = Learner(random_decoder(ROWS), optax.adam(0.05), sft_loss)
    batch = pack([[chat.example(messages)]])
    assert any(learner.step([batch])["loss"] < 0.02 for _ in range(60))
    sampler = Sampler(learner.decoder, chat, TAGS.turn_end, SamplerSettings(groups=1, group_size=1))
    sampler.submit(0, messages[:2])
    (reply,) = sampler.poll()
    assert (reply.text, reply.stop, reply.ids[0], reply.ids[-1]) == (call, "end", CALL, CALL_END)


def test_the_command_trains_and_evaluates_with_it(folder, random_decoder, tmp_path):
    base = shutil.copytree(folder, tmp_path / "base")
    save_decoder(random_decoder(ROWS), base)
    sizes = ["batch_size=2", "group_size=2", "eval.tasks=1", "eval.shifts=clean"]
    sizes += ["eval.sampler.groups=1", "eval.sampler.max_turn_tokens=4"]
    flags = [f"--model={base}", "--config=sft", "--steps=1", *(f"--set={size}" for size in sizes)]
    assert train.main([*flags, f"--out={tmp_path}/run"]) == 0
    assert json.loads((tmp_path / "run/metrics.jsonl").read_text())["episodes"] == 2
    episode = json.loads((tmp_path / "run/eval/episodes.jsonl").read_text())
    assert episode["ending"] == "token_limit"
