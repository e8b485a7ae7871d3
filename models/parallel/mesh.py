"""The device mesh, and the table that says how arrays lie on it. One device is a mesh of one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import numpy as np
from jax.experimental import mesh_utils
from jax.sharding import AbstractMesh, Mesh, NamedSharding, PartitionSpec

from models.config import DecoderConfig
from openagent_jax.errors import InputError

_MESH_AXES = {
    None: None,
    "batch": ("data", "fsdp"),  # a prompt and its episodes stay together
    "replica": "data",
    "embed": "fsdp",
    "heads": "tensor",
    "mlp": "tensor",
    "vocab": "tensor",
}
_MATRIX_AXES = {
    "embed_tokens": ("vocab", "embed"),
    **dict.fromkeys(("q_proj", "k_proj", "v_proj"), ("embed", "heads")),
    "o_proj": ("heads", "embed"),
    **dict.fromkeys(("gate_proj", "up_proj", "gate_up_proj"), ("embed", "mlp")),
    "down_proj": ("mlp", "embed"),
    "lm_head": ("embed", "vocab"),
}


class Shape(NamedTuple):
    data: int = 1
    fsdp: int = 1
    tensor: int = 1

    def __str__(self) -> str:
        return ", ".join(f"{axis} {size}" for axis, size in self._asdict().items())


def sizes_that_divide(config: DecoderConfig, axis: str, devices: int) -> list[int]:
    """The sizes that the axis `fsdp` or `tensor` can have, in rising order."""
    split = (
        [config.hidden_size]
        if axis == "fsdp"
        else [config.num_key_value_heads, config.intermediate_size]
    )
    return [n for n in range(1, devices + 1) if not any(size % n for size in (devices, *split))]


def checked_shape(config: DecoderConfig, devices: int, fsdp: int, tensor: int) -> Shape:
    heads = f"{config.num_key_value_heads} key-value heads and MLP of {config.intermediate_size}"
    for axis, size, among, what in (
        ("tensor", tensor, devices, heads),
        ("fsdp", fsdp, devices // tensor, f"width of {config.hidden_size}"),
    ):
        if size not in (choices := sizes_that_divide(config, axis, among)):
            raise InputError(
                f"mesh.{axis}={size} must divide both the model's {what}, and the devices that it "
                f"can use ({among}); choose from {', '.join(map(str, choices))}"
            )
    return Shape(devices // (fsdp * tensor), fsdp, tensor)


def make_mesh(shape: Shape | None = None, devices: Sequence[Any] | None = None) -> Mesh:
    """A mesh of these devices, or else of all hosts'. Without a shape, all are on `data`."""
    shape = shape or Shape(len(devices or jax.devices()))
    if devices:
        return Mesh(np.array(devices).reshape(shape), Shape._fields)
    grid = mesh_utils.create_device_mesh(shape, allow_split_physical_axes=True)
    return Mesh(grid, Shape._fields)


def shards(mesh: Mesh) -> int:
    """How many parts a batch is cut into."""
    return mesh.shape["data"] * mesh.shape["fsdp"]


def own_rows(mesh: Mesh) -> set[int]:
    """Those parts of a batch that lie on this host's devices."""
    parts = sharding(mesh, "batch").addressable_devices_indices_map((shards(mesh),)).values()
    return {part[0].start or 0 for part in parts if part}


def sharding(mesh: Mesh | AbstractMesh, *axes: str | None) -> NamedSharding:
    """The place of an array with these logical axes. Without any, each device has it whole."""
    return NamedSharding(mesh, PartitionSpec(*(_MESH_AXES[axis] for axis in axes)))


def weight_sharding(
    path: Sequence[object], shape: Sequence[int], mesh: Mesh | AbstractMesh
) -> NamedSharding:
    """The place of a weight. It goes by the path's end, so it serves the optimizer's state too."""
    module, leaf = ["", "", *(str(getattr(key, "key", key)) for key in path)][-2:]
    if module not in _MATRIX_AXES:
        return sharding(mesh)
    rows, columns = _MATRIX_AXES[module]
    special = {"bias": (columns,), "lora_a": (rows, None), "lora_b": (None, columns)}
    axes: Sequence[str | None] = special.get(leaf, (rows, columns))
    # Nothing else depends on how the vocabulary is cut, so an odd one may stay whole.
    odd = "vocab" in axes and shape[axes.index("vocab")] % mesh.shape["tensor"]
    return sharding(mesh, *(None if odd and axis == "vocab" else axis for axis in axes))


def sharded_shapes(tree: Any, mesh: Mesh | AbstractMesh, dtype: str | None = None) -> Any:
    """The shapes of weights, or of their optimizer state, each with its place on the mesh."""
    return jax.tree.map_with_path(
        lambda path, leaf: jax.ShapeDtypeStruct(
            leaf.shape, dtype or leaf.dtype, sharding=weight_sharding(path, leaf.shape, mesh)
        ),
        tree,
    )


def place(array: np.ndarray, where: NamedSharding) -> jax.Array:
    """Each host gives its own devices their parts, and reads no other part of `array`."""
    return jax.make_array_from_callback(array.shape, where, lambda index: array[index or ()])
