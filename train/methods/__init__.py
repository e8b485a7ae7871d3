"""The training methods, one record each. Reading these loads no JAX."""

import importlib
from dataclasses import dataclass
from types import ModuleType

from openagent_jax.configuration import Layer
from openagent_jax.errors import unknown
from openagent_jax.settings import TrainSettings


@dataclass(frozen=True)
class Method:
    # The module has the method's data and loss: `train(job)`, and for planning
    # `objective(settings)` and `empty_batch(layout)`.
    module: str
    defaults: Layer  # where they differ from the settings' own
    lora_rate: float  # adapters start at nothing, and need a higher learning rate
    suggestions: str  # the file, in a model's folder, of the settings that suit that model
    samples: bool = False  # whether it plays episodes, and so needs live tools and a sampler
    headline: str = "loss"  # the metric that the progress bar shows

    def load(self) -> ModuleType:
        return importlib.import_module(self.module)


_GRPO_DEFAULTS: Layer = {
    "steps": 280,
    "batch_size": 128,
    "checkpoint.every": 70,
    "optimizer": {"learning_rate": 1e-6, "warmup": 0, "decay": 0},
}
METHODS = {
    "sft": Method("train.methods.sft", {}, 2e-4, "openagent.yaml"),
    "grpo": Method(
        "train.methods.grpo",
        _GRPO_DEFAULTS,
        1e-5,
        "openagent-grpo.yaml",
        samples=True,
        headline="reward",
    ),
}


def method_of(settings: TrainSettings) -> Method:
    if settings.method not in METHODS:
        raise unknown("method", settings.method, METHODS)
    return METHODS[settings.method]
