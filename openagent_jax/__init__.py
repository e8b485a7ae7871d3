"""Find out whether a tool-using LLM agent survives change, and train one that does.

The names in `__all__` are the public Python API. The package's modules hold what the other
packages share, and are internal.
"""

from openagent_jax.api import augment, compare, evaluate, hardened, load, train
from openagent_jax.boundaries.wrapper import boundary
from openagent_jax.env import Env
from openagent_jax.errors import InputError, LostError, RunError
from openagent_jax.worlds import World

__all__ = [
    "Env",
    "InputError",
    "LostError",
    "RunError",
    "World",
    "augment",
    "boundary",
    "compare",
    "evaluate",
    "hardened",
    "load",
    "train",
]
