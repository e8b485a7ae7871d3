"""A folder in a Cloud Storage bucket, worked on through a local copy.

Objects cannot be appended to or locked. So small files are written locally and uploaded when they
have changed, and a lease that is renewed stands in for a lock. Checkpoints go there directly.
"""

import contextlib
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import fsspec.config
from etils import epath

from openagent_jax.console import log
from openagent_jax.errors import InputError

LOCK = ".lock"
_PERIOD_SECONDS = 30
_LEASE_SECONDS = 100


class Mirror:
    def __init__(self, url: str) -> None:
        # gcsfs would remember what it has listed, and miss what others have written since.
        fsspec.config.conf.setdefault("gcs", {})["use_listings_cache"] = False
        self.remote = epath.Path(url)
        self._scratch = tempfile.TemporaryDirectory(prefix="openagent-")
        self.local = Path(self._scratch.name)
        self._known: dict[Path, tuple[int, int]] = {}  # as last uploaded or downloaded
        self._busy = threading.Lock()

    def pull(self, inside: str = "") -> list[str]:
        """Fetches the files of one folder, not those further down. Gives every entry's name."""
        folder = self.remote / inside
        with self._busy, self._explained():
            entries = [e for e in folder.iterdir() if e.name != LOCK] if folder.exists() else []
            (self.local / inside).mkdir(exist_ok=True)
            for entry in entries:
                if not entry.is_dir():
                    (copy := self.local / inside / entry.name).write_bytes(entry.read_bytes())
                    self._known[copy] = _stamp(copy)
        return [entry.name for entry in entries]

    def push(self) -> None:
        """Uploads what has changed, oldest first, and only then deletes what has gone."""
        with self._busy, self._explained():
            files = (p for p in self.local.rglob("*") if p.is_file() and p.suffix != ".partial")
            now = {path: _stamp(path) for path in files}
            for path in sorted(now, key=now.__getitem__):
                if self._known.get(path) != now[path]:
                    (self.remote / path.relative_to(self.local)).write_bytes(path.read_bytes())
            for path in self._known.keys() - now.keys():
                (self.remote / path.relative_to(self.local)).unlink(missing_ok=True)
            self._known = now

    @contextlib.contextmanager
    def kept_up(self) -> Iterator[None]:
        try:
            with _repeating(self.push):
                yield
        finally:
            self.push()

    @contextlib.contextmanager
    def lease(self) -> Iterator[None]:
        lock = self.remote / LOCK

        def renew() -> None:
            with self._explained():
                lock.write_text(str(time.time() + _LEASE_SECONDS))

        if lock.exists() and (left := float(lock.read_text()) - time.time()) > 0:
            raise InputError(
                f"another process is writing to {self.remote}; choose another --out or, if that "
                f"process was killed, try again in {left:.0f} s"
            )
        renew()
        try:
            with _repeating(renew):
                yield
        finally:
            lock.unlink(missing_ok=True)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ImportError:  # of gcsfs, which the caller explains
            raise
        except Exception as error:  # gcsfs, aiohttp and google-auth each raise their own
            raise OSError(f"{self.remote} cannot be reached: {error}") from error


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@contextlib.contextmanager
def _repeating(action: Callable[[], None]) -> Iterator[None]:
    over = threading.Event()

    def repeat() -> None:
        while not over.wait(_PERIOD_SECONDS):
            try:
                action()
            except OSError as error:
                log(f"{error}; trying again in {_PERIOD_SECONDS} s")

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
