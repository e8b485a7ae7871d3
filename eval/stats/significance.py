"""Exact tests of whether paired outcomes got worse, and the correction for making many."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eval.stats.distributions import at_most_heads


class SignTest(NamedTuple):
    p_value: float  # that chance alone makes so many clusters worse
    votes: int  # the clusters that changed
    p_value_of_gain: float  # that it makes so many better


def sign_test(changes: Iterable[tuple[str, int]]) -> SignTest:
    """Takes each change, positive for the better, with its cluster. A cluster has one vote."""
    net = Counter[str]()
    for cluster, change in changes:
        net[cluster] += change
    better = sum(change > 0 for change in net.values())
    votes = sum(change != 0 for change in net.values())
    return SignTest(at_most_heads(better, votes), votes, at_most_heads(votes - better, votes))


def holm(p_values: Sequence[float], level: float) -> list[int]:
    """The positions of the significant ones by Holm's method, the surest first."""
    ranked = sorted(range(len(p_values)), key=p_values.__getitem__)
    for rank, at in enumerate(ranked):
        if p_values[at] * (len(ranked) - rank) > level:
            return ranked[:rank]
    return ranked


def differing(tests: Sequence[SignTest], level: float = 0.05) -> list[int]:
    """For each test 1 if it is surely for the better, -1 if for the worse, and else 0.

    The tests are two-sided, and corrected by Holm's method. One with too few votes ever to be
    significant cannot raise a false alarm, so it does not count against the others.
    """
    signs = [0] * len(tests)
    able = [at for at, test in enumerate(tests) if 2 * 0.5**test.votes <= level]
    p_values = [2 * min(tests[at].p_value, tests[at].p_value_of_gain) for at in able]
    for significant in holm(p_values, level):
        test = tests[able[significant]]
        signs[able[significant]] = 1 if test.p_value_of_gain < test.p_value else -1
    return signs
