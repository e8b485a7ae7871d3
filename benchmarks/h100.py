"""H100s for XLA's GPU compiler to compile for, on a machine that has none."""

import importlib.metadata
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from openagent_jax.console import log
from openagent_jax.errors import RunError

# NVIDIA's figures for the SXM card, a second: dense bfloat16 operations, bytes of memory, and
# bytes through NVLink in each direction.
FLOPS = 989e12
MEMORY_BANDWIDTH = 3.35e12
LINK_BANDWIDTH = 450e9
_TARGET = """
platform_name: "CUDA"
device_description_str: "NVIDIA H100 80GB HBM3"
dnn_version_info { major: 9 minor: 10 }
gpu_device_info {
  cuda_compute_capability { major: 9 }
  core_count: 132
  fpus_per_core: 128
  clock_rate_ghz: 1.98
  device_memory_size: 84942979072
  memory_bandwidth: 3352320000000
  l2_cache_size: 52428800
  threads_per_warp: 32
  threads_per_block_limit: 1024
  threads_per_core_limit: 2048
  registers_per_block_limit: 65536
  registers_per_core_limit: 65536
  shared_memory_per_block: 49152
  shared_memory_per_block_optin: 232448
  shared_memory_per_core: 233472
  block_dim_limit_x: 2147483647
  block_dim_limit_y: 65535
  block_dim_limit_z: 65535
}
"""


def use_compiler(folder: Path) -> None:
    """Installs the compiler that matches JAX in a folder. Call it before JAX is imported."""
    version = importlib.metadata.version("jaxlib")
    if not version.startswith("0.10."):
        raise RunError(f"JAX {version} compiles our kernels only with a GPU; install jax==0.10.2")
    target = folder.resolve() / version
    complete = target / "complete"
    if not complete.exists():
        log(f"Installing XLA's GPU compiler in {target}")
        plugins = (f"jax-cuda12-{part}=={version}" for part in ("pjrt", "plugin"))
        needs = [*plugins, "nvidia-cuda-nvcc-cu12", "nvidia-cuda-runtime-cu12"]
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade"]
        if subprocess.run([*pip, f"--target={target}", *needs]).returncode:
            raise RunError("XLA's GPU compiler could not be installed; it needs Linux")
        complete.touch()
    sys.path.append(str(target))
    os.environ["JAX_PLATFORMS"] = "cpu"
    os.environ["XLA_FLAGS"] = f"--xla_gpu_cuda_data_dir={target}/nvidia/cuda_nvcc"


def devices(count: int) -> list[Any]:
    from jax.experimental import topologies

    shape = f"1x1x{count}"
    return topologies.get_topology_desc(
        platform="cuda", target_config=_TARGET, topology=shape
    ).devices
