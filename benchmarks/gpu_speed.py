"""Our speed and memory on one GPU, beside its limits and transformers, on random weights."""

import dataclasses
import statistics

import jax
import numpy as np

from benchmarks.gpu_worker import Figures, Rows
from benchmarks.ours import examples, never_stop, play, timed_apart
from benchmarks.synthetic import random_decoder, random_group
from benchmarks.work import Episode, timed
from models.compile_cache import keep_compiled
from models.config import DecoderConfig
from models.lora import add_adapters
from models.parallel import machines
from models.sampling.engine import Engine
from models.sampling.serving import rollout_compute
from openagent_jax.settings import EvalSettings, LoraSettings, TrainSettings
from train.data.packing import pack
from train.data.pipeline import Share, assemble
from train.methods.loss import sft_loss
from train.optimizer import make_optimizer
from train.planning import layout as planned
from train.planning.plan import Plan, make_plan, with_checked_kernel, with_compilers_figure
from train.update import Learner

# About the sandbox's sizes: the prompt, the turns of an episode, and what is read and written.
PROMPT = 880
TURNS = 4
READ = 22
WRITTEN = 28
EPISODES = {"training": 16, "rollouts": 64}
_STEPS = 6
# NVIDIA's figures for the SXM cards: dense bfloat16 operations, and bytes, a second.
_CARDS = {"H100 80GB HBM3": (989e12, 3.35e12), "H200": (989e12, 4.8e12)}


def episodes_for(job: str, config: DecoderConfig, seed: int = 0) -> list[Episode]:
    prompt = np.random.default_rng(0).integers(1, config.vocab_size, PROMPT).tolist()
    trained = ([False] * READ + [True] * WRITTEN) * TURNS
    own = np.random.default_rng(1 + seed).integers(
        1, config.vocab_size, (EPISODES[job], len(trained))
    )
    return [Episode(prompt, ids, trained) for ids in own.tolist()]


def _card() -> tuple[float, float] | None:
    kind = jax.local_devices()[0].device_kind
    return next((limits for name, limits in _CARDS.items() if kind.endswith(name)), None)


def operations(config: DecoderConfig, episodes: list[Episode]) -> int:
    """Of a full training step, with the prompt once, and no padding, masked keys or remat."""
    prompt = len(episodes[0].prompt)
    lengths = [len(episode.ids) for episode in episodes]
    pairs = prompt * sum(lengths) + sum(n * (n + 1) // 2 for n in (prompt, *lengths))
    layer = (prompt + sum(lengths)) * config.layer_parameters
    layer += 2 * pairs * config.num_attention_heads * config.head_dim
    head = sum(sum(e.trained) for e in episodes) * config.vocab_size * config.hidden_size
    return 6 * (config.num_hidden_layers * layer + head)


def training(config: DecoderConfig, rank: int) -> Rows:
    """Times the usual step, and then holds the memory of the largest against `--dry_run`'s."""
    keep_compiled()
    settings = TrainSettings(steps=_STEPS + 1, precision="bfloat16", lora=LoraSettings(rank=rank))
    plan = with_checked_kernel(make_plan(config, settings, machines.present()))
    layout = plan.layout
    decoder = random_decoder(config, layout.compute(), layout.dtype if rank else "float32")
    add_adapters(decoder, settings.lora)
    learner = Learner(decoder, make_optimizer(settings.optimizer, settings.steps), sft_loss)
    episodes = episodes_for("training", config)
    batches = assemble(Share({0: examples(episodes)}, len(episodes)), layout).batches
    result, steps = timed_apart(lambda: learner.step(batches), _STEPS)
    losses = [step["loss"] for step in steps]
    seconds = statistics.median(result.seconds[1:])
    card = None if rank else _card()
    share = card and operations(config, episodes) / seconds / card[0]
    yield {
        "layout": dataclasses.asdict(layout),
        "episodes_per_second": len(episodes) / seconds,
        "compile_seconds": result.compile_seconds,
        "share_of_peak": share,
        "losses": losses,
        "passed": losses[-1] < losses[0] and (share is None or share >= 0.5),
    }
    yield _memory(plan, learner)


def _memory(plan: Plan, learner: Learner) -> Figures:
    """A CPU keeps no count of its peak."""
    layout = plan.layout
    count = (layout.tokens - planned.PROMPT_TOKENS) // planned.EPISODE_TOKENS
    group = random_group(plan.config, count, planned.PROMPT_TOKENS, planned.EPISODE_TOKENS)
    learner.step([pack([group] * layout.rows, layout.tokens)])
    peak = (jax.local_devices()[0].memory_stats() or {}).get("peak_bytes_in_use")
    promised = with_compilers_figure(plan).memory
    return {
        "estimated_bytes": plan.memory,
        "dry_run_bytes": promised,
        "peak_bytes": peak,
        "passed": peak is None or abs(peak / promised - 1) <= 0.2,
    }


def rollouts(config: DecoderConfig) -> Rows:
    """Random weights may repeat themselves, which flatters drafts: see `tokens_per_step`."""
    compute = rollout_compute(config, EvalSettings(precision="bfloat16"))
    count = EPISODES["rollouts"]
    decoder = random_decoder(config, compute, compute.dtype)
    engine = Engine(decoder, never_stop(config.vocab_size), 1, count)
    play(engine, episodes_for("rollouts", config, seed=1))  # compiles
    engine.steps = 0
    (seconds,), _ = timed(lambda: play(engine, episodes_for("rollouts", config)), 1)
    own = TURNS * (READ + WRITTEN)
    step = seconds / engine.steps
    card = _card()
    # What a step must read: the layers, the head, the prompt's cache and half-full episodes'.
    token = 2 * config.num_key_value_heads * config.head_dim
    read = config.num_hidden_layers * (config.layer_parameters + token * (PROMPT + count * own / 2))
    over = card and step * card[1] / (2 * (read + config.vocab_size * config.hidden_size))
    yield {
        "kernel": compute.kernel,
        "episodes_per_second": count / seconds,
        "step_seconds": step,
        "tokens_per_step": count * own / engine.steps,
        "times_the_bandwidth_bound": over,
        "passed": over is None or over <= 1.5,
    }


def training_peer(config: DecoderConfig, rank: int, ours: float | None) -> Rows:
    from benchmarks.peers import random_weights  # only this needs PyTorch

    theirs = random_weights.training(config.to_json(), episodes_for("training", config), rank)
    yield _beside(theirs, ours, aim=3)


def rollouts_peer(config: DecoderConfig, ours: float | None) -> Rows:
    from benchmarks.peers import random_weights

    theirs = random_weights.rollouts(config.to_json(), episodes_for("rollouts", config))
    yield _beside(theirs, ours, aim=5)


def _beside(theirs: float, ours: float | None, aim: float) -> Figures:
    """Without our own speed there is no ratio, and nothing that could fail."""
    ratio = ours and ours / theirs
    passed = ratio is None or ratio >= aim
    return {"episodes_per_second": theirs, "our_ratio": ratio, "passed": passed}
