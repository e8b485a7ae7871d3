"""Runs a step's programs on one CPU so that only one scratch space is held.

XLA takes that space as one block for each call, of several GB unless the model is tiny.
"""

import time
from typing import Any

import jax

from openagent_jax import memory

_SLACK = 2**25  # bytes, for the small blocks that are allocated before it
_FREEING = 0.01  # seconds. XLA frees the block a moment after the results are ready


class Scratch:
    def __init__(self) -> None:
        self._size = 0  # the largest so far, since mapping pages again takes time

    def run(self, program: jax.stages.Wrapped, *given: Any) -> Any:
        """Calls a jitted function, and waits for it. It is still compiled only once."""
        analysis: Any = program.lower(*given).compile().memory_analysis()
        self._size = max(self._size, analysis.temp_size_in_bytes + _SLACK)
        memory.keep_only(self._size)
        results = jax.block_until_ready(program(*given))
        time.sleep(_FREEING)
        return results
