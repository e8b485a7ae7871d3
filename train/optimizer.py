"""The optimizer and its schedule."""

from typing import Any

import jax
import optax

from openagent_jax.settings import OptimizerSettings


def make_schedule(settings: OptimizerSettings, steps: int) -> optax.Schedule:
    """Linear warm-up, a plateau, and linear decay to nothing. No step has a rate of zero."""
    warmup = max(1, round(settings.warmup * steps))
    decay = max(1, round(settings.decay * steps))
    rising = optax.linear_schedule(1 / warmup, 1, max(1, warmup - 1))
    falling = optax.linear_schedule(settings.learning_rate, 0, decay, max(0, steps - decay))
    return lambda step: rising(step) * falling(step)


def make_optimizer(settings: OptimizerSettings, steps: int) -> optax.GradientTransformation:
    schedule = make_schedule(settings, steps)
    if settings.name == "adamw":
        rule = optax.adamw(schedule, weight_decay=settings.weight_decay, mask=_layer_matrices)
    else:
        rule = optax.contrib.muon(
            schedule,
            weight_decay=settings.weight_decay,
            adam_b2=0.99,
            adam_learning_rate=lambda step: schedule(step) / 2,
            muon_weight_dimension_numbers=lambda weights: jax.tree.map(
                lambda chosen: optax.contrib.MuonDimensionNumbers() if chosen else None,
                _layer_matrices(weights),
            ),
        )
    return optax.chain(optax.clip_by_global_norm(settings.clip), rule)


def _layer_matrices(weights: Any) -> Any:
    """True for the layers' matrices; false for embeddings, the output head, norms and biases."""
    return jax.tree.map_with_path(
        lambda path, weight: weight.ndim == 2 and "layers" in jax.tree_util.keystr(path), weights
    )
