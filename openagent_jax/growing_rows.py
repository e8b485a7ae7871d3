"""A new file of JSON Lines whose rows grow, and which is complete whenever we are killed."""

import contextlib
import os
import threading
from collections.abc import Callable, Hashable, Iterator

from openagent_jax.folders import create_new, write_new, write_whole
from openagent_jax.masking import masked


@contextlib.contextmanager
def growing_rows(out: str | None) -> Iterator[Callable[[Hashable, str], None]]:
    """Gives a function that puts a line in the place of the last one with its key.

    Standard output, which cannot be rewritten, gets the lines at the end.
    """
    lines: dict[Hashable, str] = {}
    spans: dict[Hashable, range] = {}  # of bytes in the file
    lock = threading.Lock()
    path = create_new(out) if out else None
    file = open(path or os.devnull, "wb", buffering=0)

    def put(key: Hashable, line: str) -> None:
        written = f"{masked(line)}\n".encode()
        with lock:
            lines[key] = f"{line}\n"
            old = spans.get(key, range(0))
            end = file.seek(0, os.SEEK_END)
            start = old.start if old.stop == end else end
            os.pwrite(file.fileno(), written.rjust(end - start), start)
            spans[key] = range(start, max(end, start + len(written)))
            if old and start == end:  # readers pass over a blank line
                os.pwrite(file.fileno(), b" " * (len(old) - 1), old.start)

    try:
        yield put
    finally:
        with lock, file:
            if path is None:
                write_new(None, lines.values())
            elif lines:
                write_whole(path, lines.values())
            else:
                path.unlink()
