"""A model in memory, from a Hugging Face folder or from a run's checkpoint."""

from pathlib import Path
from typing import Any

import jax
import orbax.checkpoint as ocp
from flax import nnx
from jax.sharding import Mesh

from models.chat import Chat
from models.decoder import Decoder
from models.mesh import replicated
from models.source import Source
from models.weights import abstract_decoder, load_decoder, read_config
from openagent_jax.errors import InputError


def restore(path: Path, like: Any, mesh: Mesh) -> Any:
    """One item of a checkpoint, with the shapes of `like`, whatever mesh it was saved from."""
    target = jax.tree.map(
        lambda x: jax.ShapeDtypeStruct(x.shape, x.dtype, sharding=replicated(mesh)), like
    )
    try:
        with ocp.StandardCheckpointer() as reader:
            return reader.restore(path.resolve(), target)
    except Exception as error:  # Orbax raises plain `Exception` for a file that is cut off
        cause = str(error).splitlines()[0][:200]
        raise InputError(f"{path} is damaged ({cause}); delete that step's folder") from error


def load(source: Source, mesh: Mesh) -> tuple[Decoder, Chat]:
    config, chat = read_config(source.folder), Chat(source.folder)
    if len(chat.tokenizer) > config.vocab_size:
        raise InputError(f"{source.folder}: the tokenizer has more tokens than the model has rows")
    if source.run is None:
        return load_decoder(source.folder, mesh), chat
    graph, shapes = nnx.split(abstract_decoder(config))
    path = source.run.checkpoints / str(source.run.latest_step()) / "weights"
    return nnx.merge(graph, restore(path, nnx.to_pure_dict(shapes), mesh)), chat
