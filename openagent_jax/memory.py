"""When glibc keeps the memory that XLA has freed, and when it gives that back."""

import ctypes
import platform

import psutil

_SPARE = 1 / 3  # of the machine's memory


def reuse_freed_memory() -> None:
    """Tells glibc to keep the memory that is freed.

    XLA on CPU allocates its scratch space anew for every call. Mapping those pages each time can
    double a small model's step, and a larger one's scratch space has several GB.
    """
    if platform.libc_ver()[0] == "glibc":
        # The options' numbers in malloc.h.
        trim_threshold = -1
        mmap_max = -4
        arena_max = -8
        never = -1
        for option, value in ((trim_threshold, never), (mmap_max, 0), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(option, value)


def release_if_scarce() -> None:
    """What is kept breaks into pieces, and can grow to several times the largest scratch space."""
    memory = psutil.virtual_memory()
    if memory.available < _SPARE * memory.total and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
