"""Exact tests of whether paired outcomes got worse, and the correction for making many."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eval.stats.distributions import at_most_heads


class SignTest(NamedTuple):
    p_value: float  # that chance alone makes so many clusters worse
    votes: int  # the clusters that changed


def sign_test(changes: Iterable[tuple[str, int]]) -> SignTest:
    """Takes each change, positive for the better, with its cluster. A cluster has one vote."""
    net = Counter[str]()
    for cluster, change in changes:
        net[cluster] += change
    better = sum(change > 0 for change in net.values())
    votes = sum(change != 0 for change in net.values())
    return SignTest(at_most_heads(better, votes), votes)


def holm(p_values: Sequence[float], level: float) -> list[int]:
    """The positions of the significant ones by Holm's method, the surest first."""
    ranked = sorted(range(len(p_values)), key=p_values.__getitem__)
    for rank, at in enumerate(ranked):
        if p_values[at] * (len(ranked) - rank) > level:
            return ranked[:rank]
    return ranked
