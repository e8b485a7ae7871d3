import json
import runpy
import shutil
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForCausalLM, Qwen2Config

import openagent_jax as oa
from models.io.chat import Chat

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = pytest.mark.filterwarnings("ignore:You are using 'rollout_func'")


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(EXAMPLES / "train_with_trl.py"))


def test_two_steps_of_trls_grpo_change_a_random_model(example, chatml_folder, tmp_path):
    folder = shutil.copytree(chatml_folder, tmp_path / "model")
    chat = Chat(folder)
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 1, "num_key_value_heads": 1}
    config = Qwen2Config(
        vocab_size=len(chat.tokenizer), hidden_size=8, intermediate_size=8, **sizes
    )
    torch.manual_seed(0)
    before = AutoModelForCausalLM.from_config(config)
    with torch.no_grad():  # so that about half of its turns end in time, and rewards differ
        before.model.embed_tokens.weight[:, 0] = 1
        before.lm_head.weight[chat.end_of_turn, 0] = 1.8
    before.save_pretrained(folder)
    flags = {"model": folder, "out": tmp_path / "out", "world": EXAMPLES / "helpdesk/world.yaml"}
    flags |= {"chat_template": "add_tools", "steps": 2, "groups": 1, "rollouts": 4}
    flags |= {"max_turn_tokens": 3, "shifts": "clean,transient_error"}
    trainer = example["main"]([f"--{key}={value}" for key, value in flags.items()])

    steps = [line for line in trainer.state.log_history if "reward" in line]
    assert len(steps) == 2
    assert any(line["reward_std"] > 0 and line["grad_norm"] > 0 for line in steps)
    after = AutoModelForCausalLM.from_pretrained(tmp_path / "out")
    assert not torch.equal(after.lm_head.weight, before.lm_head.weight)


def test_a_rollout_has_the_templates_tokens_and_trains_the_models_own(example, chatml_folder):
    def get_order(order_id: str) -> str:
        """Get an order's status."""
        return "shipped"

    call = {"name": "get_order", "arguments": {"order_id": "A1"}}
    task = {"question": "Where is A1?", "calls": [call], "expected": "shipped", "split": "train"}
    env = oa.Env(oa.World(reads=[get_order], tasks=[task]), "clean")
    chat = Chat(chatml_folder, "add_tools")
    texts = [f"<tool_call>\n{json.dumps(call)}\n</tool_call>", "It has shipped."]
    turns = [[*chat.turn(text), chat.end_of_turn] for text in texts]
    rollout = example["begin"](env, 0, chat)
    for turn in turns:
        example["take_turn"](rollout, turn, chat)

    assert rollout.ended and rollout.reward == 1.0
    trained = [token for token, mask in zip(rollout.ids, rollout.mask, strict=True) if mask]
    assert trained == turns[0] + turns[1]
    env.reset()
    observation, *_ = [env.step(text) for text in texts][-1]
    whole = chat.example(**observation)
    assert rollout.prompt + rollout.ids == [*whole.prompt, *whole.ids[:-1]]  # less a newline
