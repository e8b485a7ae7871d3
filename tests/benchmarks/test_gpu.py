import json

from benchmarks import gpu, gpu_speed
from benchmarks.work import Episode
from models.config import DecoderConfig


def test_the_gpu_checks_pass_on_a_small_models_shapes(tiny_folder, monkeypatch, capsys):
    monkeypatch.setattr(gpu, "_apart", lambda function, *arguments: function(*arguments))
    for module in ("benchmarks.gpu_checks", "train.planning.layout"):
        monkeypatch.setattr(f"{module}.PROMPT_TOKENS", 128)
        monkeypatch.setattr(f"{module}.EPISODE_TOKENS", 16)
    assert gpu.main([f"--model={tiny_folder}", "--checks=bfloat16,lora,rollouts"]) == 0
    numbers, lora, rollouts = map(json.loads, capsys.readouterr().out.splitlines())
    assert 0 < numbers["gradient_error"] < 0.1
    assert len(lora["losses"]) == 3
    assert rollouts["passed"]


def test_the_speed_checks_run_beside_transformers(tiny_folder, monkeypatch, capsys):
    monkeypatch.setattr(gpu, "_apart", lambda function, *arguments: function(*arguments))
    monkeypatch.setattr(gpu_speed, "PROMPT", 20)
    monkeypatch.setattr(gpu_speed, "TURNS", 1)
    monkeypatch.setattr(gpu_speed, "EPISODES", {"training": 2, "rollouts": 2})
    status = gpu.main([f"--model={tiny_folder}", "--checks=lora_speed,rollout_speed"])
    lora, rollouts = map(json.loads, capsys.readouterr().out.splitlines())
    assert status == (0 if lora["passed"] and rollouts["passed"] else 1)
    assert lora["ratio_to_transformers"] > 0
    assert rollouts["tokens_per_step"] >= 2


def test_operations_match_a_count_on_paper():
    config = DecoderConfig(10, 4, 8, 2, 2, 1, 2)  # a layer has 4 x (12 + 24) weights
    episodes = [Episode([0, 0, 0], [0, 0], [False, True])] * 2
    pairs = 6 + 2 * (4 + 5)
    assert gpu_speed.operations(config, episodes) == 6 * (2 * (7 * 144 + 2 * pairs * 4) + 2 * 40)
