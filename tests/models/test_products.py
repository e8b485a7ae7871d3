"""The products that are written out for a CPU's bfloat16 units."""

import jax
import jax.numpy as jnp
import numpy as np

from models.layers import Compute


def test_in_bfloat16_the_result_and_both_gradients_are_the_plain_products_within_rounding():
    rng = np.random.default_rng(0)
    x, weights, scale = (rng.normal(size=shape) for shape in ((2, 5, 16), (16, 7), (2, 5, 7)))

    def found(multiply, dtype):
        def total(x, weights):
            return (multiply(x, weights).astype("float32") * scale).sum()

        given = jnp.asarray(x, dtype), jnp.asarray(weights, "float32")
        return multiply(*given), *jax.grad(total, (0, 1))(*given)

    product = Compute().product
    for ours, plain in zip(found(product, "bfloat16"), found(jnp.matmul, "float32"), strict=True):
        np.testing.assert_allclose(ours.astype("float32"), plain, atol=0.02 * abs(plain).max())
