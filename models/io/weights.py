"""A decoder's weights, in and out of safetensors files under their Hugging Face names."""

from pathlib import Path
from typing import Any

import jax
import numpy as np
from flax import nnx
from huggingface_hub import split_state_dict_into_shards_factory
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from models.config import read_config
from models.decoder import Decoder, abstract_decoder
from models.families import Family
from models.io.adapter_config import read_adapter_config
from models.io.source import ADAPTER_FILES, MODEL_FILES
from models.layers import Compute
from models.lora import adapted, adapter_shapes
from models.parallel.mesh import weight_sharding
from openagent_jax.errors import InputError
from openagent_jax.folders import write_json

MAX_FILE_BYTES = 4 * 10**9
_LEAVES = {"bias": "bias", "lora_a": "lora_A.weight", "lora_b": "lora_B.weight"}
_PEFT_PREFIX = "base_model.model."
_Path = tuple[object, ...]


def _stored_as(path: _Path, family: Family) -> tuple[str, bool]:
    """A weight's name in the folder, and whether it is transposed there."""
    *modules, leaf = map(str, path)
    root = [] if modules == ["lm_head"] else ["model"]
    modules = [family.weight_names.get(module, module) for module in modules]
    name = ".".join([*root, *modules, _LEAVES.get(leaf, "weight")])
    return name, leaf in ("kernel", "lora_a", "lora_b")


class _Reader:
    """Reads each device's part of each tensor straight from a folder's files."""

    def __init__(self, folder: Path, pattern: str, decoder: Decoder, prefix: str = "") -> None:
        self._folder = folder
        self._pattern = pattern
        self._decoder = decoder
        self._prefix = prefix
        self.unread: dict[str, Any] = {}  # the file that holds each tensor
        for file in sorted(folder.glob(pattern)):
            try:
                opened = safe_open(file, "numpy")
            except SafetensorError as error:
                cause = f"{file} is damaged or cut off; fetch it again ({error})"
                raise InputError(cause) from error
            self.unread.update(dict.fromkeys(opened.keys(), opened))

    def has(self, path: _Path) -> bool:
        return self._prefix + _stored_as(path, self._decoder.config.family)[0] in self.unread

    def read(self, path: _Path, shape: tuple[int, ...], dtype: str) -> jax.Array:
        name, transposed = _stored_as(path, self._decoder.config.family)
        name = self._prefix + name
        if name not in self.unread:
            raise InputError(f"{self._folder}: no {self._pattern} file holds {name}")
        stored = self.unread.pop(name).get_slice(name)
        if tuple(stored.get_shape()[:: -1 if transposed else 1]) != shape:
            raise InputError(f"{self._folder}: the shape of {name} disagrees with config.json")

        def part(index: Any) -> np.ndarray:
            # It stays a view, since JAX copies that to a device faster than NumPy would.
            view = stored[index[::-1]].T if transposed else stored[index]
            return view.astype(jax.numpy.dtype(dtype), copy=False)

        mesh = self._decoder.compute.mesh
        assert mesh is not None
        return jax.make_array_from_callback(shape, weight_sharding(path, shape, mesh), part)


def load_decoder(folder: Path, compute: Compute, dtype: str = "float32") -> Decoder:
    decoder = abstract_decoder(read_config(folder), compute)
    reader = _Reader(folder, MODEL_FILES, decoder)
    for path, weight in nnx.to_flat_state(nnx.state(decoder)):
        weight.set_value(reader.read(path, weight.shape, dtype))
    return decoder


def load_adapters(decoder: Decoder, folder: Path) -> None:
    """Adds those of a PEFT folder, which may leave out some layers and matrices."""
    config = read_adapter_config(folder)
    reader = _Reader(folder, ADAPTER_FILES, decoder, _PEFT_PREFIX)
    if not reader.unread:
        raise InputError(f"{folder} has no weights in {ADAPTER_FILES}; save it as safetensors")
    for path, linear in adapted(decoder):
        if reader.has((*path, "lora_a")):
            for name, shape in adapter_shapes(linear, config.rank).items():
                setattr(linear, name, nnx.LoRAParam(reader.read((*path, name), shape, "float32")))
            linear.lora_scale = config.scale
    if reader.unread:
        raise InputError(
            f"{folder} holds {min(reader.unread)}, which is no adapter of a matrix in its base's "
            "layers; check the base that it names, or merge it with PEFT first"
        )


def _by_stored_name(decoder: Decoder, kind: type, prefix: str = "") -> dict[str, np.ndarray]:
    """The weights of this kind. On a CPU these are views, and no copies."""
    tensors = {}
    for path, weight in nnx.to_flat_state(nnx.state(decoder, kind)):
        name, transposed = _stored_as(path, decoder.config.family)
        value = np.asarray(weight[...])
        tensors[prefix + name] = value.T if transposed else value
    return tensors


def _write_file(tensors: dict[str, np.ndarray], file: Path) -> None:
    contiguous = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
    try:
        save_file(contiguous, file, metadata={"format": "pt"})
    except SafetensorError as error:  # such as a full disk
        raise OSError(f"{file} could not be written: {error}") from error
    file.chmod(file.parent.stat().st_mode & 0o666)  # safetensors leaves it to its owner alone


def save_weights(decoder: Decoder, folder: Path) -> None:
    """Writes one file at a time, so that only one file's tensors are ever copied."""
    tensors = _by_stored_name(decoder, nnx.Param)
    split = split_state_dict_into_shards_factory(
        tensors,
        get_storage_size=lambda tensor: tensor.nbytes,
        filename_pattern="model{suffix}.safetensors",
        max_shard_size=MAX_FILE_BYTES,
    )
    for file, names in split.filename_to_tensors.items():
        _write_file({name: tensors[name] for name in names}, folder / file)
    if split.is_sharded:
        index = {"metadata": split.metadata, "weight_map": split.tensor_to_filename}
        write_json(folder / "model.safetensors.index.json", index)


def save_adapters(decoder: Decoder, folder: Path, dtype: str = "float32") -> None:
    tensors = _by_stored_name(decoder, nnx.LoRAParam, _PEFT_PREFIX)
    cast = {name: tensor.astype(jax.numpy.dtype(dtype)) for name, tensor in tensors.items()}
    _write_file(cast, folder / ADAPTER_FILES)


def save_decoder(decoder: Decoder, folder: Path) -> None:
    """Saves a decoder that was made here, with the `config.json` that it lacks."""
    save_weights(decoder, folder)
    write_json(folder / "config.json", decoder.config.to_json())
