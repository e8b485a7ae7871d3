import json


def test_the_gpu_checks_run_and_pass_on_a_small_models_shapes(python, tiny_folder):
    done = python(
        "-m", "benchmarks.gpu", f"--model={tiny_folder}", "--checks=bfloat16,lora,rollouts"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    numbers, lora, rollouts = map(json.loads, done.stdout.splitlines())
    assert 0 < numbers["gradient_error"] < 0.1
    assert len(lora["losses"]) == 3
    assert rollouts["passed"]
