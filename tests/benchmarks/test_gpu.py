import json

from benchmarks import gpu, gpu_speed
from benchmarks.work import Episode
from models.config import DecoderConfig


def test_the_gpu_checks_pass_on_a_small_models_shapes(tiny_folder, monkeypatch, capsys):
    monkeypatch.setattr(gpu, "_apart", lambda function, *arguments: function(*arguments))
    for module in ("benchmarks.gpu_checks", "train.planning.layout"):
        monkeypatch.setattr(f"{module}.PROMPT_TOKENS", 128)
        monkeypatch.setattr(f"{module}.EPISODE_TOKENS", 16)
    monkeypatch.setattr("benchmarks.gpu_checks._TURN_TOKENS", 4)
    monkeypatch.setattr("benchmarks.gpu_checks._SYSTEM", "Be brief.")
    assert gpu.main([f"--model={tiny_folder}", "--checks=bfloat16,lora,rollouts"]) == 0
    numbers, lora, rollouts = map(json.loads, capsys.readouterr().out.splitlines())
    assert 0 < numbers["gradient_error"] < 0.1
    assert len(lora["losses"]) == 3
    assert rollouts["passed"]


def test_a_speed_check_passes_only_well_ahead_of_transformers(tiny_folder, monkeypatch, capsys):
    monkeypatch.setattr(gpu, "_apart", lambda function, *arguments: function(*arguments))
    monkeypatch.setattr(gpu_speed, "PROMPT", 20)
    monkeypatch.setattr(gpu_speed, "TURNS", 1)
    monkeypatch.setattr(gpu_speed, "EPISODES", {"training": 2, "rollouts": 2})
    # The peer runs, but its speed is then set: far below ours in training, and far above after.
    run_peer, speeds = gpu._peer, {"training": 1e-6, "rollouts": 1e9}
    monkeypatch.setattr(gpu, "_peer", lambda job, *more: run_peer(job, *more) and speeds[job])
    assert gpu.main([f"--model={tiny_folder}", "--checks=lora_speed,rollout_speed"]) == 1
    printed = capsys.readouterr()
    lora, rollouts = map(json.loads, printed.out.splitlines())
    assert (lora["passed"], rollouts["passed"]) == (True, False)
    assert "failed: rollout_speed" in printed.err
    assert lora["ratio_to_transformers"] == lora["episodes_per_second"] / 1e-6
    assert rollouts["tokens_per_step"] > 2  # of two slots, so observations are read in bulk


def test_operations_match_a_count_on_paper():
    config = DecoderConfig(10, 4, 8, 2, 2, 1, 2)  # a layer has 4 x (12 + 24) weights
    episodes = [Episode([0, 0, 0], [0, 0], [False, True])] * 2
    pairs = 6 + 2 * (4 + 5)
    assert gpu_speed.operations(config, episodes) == 6 * (2 * (7 * 144 + 2 * pairs * 4) + 2 * 40)
