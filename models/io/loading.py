"""A model in memory, from a Hugging Face folder, an adapter's, or from a run's checkpoint."""

from typing import Any

import orbax.checkpoint as ocp
from etils import epath
from flax import nnx

from models.decoder import Decoder, abstract_decoder
from models.io import templates
from models.io.chat import Chat
from models.io.source import Source
from models.io.weights import load_adapters, load_decoder
from models.layers import Compute
from models.lora import add_adapters, merge_adapters, split_trained
from models.parallel.mesh import sharded_shapes
from openagent_jax.errors import InputError
from openagent_jax.excerpts import start_of
from openagent_jax.runs import FROZEN


def restore(path: epath.Path, shapes: Any) -> Any:
    """One item of a checkpoint, with these types and shardings, whatever it was saved with."""
    try:
        with ocp.StandardCheckpointer() as reader:
            return reader.restore(path, shapes)
    except Exception as error:  # Orbax raises plain `Exception` for a file that is cut off
        cause = start_of(str(error).splitlines()[0], 200)
        raise InputError(f"{path} cannot be read, and may be damaged: {cause}") from error


def load_chat(source: Source, template: str = "", needs_tools: bool = False) -> Chat:
    """Loads the tokenizer and template. With `needs_tools`, that must write tools and calls."""
    chat = Chat(source.folder, template)
    if needs_tools:
        templates.require_tools(chat.tokenizer)
    if chat.used_tokens() > source.config.vocab_size:
        raise InputError(f"{source.name}: the tokenizer has more tokens than the model has rows")
    return chat


def load_unmerged(source: Source, compute: Compute, dtype: str) -> Decoder:
    """Loads the weights as `dtype`, and any adapters in float32."""
    if source.base:
        decoder = load(source.base, compute, dtype)
        load_adapters(decoder, source.weights_folder())
        return decoder
    if source.run is None:
        return load_decoder(source.weights_folder(), compute, dtype)
    assert compute.mesh is not None
    decoder = abstract_decoder(source.config, compute)
    checkpoints = source.run.checkpoints
    add_adapters(decoder, source.run.settings().lora)
    graph, trained, frozen = split_trained(decoder)
    shapes = sharded_shapes(trained, compute.mesh, None if frozen else dtype)
    trained = restore(checkpoints / str(source.step) / "weights", shapes)
    if frozen:
        shapes = sharded_shapes(frozen, compute.mesh, dtype)
        frozen = restore(checkpoints / FROZEN / "weights", shapes)
    return nnx.merge(graph, trained, frozen)


def load(source: Source, compute: Compute, dtype: str = "float32") -> Decoder:
    decoder = load_unmerged(source, compute, dtype)
    merge_adapters(decoder)
    return decoder
