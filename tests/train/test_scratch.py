"""Memory is measured in a process of its own, which has glibc set up as the commands have."""

import json
import platform
import subprocess
import sys

import jax
import jax.numpy as jnp
import pytest

from benchmarks.ours import compilations
from train.scratch import Scratch

_SCRATCH = 200e6  # bytes, of the program below
_STEPS = """
import json, jax, jax.numpy as jnp
from benchmarks.work import peak_bytes
from openagent_jax.memory import reuse_freed_memory
from train.scratch import Scratch

@jax.jit
def there_and_back(x):
    _, kept = jax.lax.scan(lambda x, _: (x * 1.01, x), x, None, length=50)
    return jax.lax.scan(lambda x, y: (x / 2 + y, None), x, kept, reverse=True)[0]

reuse_freed_memory()
scratch = Scratch()
x = jnp.ones(10**6)
peaks = []
for _ in range(20):
    x = scratch.run(there_and_back, x)
    peaks.append(peak_bytes())
print(json.dumps(peaks))
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is tuned")
def test_many_steps_hold_no_more_than_one():
    peaks = json.loads(subprocess.check_output([sys.executable, "-c", _STEPS]))
    assert peaks[-1] - peaks[0] < _SCRATCH / 2


def test_asking_for_the_size_compiles_nothing_twice():
    x = jnp.arange(3.0)
    with compilations() as plainly:
        jax.jit(lambda x: 3 * x)(x)
    double = jax.jit(lambda x: 2 * x)
    scratch = Scratch()
    with compilations() as found:
        result = scratch.run(double, scratch.run(double, x))
    assert result.tolist() == [0, 4, 8]
    assert len(found) == len(plainly) > 0
