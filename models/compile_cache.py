"""Compiled programs kept on disk, so that a second run need not compile them again."""

import contextlib
import os
from pathlib import Path

import jax

_MOST_BYTES = 4 * 2**30  # past this, the programs that were used longest ago go
_SHORTEST_SECONDS = 0.1


def cache_folder(name: str) -> Path:
    """One of ours among the user's caches. It is made, if it can be."""
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(caches, "openagent", name)
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def keep_compiled() -> None:
    """Gives JAX a folder for them, unless it has one. Call it once any other hosts have joined."""
    has_folder = jax.config.values["jax_compilation_cache_dir"] is not None
    # Only the first host would write, and hosts that compile would wait for one that does not.
    if has_folder or jax.process_count() > 1:
        return
    folder = cache_folder("compiled")
    if not os.access(folder, os.W_OK):
        return
    # A kill can leave a program without its time of use, and JAX would then store no other.
    for program in folder.glob("*-cache"):
        if not program.with_name(program.name.replace("-cache", "-atime")).exists():
            program.unlink(missing_ok=True)
    jax.config.update("jax_compilation_cache_dir", str(folder))
    jax.config.update("jax_compilation_cache_max_size", _MOST_BYTES)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", _SHORTEST_SECONDS)
    jax.config.update("jax_persistent_cache_enable_xla_caches", "none")  # they have no limit
