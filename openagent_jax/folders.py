"""Output folders, on a disk or in a bucket: claiming one, and writing crash-safe files.

All text goes out through the functions here, which mask the secrets in it.
"""

import contextlib
import json
import os
import re
import shutil
import sys
import tempfile
import time
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import filelock

from openagent_jax.errors import InputError
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.masking import masked, masker
from openagent_jax.mirror import LOCK, Mirror

RUNS = Path("runs")
FORMAT = 1
BUCKET = "gs://"
_PARTIAL = ".partial"
# How our files start, by their kind. Other tools write files with the same names.
_SIGNATURES = {
    ".json": re.compile(rb'\{\s*"format":\s*\d+\s*[,}]'),
    ".html": re.compile(rb"<!doctype html>.*content=\"default-src 'none'; style-src", re.S),
    ".xml": re.compile(rb'<\?xml.*<testsuite name="openagent: ', re.S),
    ".md": re.compile(rb"### OpenAgent: |- A: "),
    ".csv": re.compile(rb"evaluation,condition,metric,"),
    ".tex": re.compile(rb"% A: "),
}


@dataclass(frozen=True)
class Folder:
    path: Path  # for a bucket, the local copy
    mirror: Mirror | None = None
    is_temporary: bool = False

    @classmethod
    def temporary(cls) -> Self:
        """A folder that the user never hears of, and that goes when this object does."""
        folder = cls(Path(tempfile.mkdtemp(prefix="openagent-")), is_temporary=True)
        weakref.finalize(folder, shutil.rmtree, folder.path, ignore_errors=True)
        return folder

    @classmethod
    def at(cls, name: str) -> Self:
        if name.startswith(BUCKET):
            mirror = Mirror(name)
            mirror.pull()
            return cls(mirror.local, mirror)
        if "://" in name:
            raise InputError(f"{name}: only {BUCKET} and mounted storage are supported")
        return cls(Path(name).expanduser())

    def __str__(self) -> str:
        return str(self.mirror.remote if self.mirror else self.path)

    def refresh(self) -> list[str]:
        """The names of its entries. For a bucket, also fetches what other hosts have written."""
        if self.mirror:
            return self.mirror.pull()
        return [entry.name for entry in self.path.glob("*") if entry.name != LOCK]

    def publish(self) -> None:
        """Makes what has been written visible to other hosts, and to a later process."""
        if self.mirror:
            self.mirror.push()


def output_folder(out: str | None, label: str, hosts: Hosts = ALONE) -> str:
    """What `--out` names, or else a new folder whose name all hosts agree on."""
    if out:
        return out
    name = f"{label}-{time.strftime('%Y%m%d-%H%M%S')}"
    path = RUNS / name
    number = 1
    while path.exists():  # another command began in the same second
        number += 1
        path = RUNS / f"{name}-{number}"
    return hosts.gather(str(path))[0]


@contextlib.contextmanager
def claim(folder: Folder, marker: str | None, hosts: Hosts = ALONE) -> Iterator[None]:
    """Locks a folder that is new, empty, or shown to be ours by the file `marker`."""
    with contextlib.ExitStack() as held:
        if hosts.leads:
            if folder.path.is_file():
                raise InputError(f"{folder} is a file; give --out a folder")
            entries = [name for name in folder.refresh() if not name.endswith(_PARTIAL)]
            if entries and (marker not in entries or is_foreign(folder.path / str(marker))):
                raise InputError(f"{folder} holds other files; give --out a new or empty folder")
            held.enter_context(folder.mirror.lease() if folder.mirror else _lock(folder.path))
        hosts.wait()
        if folder.mirror:
            held.enter_context(folder.mirror.kept_up())
        elif not hosts.leads and LOCK not in _listing(folder.path):
            raise InputError(f"the hosts do not share {folder}; use shared or {BUCKET} storage")
        yield


def is_foreign(path: Path) -> bool:
    """Whether a file is in the way that we did not write."""
    if not path.is_file():
        return os.path.lexists(path)
    with path.open("rb") as file:
        return not _SIGNATURES[path.suffix].match(file.read(400))


def refuse_foreign(paths: Iterable[Path]) -> None:
    for path in filter(is_foreign, paths):
        raise InputError(f"{path} is not ours, and would be lost; move it, or choose another --out")


def _listing(path: Path) -> list[str]:
    """Lists a folder. That asks NFS's server, where `exists` would answer from a cache."""
    return os.listdir(path) if path.is_dir() else []


def _lock(path: Path) -> contextlib.AbstractContextManager[Any]:
    try:
        path.mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(path / LOCK).acquire(timeout=0)
    except filelock.Timeout:
        raise InputError(f"another process is writing to {path}; choose another --out") from None
    except OSError as error:
        raise InputError(f"cannot write to {path}: {error.strerror}") from error


def write_whole(path: Path, text: str | Iterable[str]) -> None:
    """Writes a file such that after a crash it is either as it was or complete."""
    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex[:8]}{_PARTIAL}")
    try:
        with partial.open("x", encoding="utf-8") as file:
            file.writelines(map(masker(), [text] if isinstance(text, str) else text))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextlib.contextmanager
def appending_rows(path: Path) -> Iterator[Callable[[Any], object]]:
    """Gives a function that adds a line of JSON to a file, at once."""
    with path.open("a", encoding="utf-8", buffering=1) as file:
        yield lambda row: file.write(masked(json.dumps(row)) + "\n")


def create_new(out: str) -> Path:
    """Makes an empty file where there is none, so that no other command can take its place."""
    path = Path(out).expanduser()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except OSError as error:
        if os.path.lexists(path):
            raise _taken(path) from None
        raise InputError(f"cannot write to {path}: {error.strerror}") from error
    return path


def _taken(path: Path) -> InputError:
    return InputError(f"{path} exists; delete it, or give --out a new file")


def write_new(out: str | None, lines: Iterable[str]) -> None:
    """Writes to a file that does not exist yet, or else to standard output."""
    if out is None:
        sys.stdout.buffer.writelines(line.encode() for line in map(masker(), lines))
        sys.stdout.buffer.flush()
        return
    path = create_new(out)
    try:
        write_whole(path, lines)
    except BaseException:
        path.unlink()
        raise


def write_json(path: Path, content: Any) -> None:
    write_whole(path, json.dumps(content, indent=2) + "\n")


def read_versioned(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
        version = content["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from error
    if version != FORMAT:
        raise InputError(f"{path} has format {version!r}; upgrade OpenAgent-JAX to read it")
    return content
