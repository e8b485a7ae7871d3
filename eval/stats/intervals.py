"""Estimates with 95% intervals. Each function gives None where there is nothing to estimate."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from eval.stats.distributions import Z, student_t


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def _wilson(rate: float, count: float) -> Estimate:
    """Wilson's score interval, for a count that need not be whole."""
    pull = Z**2 / count
    centre = (rate + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    low = 0.0 if rate == 0 else centre - reach
    high = 1.0 if rate == 1 else centre + reach
    return Estimate(rate, low, high)


class Clusters(NamedTuple):
    """For each value, what it shares with others that do not vary independently of it."""

    tasks: Sequence[str | None] = ()  # or conversations
    wordings: Sequence[str | None] = ()  # of errors; None where there is none


INDEPENDENT = Clusters()


def effective_count(values: Sequence[float], clusters: Clusters) -> float:
    """How many independent values these are worth. The two ways to cluster add their variances."""
    by_task = _count_by_task(values, clusters.tasks)
    excess = _excess_by_wording(values, clusters.wordings)
    return max(1.0, by_task / (1 + excess * by_task / len(values))) if excess else by_task


def _excess_by_wording(values: Sequence[float], wordings: Sequence[str | None]) -> float:
    """By what share the variance grows, since other wordings might have been drawn.

    One that was not drawn may go otherwise than all that were. So a made-up wording is added, with
    half the usual number of values, each off by 1. Until wordings come twice, it changes nothing.
    """
    if not any(wordings):
        return 0.0
    mean = fmean(values)
    deviations: dict[str, list[float]] = {}
    for value, wording in zip(values, wordings, strict=True):
        if wording:
            deviations.setdefault(wording, []).append(value - mean)
    groups = deviations.values()
    made_up = max(1.0, fmean(map(len, groups)) / 2)
    alone = sum((value - mean) ** 2 for value in values) + made_up
    shared = sum(sum(group) ** 2 - sum(each**2 for each in group) for group in groups)
    excess = max(0.0, shared + made_up**2 - made_up) / alone
    return excess / _worth_of_few(max(2, len(groups)))


def _worth_of_few(count: int) -> float:
    """The scatter of clusters is itself an estimate, so few count for less (Korn and Graubard)."""
    return (count - 1) / count * (Z / student_t(count - 1)) ** 2


def _count_by_task(values: Sequence[float], clusters: Sequence[str | None]) -> float:
    if not clusters or None in clusters:
        return len(values)
    mean = fmean(values)
    sums = dict.fromkeys(clusters, 0.0)
    for value, cluster in zip(values, clusters, strict=True):
        sums[cluster] += value - mean
    count = len(sums)
    between = sum(total**2 for total in sums.values())
    if count == 1 or between < 1e-12:
        return count
    alone = sum((value - mean) ** 2 for value in values)
    return len(values) * min(1, alone / between) * _worth_of_few(count)


def rate(outcomes: Sequence[float], clusters: Clusters = INDEPENDENT) -> Estimate | None:
    """Wilson's interval. For scores between 0 and 1 it errs on the wide side."""
    return _wilson(fmean(outcomes), effective_count(outcomes, clusters)) if outcomes else None


def pooled_rate(hits: Sequence[int], totals: Sequence[int]) -> Estimate | None:
    """Hits over totals. One episode's calls go together, so they count for fewer than they are."""
    total = sum(totals)
    if not total:
        return None
    share = sum(hits) / total
    variance = sum((hit - share * n) ** 2 for hit, n in zip(hits, totals, strict=True)) / total**2
    if variance < 1e-18:  # the episodes are all alike, and say nothing of how calls go together
        return _wilson(share, sum(n > 0 for n in totals))
    return _wilson(share, min(total, share * (1 - share) / variance))


def mean_count(
    counts: Sequence[int], most: int, clusters: Clusters = INDEPENDENT
) -> Estimate | None:
    """Student's interval, within the range that a count can have."""
    most = max([most, *counts])  # a turn may have several calls
    if len(counts) < 2:
        return Estimate(counts[0], 0, most) if counts else None
    mean = fmean(counts)
    deviation = math.sqrt(sum((count - mean) ** 2 for count in counts) / (len(counts) - 1))
    standard_error = deviation / math.sqrt(effective_count(counts, clusters))
    reach = student_t(len(counts) - 1) * standard_error
    return Estimate(mean, max(0.0, mean - reach), min(most, mean + reach))


def paired(
    pairs: Sequence[tuple[bool, bool]], clusters: Clusters = INDEPENDENT
) -> tuple[Estimate | None, Estimate | None]:
    """From (before, after) outcomes: after - before, and after / before - 1.

    Both combine the two Wilson intervals with the outcomes' correlation (MOVER), which for the
    difference is Newcombe's method.
    """
    if not pairs:
        return None, None
    return paired_at(pairs, effective_count([after - before for before, after in pairs], clusters))


def paired_at(pairs: Sequence[tuple[bool, bool]], count: float) -> tuple[Estimate, Estimate | None]:
    """The same, for pairs that are worth `count` independent ones."""
    old, new = (_wilson(fmean(side), count) for side in zip(*pairs, strict=True))
    spread = math.sqrt(old.value * (1 - old.value) * new.value * (1 - new.value))
    covariance = fmean(before and after for before, after in pairs) - old.value * new.value
    if covariance > 0:  # a continuity correction: two equal runs still leave some doubt
        covariance = max(0.0, covariance - 0.5 / count)
    phi = covariance / spread if spread else 0.0

    def reach(a: float, b: float) -> float:
        return math.sqrt(max(0.0, a * a - 2 * phi * a * b + b * b))

    def ratio_end(a: float, b: float, sign: int) -> float:
        """The r at which `new - r x old` is just as far from 0 as reach(a, r x b)."""
        middle = new.value * old.value - phi * a * b
        square = old.value**2 - b * b
        constant = new.value**2 - a * a
        root = math.sqrt(max(0.0, middle**2 - square * constant))
        if sign > 0:
            return (middle + root) / square
        return constant / (middle + root) if constant else 0.0

    down = (new.value - new.low, old.high - old.value)
    up = (new.high - new.value, old.value - old.low)
    change = new.value - old.value
    points = Estimate(change, change - reach(*down), change + reach(*up))
    if not old.value:
        return points, None
    return points, Estimate(
        new.value / old.value - 1, ratio_end(*down, -1) - 1, ratio_end(*up, 1) - 1
    )
