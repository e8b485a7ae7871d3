"""Attention over packed rows on a TPU, by JAX's splash kernel, which skips blocks that are masked.

Shapes are named as in `gpu`.
"""

import jax
import jax.numpy as jnp
from jax.experimental.pallas.ops.tpu.splash_attention import splash_attention_kernel as splash

from models.attention.dense import ATTENTION
from models.attention.trees import sees

_BLOCKS = (512, 256, 128)  # tokens. Larger ones keep the matrix units busier


def attend(
    interpret: bool, ends_GN: jax.Array, q_GNAH: jax.Array, k_GNKH: jax.Array, v_GNKH: jax.Array
) -> jax.Array:
    """N must be a multiple of 128. With `interpret` it runs on any device, slowly."""
    rows, length, _, size = q_GNAH.shape
    block = next(each for each in _BLOCKS if length % each == 0)
    sizes = splash.BlockSizes(
        block_q=block,
        block_kv=block,
        block_q_dkv=block,
        block_kv_dkv=block,
        block_q_dq=block,
        block_kv_dq=block,
    )
    at_N = jnp.arange(length)
    mask_GNN = sees(at_N, at_N, ends_GN)
    q, k, v = (x.swapaxes(1, 2) for x in (q_GNAH * size**-0.5, k_GNKH, v_GNKH))
    attended = []
    for row in range(rows):  # in training a device has one
        kernel = splash.make_splash_mha_single_device(
            mask_GNN[row, None],  # serves all heads
            block_sizes=sizes,
            residual_checkpoint_name=ATTENTION,
            interpret=interpret,
        )
        # JAX makes this flag an array, which it then cannot test inside `jit`.
        kernel.fwd_mask_info = kernel.fwd_mask_info._replace(is_dynamic_mask=True)
        attended.append(kernel(q[row], k[row], v[row]))
    return jnp.stack(attended).swapaxes(1, 2)
