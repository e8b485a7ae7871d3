"""A decoder's weights, in and out of a Hugging Face folder."""

import json
from pathlib import Path

import jax
import numpy as np
from flax import nnx
from jax.sharding import Mesh
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from models.config import DecoderConfig
from models.decoder import Decoder
from models.mesh import replicated
from openagent_jax.errors import InputError


def read_config(folder: Path) -> DecoderConfig:
    path = folder / "config.json"
    try:
        return DecoderConfig.from_json(json.loads(path.read_bytes()))
    except (OSError, ValueError, InputError) as error:
        raise InputError(f"{path}: {error}") from error


def abstract_decoder(config: DecoderConfig) -> Decoder:
    """A decoder with shapes in place of weights."""
    return nnx.eval_shape(lambda: Decoder(config, nnx.Rngs(0)))


def _stored_as(path: tuple[object, ...]) -> tuple[str, bool]:
    """A weight's name in the folder, and whether it is transposed there."""
    *modules, leaf = map(str, path)
    root = [] if modules == ["lm_head"] else ["model"]
    return ".".join([*root, *modules, "bias" if leaf == "bias" else "weight"]), leaf == "kernel"


def load_decoder(folder: Path, mesh: Mesh) -> Decoder:
    """Reads one tensor at a time, from any number of safetensors files, as float32."""
    decoder = abstract_decoder(read_config(folder))
    files = {}
    for file in sorted(folder.glob("model*.safetensors")):
        try:
            opened = safe_open(file, "numpy")
        except SafetensorError as error:
            raise InputError(f"{file} is damaged or cut off; fetch it again ({error})") from error
        files.update(dict.fromkeys(opened.keys(), opened))
    for path, weight in nnx.to_flat_state(nnx.state(decoder)):
        name, transposed = _stored_as(path)
        if name not in files:
            raise InputError(f"{folder}: no model*.safetensors file holds {name}")
        value = files[name].get_tensor(name).astype(np.float32)
        value = value.T if transposed else value
        if value.shape != weight.shape:
            raise InputError(f"{folder}: the shape of {name} disagrees with config.json")
        weight.set_value(jax.device_put(value, replicated(mesh)))
    return decoder


def save_decoder(decoder: Decoder, folder: Path) -> None:
    tensors = {}
    for path, weight in nnx.to_flat_state(nnx.state(decoder)):
        name, transposed = _stored_as(path)
        tensors[name] = np.ascontiguousarray(weight[...].T if transposed else weight[...])
    save_file(tensors, folder / "model.safetensors", metadata={"format": "pt"})
    (folder / "config.json").write_text(json.dumps(decoder.config.to_json(), indent=2) + "\n")
