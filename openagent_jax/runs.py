"""Output folders: the layout of a run, and claiming a folder to write to."""

import contextlib
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from openagent_jax.errors import InputError

RUNS = Path("runs")
FORMAT = 1
_LOCK = ".lock"


@dataclass(frozen=True)
class Run:
    path: Path

    @property
    def record(self) -> Path:
        return self.path / "run.json"

    @property
    def config(self) -> Path:
        return self.path / "config.yaml"

    @property
    def model(self) -> Path:
        """The starting model's configuration and tokenizer, so that the run opens without it."""
        return self.path / "model"

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    @property
    def metrics(self) -> Path:
        return self.path / "metrics.jsonl"

    @property
    def evaluation(self) -> Path:
        return self.path / "eval"

    def exists(self) -> bool:
        return self.record.is_file()

    def latest_step(self) -> int | None:
        """A checkpoint's folder gets its bare number only once it is complete."""
        names = (entry.name for entry in self.checkpoints.glob("*"))
        return max((int(name) for name in names if name.isdecimal()), default=None)

    def trained_on(self) -> tuple[str, ...]:
        """The kinds of change in its training data, and in that of the model it started from."""
        return tuple(read_versioned(self.record)["trained_on"])


def newest_run() -> Run | None:
    runs = [Run(path) for path in RUNS.glob("*")]
    trained = [run for run in runs if run.exists() and run.latest_step() is not None]
    return max(trained, key=lambda run: run.checkpoints.stat().st_mtime, default=None)


def default_folder(label: str) -> Path:
    return RUNS / f"{label}-{time.strftime('%Y%m%d-%H%M%S')}"


@contextlib.contextmanager
def claim(folder: Path, marker: str | None) -> Iterator[None]:
    """Locks a folder that is new, empty, or shown to be ours by the file `marker`."""
    if folder.is_file():
        raise InputError(f"{folder} is a file; give --out a folder")
    others = [entry for entry in folder.glob("*") if entry.name != _LOCK]
    if others and not (marker and (folder / marker).exists()):
        raise InputError(f"{folder} holds other files; give --out a new or empty folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = filelock.FileLock(folder / _LOCK).acquire(timeout=0)
    except filelock.Timeout:
        raise InputError(f"another process is writing to {folder}; choose another --out") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error
    with held:
        yield


def write_whole(path: Path, text: str) -> None:
    """After a crash, the file is either as it was or complete."""
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


def read_versioned(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
        version = content["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from error
    if version != FORMAT:
        raise InputError(f"{path} has format {version!r}; upgrade OpenAgent-JAX to read it")
    return content
