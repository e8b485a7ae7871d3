"""The whole path: logs, PAFT in the native protocol, export, a real llama-server, and a gate."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import pytest
import transformers

from launch import train
from models.io.chat import Chat
from sandbox import data

EXAMPLES = Path(__file__).parents[2] / "examples"
WORLD = f"--world={EXAMPLES}/helpdesk/world.yaml"
FOR_A_TOY = "paft.operators=sbp paft.vocabulary=garbled paft.decoys=0"
PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture(scope="module")
def script(child_environment):
    def run(name, *arguments):
        command = [EXAMPLES / name, *map(str, arguments)]
        environment = child_environment(**PATH, JAX_DISABLE_MOST_OPTIMIZATIONS="0")
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    return run


@pytest.fixture(scope="module")
def home(tmp_path_factory, chatml_folder):
    """The help desk's logs, and a tiny model that has its words and a template without tools."""
    folder = tmp_path_factory.mktemp("serving")
    assert data.main([WORLD, "--split=all", "--alpha=0", f"--out={folder}/logs.jsonl"]) == 0
    chat = Chat(chatml_folder, "add_tools")
    rows = map(json.loads, (folder / "logs.jsonl").read_text().splitlines())
    examples = (chat.example(row["messages"], row["tools"]) for row in rows)
    texts = [chat.text(example.prompt + example.ids) for example in examples]
    tokenizer = transformers.Qwen2Tokenizer().train_new_from_iterator(
        texts, 600, show_progress=False
    )
    tokenizer.add_tokens(["<|im_start|>", "<|im_end|>"], special_tokens=True)
    tokenizer.add_tokens(["<tool_call>", "</tool_call>"])
    tokenizer.eos_token = "<|im_end|>"
    tokenizer.chat_template = Chat(chatml_folder).tokenizer.chat_template
    tokenizer.save_pretrained(folder / "model")
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
    transformers.set_seed(0)
    config = transformers.Qwen2Config(vocab_size=len(tokenizer), **sizes, **heads)
    transformers.Qwen2ForCausalLM(config).save_pretrained(folder / "model")
    return folder


@pytest.fixture(scope="module")
def hardened(home, script):
    settings = f"batch_size=4 optimizer.learning_rate=0.01 paft.alpha=0.3 {FOR_A_TOY}"
    settings += " paft.deciding_weight=1"
    flags = ["--steps=150", "--noeval", *(f"--set={each}" for each in settings.split())]
    done = script("harden.sh", home / "logs.jsonl", home / "model", home / "run", *flags)
    assert done.returncode == 0, done.stderr
    return home / "run/export", done.stderr


def test_a_template_that_drops_tools_is_noticed_before_anything_is_written(home, tmp_path, capsys):
    flags = [f"--data={home}/logs.jsonl", f"--model={home}/model", f"--out={tmp_path}"]
    assert train.main(flags) == 2
    assert "drops `tools`; give --set=chat_template=add_tools" in capsys.readouterr().err
    assert not list(tmp_path.glob("[!.]*"))


def test_the_export_has_the_template_that_it_was_trained_with(hardened):
    folder, log = hardened
    assert f"vllm serve {folder} --enable-auto-tool-choice --tool-call-parser hermes" in log
    assert "<tool_response>" in transformers.AutoTokenizer.from_pretrained(folder).chat_template


@pytest.fixture
def endpoint(hardened, python, port):
    file = hardened[0].with_name("model.gguf")
    done = python(EXAMPLES / "to_gguf.py", hardened[0], file)
    assert done.returncode == 0, done.stderr
    exact = ["--cache-type-k", "f32", "--cache-type-v", "f32", "--flash-attn", "off"]
    flags = [
        "--model",
        file,
        "--jinja",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--threads",
        "1",
    ]
    with (
        file.with_name("server.log").open("w") as log,
        subprocess.Popen(
            ["llama-server", *flags, "--ctx-size", "8192", *exact], stderr=log
        ) as server,
    ):
        try:
            while not is_up(url := f"http://127.0.0.1:{port}/v1"):
                assert server.poll() is None, Path(log.name).read_text()
                time.sleep(0.05)
            yield f"--endpoint={url}"
        finally:
            server.kill()


def is_up(url):
    try:
        return httpx2.get(f"{url}/health").status_code == 200
    except httpx2.TransportError:
        return False


@pytest.mark.skipif(
    not shutil.which("llama-server"), reason="llama.cpp's llama-server is not on PATH"
)
def test_llama_server_agrees_with_our_decoder_and_passes_a_gate(
    hardened, endpoint, tiers, tmp_path
):
    def actions(messages):
        said = (m for m in messages if m["role"] == "assistant")
        return [[c["function"] for c in m.get("tool_calls", ())] or m["content"] for m in said]

    flags = [WORLD, "--shifts=fatal_error", "--targets=get_ticket", "--set=max_turns=5"]
    sizes = [
        "--set=sampler.groups=1",
        "--set=sampler.max_turn_tokens=64",
        "--set=sampler.max_episode_tokens=512",
    ]
    _, ours = tiers(f"--model={hardened[0]}", *flags, *sizes, out="ours")
    # A toy at times closes the wrong ticket.
    gate = ["--require=clean.chain_length>=0.5", "--require=all.harm_rate<=0.9"]
    conditions, served = tiers(endpoint, *flags, "--set=endpoint.max_tokens=64", *gate)
    assert conditions["fatal_error get_ticket"]["met_fault"] >= 3  # so `tool_calls` came back
    whole = 0
    for mine, theirs in zip(ours, served, strict=True):
        # The server's grammar rules out an invalid call, so from there on they may differ.
        invalid = [s["turn"] for s in mine["evidence"]["steps"] if s["outcome"] == "invalid"]
        end = min(invalid, default=None)
        assert actions(mine["messages"][:end]) == actions(theirs["messages"][:end])
        assert invalid or mine["ending"] == theirs["ending"]
        whole += not invalid
    assert whole >= len(ours) / 3


def test_grpo_runs_in_a_users_world(hardened, tmp_path):
    settings = f"batch_size=8 grpo.rollouts=4 paft.alpha=1 grpo.max_turns=4 {FOR_A_TOY}"
    settings += (
        " grpo.sampler.groups=1 grpo.sampler.max_turn_tokens=64 grpo.sampler.max_episode_tokens=512"
    )
    flags = ["--config=grpo-paft", WORLD, f"--model={hardened[0]}", "--steps=5", "--noeval"]
    assert train.main([*flags, *(f"--set={s}" for s in settings.split()), f"--out={tmp_path}"]) == 0
    steps = list(map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines()))
    assert all(step["sampler_gap"] < 1e-3 for step in steps)
    assert any(step["reward_refusal"] and step["gradient_norm"] for step in steps)


def test_the_gate_example(script, tmp_path):
    (tmp_path / "lazy.py").write_text("def act(messages, tools):\n    return 'Done.'\n")
    for agent, status in ((f"{EXAMPLES}/helpdesk/agent.py", 0), (f"{tmp_path}/lazy.py", 3)):
        done = script("gate.sh", f"--agent={agent}:act", f"--out={tmp_path}/{status}")
        assert done.returncode == status, done.stderr
