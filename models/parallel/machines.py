"""What a run has to fit into: the devices that are here, or a machine that is only named."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import psutil

from models.attention.dense import Kernel
from openagent_jax.errors import InputError, unknown

GB = 10**9
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_CPU_INFO = Path("/proc/cpuinfo")
_GPU_GB = {"h100": 80, "h200": 141, "a100": 80}
# Of a card's memory, which JAX takes unless XLA_PYTHON_CLIENT_MEM_FRACTION is set.
_GPU_SHARE = 0.75
_AMPERE = 8.0  # the first compute capability with bfloat16, which the T4 and the V100 lack
# GB a chip, and how many of the units in a slice's name make one chip.
_TPUS = {"v4": (32, 2), "v5e": (16, 1), "v5p": (95, 2), "v6e": (32, 1)}


@dataclass(frozen=True)
class Machine:
    kind: str
    devices: int
    memory: int  # the bytes of one device that JAX may use
    accelerated: bool
    per_host: int  # devices, among which the weights of a rollout can be split
    ampere: bool = False  # whether it is an NVIDIA card from the A100 on
    bfloat16: bool = True  # whether it can compute in that
    cpu_bfloat16: bool = False  # whether it is a CPU with units for that
    triton: bool = True  # whether this JAX still has the backend that our GPU kernels need
    fused: bool = True  # False once the fused kernel has failed its check

    def __str__(self) -> str:
        return f"{self.devices} x {self.kind}"

    def precision(self, asked: str) -> str:
        if asked == "auto":
            return "bfloat16" if self.accelerated and self.bfloat16 else "float32"
        if asked == "bfloat16" and not self.bfloat16:
            raise InputError(f"a {self.kind} has no bfloat16; leave precision at auto")
        return asked

    def kernel(self, asked: str, dtype: str) -> Kernel:
        """The attention kernel that the setting `attention` comes to."""
        is_fusable_gpu = self.ampere and dtype == "bfloat16"
        if asked == "xla" or not self.fused:
            return "xla"
        if asked == "cudnn" and not is_fusable_gpu:
            raise InputError("attention=cudnn needs bfloat16 and an NVIDIA GPU from the A100 on")
        if is_fusable_gpu:
            return "triton" if asked == "auto" and self.triton else "cudnn"
        return "splash" if self.kind.startswith("TPU") else "xla"


def _nvidia_generation(device: Any) -> float | None:
    """An NVIDIA card's compute capability. Older cards go by `Tesla`, so the name can't tell."""
    capability = str(getattr(device, "compute_capability", ""))
    return float(capability) if re.fullmatch(r"\d+\.\d+", capability) else None


def _host_memory() -> int:
    """The host's memory, or a container's limit on it."""
    total = psutil.virtual_memory().total
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else "max"
    return total if limit == "max" else min(total, int(limit))


def _has_bfloat16_units() -> bool:
    """Whether this host's CPU has AVX512-BF16, as those with AMX do too. Only Linux says."""
    return _CPU_INFO.exists() and "avx512_bf16" in _CPU_INFO.read_text()


def has_triton() -> bool:
    """Looks for Pallas's Triton backend without importing Pallas, which takes a second."""
    return Path(jax.__file__).with_name("experimental").joinpath("pallas/triton.py").exists()


def present() -> Machine:
    """The devices of all hosts."""
    own = jax.local_devices()
    accelerated = own[0].platform != "cpu"
    limit = (own[0].memory_stats() or {}).get("bytes_limit") if accelerated else None
    memory = limit or _host_memory() // len(own)
    generation = _nvidia_generation(own[0])
    return Machine(
        kind=own[0].device_kind,
        devices=jax.device_count(),
        memory=memory,
        accelerated=accelerated,
        per_host=len(own),
        ampere=generation is not None and generation >= _AMPERE,
        bfloat16=generation is None or generation >= _AMPERE,
        cpu_bfloat16=not accelerated and _has_bfloat16_units(),
        triton=has_triton(),
    )


def free_memory(devices: Sequence[Any]) -> int | None:
    """The bytes that JAX can still take on the fullest of these devices. A CPU does not say."""
    statistics = [device.memory_stats() or {} for device in devices]
    if not all("bytes_limit" in each for each in statistics):
        return None
    return min(each["bytes_limit"] - each["bytes_in_use"] for each in statistics)


def named(name: str) -> Machine:
    """The machine with a name such as `h100`, `8xh100`, `4x24gb` or `v5e-16`."""
    plain = name.lower().replace(" ", "").replace("v5litepod", "v5e")
    if (tpu := re.fullmatch(rf"({'|'.join(_TPUS)})-([1-9][0-9]{{0,3}})", plain)) is not None:
        size, per_chip = _TPUS[tpu[1]]
        chips = max(1, int(tpu[2]) // per_chip)
        return Machine(f"TPU {tpu[1]}", chips, size * GB, True, min(chips, 4))
    pattern = rf"(?:([1-9][0-9]{{0,3}})x)?({'|'.join(_GPU_GB)}|([1-9][0-9]{{0,3}})gb)"
    if (gpu := re.fullmatch(pattern, plain)) is None:
        examples = [*(f"8x{g}" for g in _GPU_GB), *_GPU_GB, "4x24gb", *(f"{t}-16" for t in _TPUS)]
        raise unknown("machine", name, examples)
    size = int(gpu[3] or _GPU_GB[gpu[2]])
    kind = f"{'GPU' if gpu[3] else gpu[2].upper()} ({size} GB)"
    cards = int(gpu[1] or 1)
    return Machine(kind, cards, int(size * GB * _GPU_SHARE), True, min(cards, 8), not gpu[3])
