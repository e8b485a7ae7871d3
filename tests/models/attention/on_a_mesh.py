"""Trains and decodes on four devices with each kernel, and prints what they gave."""

import json
import sys

import jax
import numpy as np
import optax
from flax import nnx

from benchmarks.ours import never_stop, play
from benchmarks.synthetic import random_decoder, random_group
from benchmarks.work import Episode
from models.config import DecoderConfig
from models.layers import Compute
from models.parallel.mesh import Shape, make_mesh
from models.sampling.engine import Engine
from train.data.packing import pack
from train.methods.loss import sft_loss

CONFIG = DecoderConfig(64, 32, 48, 1, 4, 2, 8)
MESH = make_mesh(Shape(fsdp=2, tensor=2))
BATCH = pack([random_group(CONFIG, 2, 70, 40), random_group(CONFIG, 3, 9, 30)])
TRAINED = [False] * 70 + [True] * 6
TEXTS = np.random.default_rng(0).integers(0, 64, (5, 76)).tolist()
EPISODES = [Episode(TEXTS[at % 2], text, TRAINED) for at, text in enumerate(TEXTS)]

found = {}
plain = None
for kernel in ("xla", *sys.argv[1:]):
    decoder = random_decoder(CONFIG, Compute(MESH, remat="partial", kernel=kernel), "float32")
    # Large enough for attention to be far from even, and to decide the next token.
    weights = nnx.state(decoder)
    nnx.update(decoder, jax.tree.map(lambda x: 15 * x if x.ndim == 2 else x, weights))
    loss, gradients = nnx.jit(nnx.value_and_grad(sft_loss))(decoder, BATCH)
    plain = plain or gradients
    gap = optax.tree.norm(optax.tree.sub(gradients, plain)) / optax.tree.norm(plain)
    tokens = play(Engine(decoder, never_stop(64), 1, 2), EPISODES)
    found[kernel] = {"loss": float(loss), "gradient_gap": float(gap), "tokens": tokens}
print(json.dumps(found))
