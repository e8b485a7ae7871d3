"""Compiled programs are kept between processes."""

import os

PROGRAM = """
import os
del os.environ["JAX_COMPILATION_CACHE_DIR"]
import jax
from models import compile_cache
compile_cache._SHORTEST_SECONDS = 0
compile_cache.keep_compiled()
jax.monitoring.register_event_listener(lambda event, **_: print(event))
jax.jit(lambda x: x + 1)(1)
"""


def test_a_second_process_compiles_nothing_even_after_a_write_was_cut_off(python, tmp_path):
    folder = tmp_path / "openagent/compiled"
    folder.mkdir(parents=True)
    (folder / "cut-off-cache").write_text("half")
    first, second = (python("-c", PROGRAM, XDG_CACHE_HOME=str(tmp_path)) for _ in range(2))
    assert ("cache_hits" in first.stdout, "cache_hits" in second.stdout) == (False, True)
    assert first.stderr + second.stderr == ""


def test_without_a_folder_to_write_to_it_runs_quietly(python):
    done = python("-c", PROGRAM, XDG_CACHE_HOME=os.devnull)
    assert (done.returncode, done.stderr) == (0, "")
