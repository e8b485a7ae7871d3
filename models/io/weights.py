"""A decoder's weights, in and out of safetensors files under their Hugging Face names."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jax
import numpy as np
from flax import nnx
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from models.config import read_config
from models.decoder import Decoder, abstract_decoder
from models.families import Family
from models.layers import Compute
from models.parallel.mesh import weight_sharding
from openagent_jax.errors import InputError
from openagent_jax.folders import write_json

MAX_FILE_BYTES = 4 * 10**9
_LEAVES = {"bias": "bias", "lora_a": "lora_A.weight", "lora_b": "lora_B.weight"}
_Weights = Iterable[tuple[tuple[object, ...], Any]]


def _stored_as(path: tuple[object, ...], family: Family) -> tuple[str, bool]:
    """A weight's name in the folder, and whether it is transposed there."""
    *modules, leaf = map(str, path)
    root = [] if modules == ["lm_head"] else ["model"]
    modules = [family.weight_names.get(module, module) for module in modules]
    name = ".".join([*root, *modules, _LEAVES.get(leaf, "weight")])
    return name, leaf in ("kernel", "lora_a", "lora_b")


def _open_files(folder: Path) -> dict[str, Any]:
    """The file that holds each tensor."""
    files = {}
    for file in sorted(folder.glob("model*.safetensors")):
        try:
            opened = safe_open(file, "numpy")
        except SafetensorError as error:
            raise InputError(f"{file} is damaged or cut off; fetch it again ({error})") from error
        files.update(dict.fromkeys(opened.keys(), opened))
    return files


def _read_part(stored: Any, transposed: bool, dtype: str, index: Any) -> np.ndarray:
    """A transposed part stays a view, since JAX copies that to a device faster than NumPy would."""
    part = stored[index[::-1]].T if transposed else stored[index]
    return part.astype(jax.numpy.dtype(dtype), copy=False)


def load_decoder(folder: Path, compute: Compute, dtype: str = "float32") -> Decoder:
    """Reads each device's part of each tensor straight from the files, as `dtype`."""
    assert compute.mesh is not None
    decoder = abstract_decoder(read_config(folder), compute)
    files = _open_files(folder)
    for path, weight in nnx.to_flat_state(nnx.state(decoder)):
        name, transposed = _stored_as(path, decoder.config.family)
        if name not in files:
            raise InputError(f"{folder}: no model*.safetensors file holds {name}")
        stored = files[name].get_slice(name)
        if tuple(stored.get_shape()[:: -1 if transposed else 1]) != weight.shape:
            raise InputError(f"{folder}: the shape of {name} disagrees with config.json")
        where = weight_sharding(path, weight.shape, compute.mesh)
        read = functools.partial(_read_part, stored, transposed, dtype)
        weight.set_value(jax.make_array_from_callback(weight.shape, where, read))
    return decoder


def _write_file(weights: _Weights, family: Family, file: Path, prefix: str = "") -> list[str]:
    tensors = {}
    for path, weight in weights:
        name, transposed = _stored_as(path, family)
        value = weight[...].T if transposed else weight[...]
        tensors[prefix + name] = np.ascontiguousarray(value)
    try:
        save_file(tensors, file, metadata={"format": "pt"})
    except SafetensorError as error:  # such as a full disk
        raise OSError(f"{file} could not be written: {error}") from error
    file.chmod(file.parent.stat().st_mode & 0o666)  # safetensors leaves it to its owner alone
    return list(tensors)


def save_weights(decoder: Decoder, folder: Path) -> None:
    """Writes one file at a time, so that only one file's tensors are ever copied."""
    family = decoder.config.family
    parts: list[list[Any]] = [[]]
    total = size = 0
    for path, weight in nnx.to_flat_state(nnx.state(decoder)):
        if size and size + weight.nbytes > MAX_FILE_BYTES:
            parts.append([])
            size = 0
        parts[-1].append((path, weight))
        total += weight.nbytes
        size += weight.nbytes
    if len(parts) == 1:
        _write_file(parts[0], family, folder / "model.safetensors")
        return
    files = {}
    for number, part in enumerate(parts, 1):
        name = f"model-{number:05}-of-{len(parts):05}.safetensors"
        files.update(dict.fromkeys(_write_file(part, family, folder / name), name))
    index = {"metadata": {"total_size": total}, "weight_map": files}
    write_json(folder / "model.safetensors.index.json", index)


def save_adapters(decoder: Decoder, folder: Path) -> None:
    adapters = nnx.to_flat_state(nnx.state(decoder, nnx.LoRAParam))
    file = folder / "adapter_model.safetensors"
    _write_file(adapters, decoder.config.family, file, "base_model.model.")


def save_decoder(decoder: Decoder, folder: Path) -> None:
    """Saves a decoder that was made here, with the `config.json` that it lacks."""
    save_weights(decoder, folder)
    write_json(folder / "config.json", decoder.config.to_json())
