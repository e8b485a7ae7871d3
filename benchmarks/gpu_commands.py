"""The commands as a user runs them, on a model with random weights, in the working folder."""

import json
import shutil
import subprocess
import sys
import time
import zlib
from pathlib import Path
from typing import Any

import jax

from benchmarks.gpu_worker import Figures, Rows
from benchmarks.synthetic import random_decoder
from models.config import DecoderConfig
from models.io.source import NANO
from models.io.weights import save_decoder
from models.layers import Compute
from models.parallel.mesh import make_mesh
from openagent_jax.errors import RunError
from openagent_jax.excerpts import end_of
from openagent_jax.runs import Run

_TOKENIZER = ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_TRAIN = ("launch.train", "--noeval", "--out=run", "--set=monitor.chat=none")
_LORA = "--set=lora.rank=16"  # leaves memory for the checks that run meanwhile
_TURN_TOKENS = 32  # a random model never ends its turn
_LOOK_EVERY = 0.02  # seconds


def _write_model(config: DecoderConfig) -> None:
    """It has nano's tokenizer, so most rows of its embedding go unused."""
    folder = Path("model")
    folder.mkdir()
    jax.config.update("jax_platforms", "cpu")  # leaves the card's memory to the command
    compute = Compute(make_mesh(devices=jax.devices("cpu")[:1]))
    save_decoder(random_decoder(config, compute, "bfloat16"), folder)
    for name in _TOKENIZER:
        shutil.copy(NANO / name, folder)


def _command(words: tuple[str, ...]) -> list[str]:
    return [sys.executable, "-m", *words, "--model=model", "--set=precision=bfloat16"]


def _run(*words: str) -> Figures:
    """Passes the command's lines on as they come, so that a hang leaves them in the log."""
    said = ""
    with subprocess.Popen(
        _command(words), stdout=sys.stderr, stderr=subprocess.PIPE, text=True, errors="replace"
    ) as process:
        for line in process.stderr or ():
            print(line, end="", file=sys.stderr, flush=True)
            said += line
    if process.returncode:
        raise RunError(f"status {process.returncode} after: {end_of(said, 300)}")
    return {"kernel_was_refused": "Taking plain attention" in said}


def _lines(path: Path) -> list[dict[str, Any]]:
    """Those that are whole."""
    text = path.read_text() if path.exists() else ""
    return [json.loads(line) for line in text.split("\n")[:-1]]


def _series(steps: list[dict[str, Any]], *names: str) -> Figures:
    return {name: [step[name] for step in steps] for name in names}


def paft(config: DecoderConfig) -> Rows:
    """Trains all weights with the default recipe. A loss that is not finite ends the command."""
    _write_model(config)
    figures = _run(*_TRAIN, "--config=paft", "--steps=2", "--set=batch_size=4")
    run = Run.at("run")
    figures |= _series(_lines(run.metrics), "loss", "gradient_norm", "seconds")
    yield figures | {"passed": min(figures["gradient_norm"]) > 0 and run.steps() == [2]}


def resume(config: DecoderConfig) -> Rows:
    """Kills a run that is past a checkpoint. The next must take the lost steps alike."""
    _write_model(config)
    sizes = ("--steps=9", "--set=batch_size=4", "--set=checkpoint.every=3")
    words = (*_TRAIN, _LORA, "--config=sft", *sizes)
    run = Run.at("run")
    with subprocess.Popen(_command(words), stdout=sys.stderr) as process:
        while process.poll() is None and not 0 < len(run.steps()) * 3 < len(_lines(run.metrics)):
            time.sleep(_LOOK_EVERY)
        process.kill()
    saved = run.latest_step()
    lost = _lines(run.metrics)[saved:]
    if not (saved and lost):
        raise RunError(f"the run ended with status {process.returncode}, and lost no step")
    figures = _run(*words)
    steps = _lines(run.metrics)
    pairs = list(zip(lost, steps[saved:], strict=False))
    loss_gap = max(abs(again["loss"] / first["loss"] - 1) for first, again in pairs)
    same_batches = all(first["tokens"] == again["tokens"] for first, again in pairs)
    each_once = [step["step"] for step in steps] == list(range(1, 10))
    yield figures | {
        "resumed_at": saved,
        "steps_compared": len(pairs),
        "loss_gap": loss_gap,
        "passed": each_once and same_batches and loss_gap < 1e-3,
    }


def by_chance(rollout: dict[str, Any]) -> float:
    """A reward that differs within a group. By ours, a random model would learn nothing."""
    return zlib.crc32(json.dumps(rollout["messages"]).encode()) / 2**32


def grpo(config: DecoderConfig) -> Rows:
    """No token is clipped in a step's first update, if the sampler and the trainer agree."""
    _write_model(config)
    settings = (
        "batch_size=8",
        f"grpo.reward={__file__}:by_chance",
        f"grpo.sampler.max_turn_tokens={_TURN_TOKENS}",
    )
    assignments = (f"--set={setting}" for setting in settings)
    figures = _run(*_TRAIN, _LORA, "--config=grpo", "--steps=2", *assignments)
    figures |= _series(_lines(Run.at("run").metrics), "gradient_norm", "clipped_share", "seconds")
    learns = min(figures["gradient_norm"]) > 0
    yield figures | {"passed": learns and max(figures["clipped_share"]) < 0.01}


def tiers(config: DecoderConfig) -> Rows:
    _write_model(config)
    sizes = ("--tasks=8", "--shifts=error_return", f"--set=sampler.max_turn_tokens={_TURN_TOKENS}")
    figures = _run("eval.tiers", "--out=eval", *sizes)
    episodes = len(_lines(Path("eval/episodes.jsonl")))
    is_summed_up = Path("eval/results.json").exists()
    yield figures | {"episodes": episodes, "passed": episodes >= 8 and is_summed_up}
