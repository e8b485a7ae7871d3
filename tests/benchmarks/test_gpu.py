import json

from benchmarks import gpu


def test_the_gpu_checks_pass_on_a_small_models_shapes(tiny_folder, monkeypatch, capsys):
    monkeypatch.setattr(gpu, "_apart", lambda function, *arguments: function(*arguments))
    assert gpu.main([f"--model={tiny_folder}", "--checks=bfloat16,lora,rollouts"]) == 0
    numbers, lora, rollouts = map(json.loads, capsys.readouterr().out.splitlines())
    assert 0 < numbers["gradient_error"] < 0.1
    assert len(lora["losses"]) == 3
    assert rollouts["passed"]
