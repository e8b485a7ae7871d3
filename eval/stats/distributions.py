"""The two distributions that intervals and gates need.

SciPy has both, but would triple the size of an install for evaluation alone.
"""

import functools
import math
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
_MANY_DEGREES = 200  # from here on, the expansion below is good to ten digits


@functools.cache
def student_t(degrees: int) -> float:
    """The t that bounds the middle 95% of Student's distribution."""
    if degrees >= _MANY_DEGREES:  # Fisher's expansion in powers of 1 / degrees
        terms = (
            (Z**3 + Z) / 4,
            (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
            (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
            (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
        )
        return Z + sum(term / degrees**power for power, term in enumerate(terms, 1))
    low = Z
    high = 13.0  # above the value for one degree
    for _ in range(50):
        middle = (low + high) / 2
        if _mass_within(middle, degrees) < 0.95:
            low = middle
        else:
            high = middle
    return low


def _mass_within(t: float, degrees: int) -> float:
    """The probability of a value between -t and t, by the finite series for whole degrees."""
    angle = math.atan(t / math.sqrt(degrees))
    is_odd = degrees % 2
    term = math.cos(angle) if is_odd else 1.0
    series = 0.0
    for power in range(is_odd, degrees - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return 2 / math.pi * (angle + series) if is_odd else series


def at_most_heads(heads: int, tosses: int) -> float:
    """The probability of so many heads or fewer, with a fair coin."""
    ways = 0
    with_count = 1
    for count in range(heads + 1):
        ways += with_count
        with_count = with_count * (tosses - count) // (count + 1)
    return ways / 2**tosses
