"""Compiled programs kept on disk, so that a second run need not compile them again."""

import os
from pathlib import Path

import jax

_MOST_BYTES = 4 * 2**30  # past this, the programs that were used longest ago go
_SHORTEST_SECONDS = 0.1


def keep_compiled() -> None:
    """Gives JAX a folder for them, unless it has one."""
    if jax.config.jax_compilation_cache_dir is not None:
        return
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    jax.config.update("jax_compilation_cache_dir", str(Path(caches, "openagent", "compiled")))
    jax.config.update("jax_compilation_cache_max_size", _MOST_BYTES)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", _SHORTEST_SECONDS)
