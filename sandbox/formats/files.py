"""Opens a user's file of rows, which may be compressed, or a pipe."""

import contextlib
import gzip
import io
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, TextIO

from openagent_jax import plugins
from openagent_jax.errors import InputError, missing_path

_GZIP = b"\x1f\x8b"
_PARQUET = b"PAR1"
# How the files start that people take for a log, and that we cannot read.
_OTHERS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"BZh": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"SQLite format": "an SQLite database",
    b"ARROW1": "an Arrow file",
    b"\xff\xff\xff\xff": "an Arrow stream",
    b"\x80\x04": "a pickle",
    b"\x80\x05": "a pickle",
}
_PIPES: dict[tuple[int, int], IO[bytes]] = {}  # their content, by device and inode


def on_disk(path: Path) -> Path:
    """The path of a file that can be read again and again. A pipe's content is put in one."""
    if path.is_file():
        return path
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file in it, or join them with cat")
    if not path.exists():
        raise missing_path("the file", path)
    if not (path.is_fifo() or path.is_socket()):
        raise InputError(f"{path} is a device, not a file or a pipe")
    status = path.stat()
    key = (status.st_dev, status.st_ino)
    if key not in _PIPES:
        copy = tempfile.NamedTemporaryFile(prefix="openagent-")
        with path.open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
        copy.flush()
        _PIPES[key] = copy
    return Path(_PIPES[key].name)


def _start(path: Path) -> bytes:
    with on_disk(path).open("rb") as file:
        return file.read(16)


def is_parquet(path: Path) -> bool:
    return _start(path).startswith(_PARQUET)


@contextlib.contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    start = _start(path)
    for mark, what in _OTHERS.items():
        if start.startswith(mark):
            raise InputError(f"{path} is {what}; we read JSON, gzipped JSON and Parquet")
    binary = gzip.open(on_disk(path)) if start.startswith(_GZIP) else on_disk(path).open("rb")
    try:
        with io.TextIOWrapper(binary, encoding="utf-8-sig", errors="surrogateescape") as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged gzip file: {error}") from error


def parquet_rows(path: Path) -> Iterator[Any]:
    with plugins.extra("parquet"):
        import pyarrow
        from pyarrow import parquet
    try:
        with parquet.ParquetFile(on_disk(path)) as file:
            for batch in file.iter_batches(batch_size=64):
                yield from map(_as_json, batch.to_pylist(maps_as_pydicts="strict"))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is a damaged Parquet file: {error}") from error


def _as_json(value: Any) -> Any:
    """A Parquet value as JSON. A column gives each row all rows' keys, so nulls are left out."""
    if isinstance(value, dict):
        return {key: _as_json(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list):
        return list(map(_as_json, value))
    return value if isinstance(value, str | int | float | None) else str(value)
