"""Our trainer and our decoder as contenders, laid out as the commands lay them out."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np
from flax import nnx

from benchmarks.work import GROUP, GRPO_RATE, LEARNING_RATE, REWARDS, Episode, Result, Work, timed
from models.decoder import Decoder
from models.io.chat import Example
from models.io.loading import load
from models.io.source import locate
from models.parallel import machines
from models.sampling.engine import Engine, TokenSequence
from models.sampling.serving import rollout_compute
from models.sampling.stopping import START
from openagent_jax.memory import reuse_freed_memory
from openagent_jax.settings import EvalSettings, OptimizerSettings, TrainSettings
from train.data.packing import pack
from train.data.pipeline import Share, assemble
from train.methods import grpo, policy
from train.methods.loss import sft_loss, token_losses
from train.optimizer import make_optimizer
from train.planning.plan import make_plan
from train.update import Learner

_SLOTS = 32  # as by default, but in one group, since there is one prompt
_COMPILING = ("jaxpr_to_mlir_module_duration", "backend_compile_duration")


@contextlib.contextmanager
def compilations() -> Iterator[list[float]]:
    """Collects their seconds. Tracing is left out, since JAX counts nested traces twice."""
    found: list[float] = []

    def listen(event: str, duration_secs: float, **_: Any) -> None:
        found.extend([duration_secs] * event.endswith(_COMPILING))

    jax.monitoring.register_event_duration_secs_listener(listen)
    try:
        yield found
    finally:
        jax.monitoring.unregister_event_duration_listener(listen)


def timed_apart(function: Callable[[], Any], repeats: int) -> tuple[Result, list[Any]]:
    """As `timed`, with compilation taken out of each call's time."""
    result = Result([])
    values = []
    for _ in range(repeats):
        with compilations() as compiling:
            (seconds,), found = timed(function, 1)
        result.seconds.append(seconds - sum(compiling))
        result.compile_seconds += sum(compiling)
        values += found
    return result, values


def examples(episodes: list[Episode]) -> list[Example]:
    return [Example(tuple(e.prompt), tuple(e.ids), tuple(e.trained)) for e in episodes]


def train(work: Work) -> Result:
    reuse_freed_memory()
    source = locate(work.folder)
    share = Share({0: examples(work.episodes)}, len(work.episodes))
    settings = TrainSettings(precision=work.precision)
    layout = make_plan(source.config, settings, machines.present()).layout
    constant = OptimizerSettings(learning_rate=LEARNING_RATE, warmup=0, decay=0)
    optimizer = make_optimizer(constant, work.repeats + 1)
    learner = Learner(load(source, layout.compute()), optimizer, sft_loss)
    result, steps = timed_apart(lambda: learner.step(assemble(share, layout).batches), work.repeats)
    result.losses = [step["loss"] for step in steps]
    return result


def episode_losses(work: Work) -> Result:
    """For checking a peer that trains on a sample, and weighs its episodes alike."""
    source = locate(work.folder)
    decoder = load(source, rollout_compute(source.config, EvalSettings()))
    batch = pack([[example] for example in examples(work.episodes)])
    losses = nnx.jit(token_losses)(decoder, batch).sum(1) / batch.weights_GN.sum(1)
    return Result([], episode_losses=losses.tolist())


def play(engine: Engine, episodes: list[Episode]) -> list[list[int]]:
    scripts = {TokenSequence(tuple(episode.prompt)): episode.turns() for episode in episodes}
    written: dict[TokenSequence, list[int]] = {sequence: [] for sequence in scripts}

    def go_on(sequence: TokenSequence) -> None:
        if turn := next(scripts[sequence], None):
            sequence.tokens += turn[0]
            engine.ask(sequence, turn[1])
        else:
            engine.close(sequence)

    for sequence in scripts:
        go_on(sequence)
    while finished := engine.advance():
        for sequence, turn in finished:
            sequence.tokens += turn.ids
            written[sequence] += turn.ids
            go_on(sequence)
    return list(written.values())


def never_stop(vocabulary: int) -> np.ndarray:
    return np.full((vocabulary, 1), START, np.int16)


def _play_afresh(decoder: Decoder, slots: int, episodes: list[Episode]) -> list[list[int]]:
    """A new engine reads the prompt, and drafts from no earlier repeat."""
    engine = Engine(decoder, never_stop(decoder.config.vocab_size), 1, slots)
    engine.reserve_episodes(max(len(episode.ids) for episode in episodes))  # as for llama.cpp
    return play(engine, episodes)


def roll_out(work: Work) -> Result:
    reuse_freed_memory()
    source = locate(work.folder)
    compute = rollout_compute(source.config, EvalSettings(precision=work.precision))
    decoder = load(source, compute, compute.dtype)
    result, written = timed_apart(
        lambda: _play_afresh(decoder, _SLOTS, work.episodes), work.repeats
    )
    result.tokens = written[0]
    return result


def grpo_step(work: Work) -> Result:
    """Rollouts and the update. Greedy, so that a peer's tokens and gradient can be compared."""
    reuse_freed_memory()
    source = locate(work.folder)
    count = len(work.episodes)
    settings = TrainSettings(method="grpo", batch_size=count, precision=work.precision)
    layout = make_plan(source.config, settings, machines.present()).layout
    constant = OptimizerSettings(learning_rate=GRPO_RATE, warmup=0, decay=0)
    optimizer = make_optimizer(constant, work.repeats + 1)
    learner = Learner(load(source, layout.compute()), optimizer, policy.objective(settings.grpo))

    def step() -> tuple[list[list[int]], float]:
        decoder = learner.for_rollouts(learner.decoder.compute)
        written = _play_afresh(decoder, count, work.episodes)
        played = examples([e.as_played(ids) for e, ids in zip(work.episodes, written, strict=True)])
        rollouts = [
            policy.Sampled(**vars(e), written=tuple(ids), log_probs=(policy.GIVEN,) * len(ids))
            for e, ids in zip(played, written, strict=True)
        ]
        gains = policy.advantages(REWARDS) * (count // GROUP)
        return written, grpo.learn(learner, rollouts, gains, settings.grpo, layout)["gradient_norm"]

    result, steps = timed_apart(step, work.repeats)
    result.tokens = steps[0][0]
    result.gradient_norms = [norm for _, norm in steps]
    return result
