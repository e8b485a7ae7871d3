"""When glibc keeps the memory that XLA has freed, and when it gives that back.

Only a process that is our own is tuned. In any other, glibc gives large blocks back by itself.
"""

import contextlib
import ctypes
import mmap
import platform
import threading
from collections.abc import Iterator

import psutil

_SPARE = 1 / 3  # of the machine's memory
_STRETCH = 2**33  # bytes at most. Linux refuses to fork a heap that is larger than the machine
_HAS_GLIBC = platform.libc_ver()[0] == "glibc"
_KEEPS = threading.Event()  # is set once freed memory is kept
# As in sys/mman.h. An older kernel refuses these, which costs only time.
_MADV_HUGEPAGE = 14
_MADV_POPULATE_WRITE = 23


def reuse_freed_memory() -> None:
    """Tells glibc to keep the memory that is freed.

    XLA on CPU allocates its scratch space anew for every call. Mapping those pages each time can
    double a small model's step.
    """
    if _HAS_GLIBC:
        # The options' numbers in malloc.h.
        trim_threshold = -1
        mmap_max = -4
        arena_max = -8
        never = -1
        for option, value in ((trim_threshold, never), (mmap_max, 0), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(option, value)
        _KEEPS.set()
        _ask_for_huge_pages()


def keep_only(size: int) -> None:
    """Keeps one free block of so many bytes ready for use, and gives the rest back.

    glibc often fails to fit an aligned block into the hole that an equal one has left, and would
    then hold both.
    """
    if _KEEPS.is_set():
        with _block(size) as address:
            release()
            _advise(address, size, _MADV_HUGEPAGE)
            _advise(address, size, _MADV_POPULATE_WRITE)


def release() -> None:
    """Gives all the freed memory back to the system."""
    if _HAS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
    if _KEEPS.is_set():
        _ask_for_huge_pages()


def release_if_scarce() -> None:
    """What is kept breaks into pieces, and can grow to several times what is in use."""
    memory = psutil.virtual_memory()
    if memory.available < _SPARE * memory.total:
        release()


def _ask_for_huge_pages() -> None:
    """Linux maps those several times as fast, and a processor finds them sooner.

    Only addresses that the heap has can be marked, so it is stretched first. That takes no memory.
    """
    size = min(_STRETCH, psutil.virtual_memory().available // 4)
    with _block(size) as address:
        _advise(address, size, _MADV_HUGEPAGE)


@contextlib.contextmanager
def _block(size: int) -> Iterator[int]:
    """The address of so many bytes of the heap, or 0 if they are refused."""
    libc = ctypes.CDLL(None)
    libc.malloc.restype = ctypes.c_void_p
    address = libc.malloc(ctypes.c_size_t(size))
    try:
        yield address or 0
    finally:
        libc.free(ctypes.c_void_p(address))


def _advise(address: int, size: int, advice: int) -> None:
    if address:
        page = address - address % mmap.PAGESIZE
        ctypes.CDLL(None).madvise(ctypes.c_void_p(page), ctypes.c_size_t(size), advice)
