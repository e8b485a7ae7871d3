"""Opens a user's file of rows, which may be compressed, or a pipe."""

import contextlib
import io
import json
import lzma
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, TextIO

import fsspec

from openagent_jax.errors import InputError, missing_path

MAX_CHARACTERS = 20_000_000  # of a file that is read whole
_PARQUET = b"PAR1"
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "xz"}
# How the files start that people take for rows, and that we cannot read.
_OTHERS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet; unpack it, or save it as CSV",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it",
    b"SQLite format": "an SQLite database; export it as JSON",
    b"ARROW1": "an Arrow file; export it as JSON or Parquet",
    b"\xff\xff\xff\xff": "an Arrow stream; export it as JSON or Parquet",
    b"\x80\x04": "a pickle; export it as JSON",
    b"\x80\x05": "a pickle; export it as JSON",
}
_UNDECODED = re.compile("[\udc80-\udcff]")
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
    """A byte that is no UTF-8 becomes a lone surrogate, so that a reader can name its line."""
    start = _start(path)
    for mark, what in _OTHERS.items():
        if start.startswith(mark):
            raise InputError(f"{path} is {what}")
    compression = next((n for mark, n in _COMPRESSIONS.items() if start.startswith(mark)), None)
    try:
        with on_disk(path).open("rb") as stored:
            binary = fsspec.compression.compr[compression](stored, mode="rb")
            encoding = json.detect_encoding(binary.peek(4))
            with io.TextIOWrapper(binary, encoding, errors="surrogateescape") as file:
                yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is a damaged {compression or 'text'} file: {error}") from error


def read_text(path: Path) -> str:
    with open_text(path) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path} has more than {MAX_CHARACTERS:,} characters")
    if undecoded := _UNDECODED.search(text):
        line = text.count("\n", 0, undecoded.start()) + 1
        raise InputError(f"{path}, line {line}: it is not UTF-8; save the file as UTF-8")
    return text


def parquet_rows(path: Path) -> Iterator[Any]:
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
