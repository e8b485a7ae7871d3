"""Compiles the 7B's training and decoding on the devices at hand, and prints what they hold."""

import json

import jax
import numpy as np
from flax import nnx

from models.attention.dense import KeyValues
from models.config import QWEN
from models.decoder import abstract_decoder
from models.layers import Compute
from models.parallel import machines
from models.parallel.mesh import Shape, make_mesh, sharded_shapes, sharding
from models.sampling import decoding
from models.sampling.caches import CACHE_AXES
from models.sampling.stopping import stop_table
from openagent_jax.settings import TrainSettings
from sandbox.protocols import TAGS
from train.planning.plan import compile_step, make_plan

CONFIG = QWEN["Qwen/Qwen2.5-7B-Instruct"]


def least_split(program, at):
    """Of the matrices among these arguments, the fewest parts that any is cut into."""
    shapes = jax.tree.leaves([program.args_info[0][n] for n in at])
    places = jax.tree.leaves([program.input_shardings[0][n] for n in at])
    return min(
        int(np.prod(shape.shape) // np.prod(place.shard_shape(shape.shape)))
        for shape, place in zip(shapes, places, strict=True)
        if len(shape.shape) > 1
    )


def compile_decoding():
    mesh = make_mesh(Shape(data=2, tensor=4))
    graph, weights = nnx.split(abstract_decoder(CONFIG, Compute(mesh, "bfloat16")))

    def cache(rows, tokens):
        where = sharding(mesh, *CACHE_AXES)
        held = jax.ShapeDtypeStruct((4, 4, rows, tokens, 128), "bfloat16", sharding=where)
        return [KeyValues(held, held)] * CONFIG.num_hidden_layers

    table = stop_table(["a"], TAGS.turn_end, [0])
    table = jax.ShapeDtypeStruct((151665, table.shape[1]), table.dtype)
    texts = np.zeros((2, 32, 1024), np.int32)
    return decoding.decode.lower(
        *(graph, 96, 4, sharded_shapes(nnx.to_pure_dict(weights), mesh, "bfloat16")),
        cache(16, 1024),
        decoding.Context(
            cache(1, 1280),
            np.zeros((4, 1280), np.int32),
            texts[0, 0],
            table,
            texts[..., 0].astype(np.uint32),
            1.0,
        ),
        decoding.Slots(*np.zeros((4, 2, 32), np.int32), texts, texts.astype(np.float32)),
        decoding.Until(1, -1),
    ).compile()


# GRPO's step with a KL term holds all that SFT's does.
settings = TrainSettings(method="grpo", batch_size=128, grpo={"kl": 0.01})
plan = make_plan(CONFIG, settings, machines.named("8xh100"))
accumulate, apply = compile_step(plan)
found = {
    "training_split": min(least_split(accumulate, [0, 1, 3]), least_split(apply, [0, 1, 2])),
    "state_bytes": apply.memory_analysis().argument_size_in_bytes,
    "planned_bytes": sum(plan.state[part] for part in ("weights", "gradients", "optimizer")),
    "decoding_split": least_split(compile_decoding(), [0, 1]),
}
print(json.dumps(found))
