"""Compiles the 7B's training and decoding on the devices at hand, and prints what they hold."""

import json
from dataclasses import replace

import jax
import numpy as np

from benchmarks import hlo
from benchmarks.compiled_steps import CONFIG, compile_decoding
from models.layers import Compute
from models.parallel import machines
from models.parallel.mesh import Shape, make_mesh
from openagent_jax.settings import TrainSettings
from train.planning.plan import compile_step, make_plan

SHORT = replace(CONFIG, num_hidden_layers=3)  # which compiles sooner


def least_split(program, at):
    """Of the matrices among these arguments, the fewest parts that any is cut into."""
    shapes = jax.tree.leaves([program.args_info[0][n] for n in at])
    places = jax.tree.leaves([program.input_shardings[0][n] for n in at])
    return min(
        int(np.prod(shape.shape) // np.prod(place.shard_shape(shape.shape)))
        for shape, place in zip(shapes, places, strict=True)
        if len(shape.shape) > 1
    )


# GRPO's step with a KL term holds all that SFT's does.
settings = TrainSettings(method="grpo", batch_size=128, grpo={"kl": 0.01}, attention="xla")
plan = make_plan(SHORT, settings, machines.named("8xh100"))
accumulate, apply = compile_step(plan)
operations = hlo.operations(accumulate.as_text())
smallest_matrix = CONFIG.hidden_size * CONFIG.num_key_value_heads * CONFIG.head_dim
decode = compile_decoding(SHORT, Compute(make_mesh(Shape(data=2, tensor=4)), "bfloat16"), 2, 16)
found = {
    "training_split": min(least_split(accumulate, [0, 1, 3]), least_split(apply, [0, 1, 2])),
    "state_bytes": apply.memory_analysis().argument_size_in_bytes,
    "planned_bytes": sum(plan.state[part] for part in ("weights", "gradients", "optimizer")),
    "parameters": plan.parameters,
    "loops": sorted({each.loops for each in operations}),
    "loops_that_move_weights": sorted(
        {each.loops for each in operations if each.collective_bytes >= smallest_matrix}
    ),
    "decoding_split": least_split(decode, [0, 1]),
}
print(json.dumps(found))
