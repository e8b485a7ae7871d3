"""A fused kernel is used only once it has agreed with plain attention on this kind of device."""

import contextlib
import functools
import hashlib
import json
import os
import platform
import re
from importlib import metadata
from pathlib import Path
from typing import Any

import jax
import psutil

from models.attention import comparison
from models.attention.comparison import Heads, Use
from models.attention.dense import Kernel
from models.compile_cache import cache_folder
from models.config import DecoderConfig
from models.layers import Compute
from models.parallel.mesh import make_mesh
from models.sampling import caches
from openagent_jax.console import log, report
from openagent_jax.excerpts import start_of
from openagent_jax.folders import write_json
from openagent_jax.hosts import ALONE, Hosts

_COMPILERS = re.compile(r"jax|libtpu|nvidia", re.IGNORECASE)  # how their packages' names begin
_COMPILER_FLAGS = ("XLA_FLAGS", "LIBTPU_INIT_ARGS")
_MOST_HEADS = 2  # key-value heads are independent, so more would only take memory


def checked(kernel: Kernel, use: Use, dtype: str, heads: Heads, hosts: Hosts = ALONE) -> Kernel:
    """This kernel if it passes on all the hosts of a mesh, or else the plain one. All must ask."""
    passes = kernel == "xla" or _passes(kernel, use, dtype, heads)
    choices = hosts.gather(kernel if passes else "xla")
    if set(choices) == {kernel}:
        return kernel
    if passes:
        other = next(host for host, choice in enumerate(choices) if choice != kernel)
        log(f"Taking plain attention for {use}, since host {other} cannot take {kernel}.")
    return "xla"


def heads_of(config: DecoderConfig, tensor: int = 1) -> Heads:
    """The heads to check with, where so many devices share the model's."""
    key_value = min(config.num_key_value_heads // tensor, _MOST_HEADS)
    queries = config.num_attention_heads // config.num_key_value_heads
    return Heads(key_value, queries, config.head_dim)


@functools.cache
def _passes(kernel: Kernel, use: Use, dtype: str, heads: Heads) -> bool:
    compute = Compute(make_mesh(devices=jax.local_devices()[:1]), dtype, kernel=kernel)
    subject = {"kernel": kernel, "use": use, "dtype": dtype, "heads": heads, **_surroundings()}
    name = hashlib.sha256(json.dumps(subject).encode()).hexdigest()[:16]
    record = cache_folder("kernels") / f"{name}.json"
    failure = _remembered(record)
    if failure is None:
        log(f"Checking the {kernel} kernel for {use} against plain attention, once.")
        # A compiler may end the process, and the next run must not end the same way.
        _write(record, subject | {"checker": [platform.node(), os.getpid()]})
        try:
            failure = _failure(use, compute, heads)
        finally:
            with contextlib.suppress(OSError):
                record.unlink()
        if "out of memory" not in failure.lower():  # which another program may have taken
            _write(record, subject | {"failure": failure})
    if failure:
        again = f" To check it again, delete {record}." if record.exists() else ""
        report(f"Taking plain attention for {use}, since the {kernel} kernel {failure}.{again}")
    return not failure


def _surroundings() -> dict[str, Any]:
    """All else that a result depends on."""
    device = jax.local_devices()[0]
    installed = (package.metadata for package in metadata.distributions())
    versions = {f"{each['Name']} {each['Version']}" for each in installed}
    sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(caches.__file__)]
    return {
        "device": device.device_kind,
        "runtime": device.client.platform_version,
        "versions": sorted(filter(_COMPILERS.match, versions)),
        "flags": [os.environ.get(name) for name in _COMPILER_FLAGS],
        "source": hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest(),
    }


def _failure(use: Use, compute: Compute, heads: Heads) -> str:
    """What is wrong with the kernel; nothing if it passes."""
    try:
        error = comparison.error(use, compute, heads)
    except Exception as cause:  # importing, tracing and compiling raise errors of every kind
        first_line = str(cause).strip().partition("\n")[0]
        return f"failed ({type(cause).__name__}: {start_of(first_line, 300)})"
    return "" if error <= comparison.TOLERANCE else f"differs from it by {error:.0%}"


def _remembered(record: Path) -> str | None:
    """As `_failure`, or None if it is not known. Another process may be checking it just now."""
    try:
        stored = json.loads(record.read_bytes())
        if "failure" in stored:
            return str(stored["failure"])
        host, process = stored["checker"]
        has_died = host == platform.node() and not psutil.pid_exists(process)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return "was being checked when an earlier run died" if has_died else None


def _write(record: Path, content: dict[str, Any]) -> None:
    """Without a folder to write to, every run checks."""
    with contextlib.suppress(OSError):
        write_json(record, content)
