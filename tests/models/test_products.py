"""The products that are written out for a CPU's bfloat16 units."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from models.layers import Compute
from models.products import with_rows


def by_rows(x, weights):
    return with_rows(x, weights.T.astype(x.dtype))


@pytest.mark.parametrize("product", [Compute().product, by_rows])
@pytest.mark.parametrize("outputs", [2, 7, 40])  # which decides what is transposed
def test_in_bfloat16_the_result_and_both_gradients_are_the_plain_products_within_rounding(
    product, outputs
):
    rng = np.random.default_rng(0)
    shapes = ((2, 5, 16), (16, outputs), (2, 5, outputs))
    x, weights, scale = (rng.normal(size=shape) for shape in shapes)

    def found(multiply, dtype):
        def total(x, weights):
            return (multiply(x, weights).astype("float32") * scale).sum()

        given = jnp.asarray(x, dtype), jnp.asarray(weights, "float32")
        return multiply(*given), *jax.grad(total, (0, 1))(*given)

    for ours, plain in zip(found(product, "bfloat16"), found(jnp.matmul, "float32"), strict=True):
        np.testing.assert_allclose(ours.astype("float32"), plain, atol=0.02 * abs(plain).max())
