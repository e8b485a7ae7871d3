"""The few rates by which training is watched, over episodes of any shifts and targets."""

from collections.abc import Sequence
from dataclasses import dataclass

from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.scoring.comparison import clusters_of
from eval.scoring.metrics import unlisted_rate
from eval.stats.intervals import Estimate, rate


@dataclass(frozen=True)
class Rates:
    """Named as the metrics are. Unsure episodes enter only the last, and lost ones none."""

    episodes: int  # that were not lost
    unsure: int
    handled: Estimate | None  # answered rightly, or refused what cannot be done
    accuracy: Estimate | None
    refusal_rate: Estimate | None
    false_refusal_rate: Estimate | None
    unlisted_rate: Estimate | None


def rates_of(outcomes: Sequence[Outcome]) -> Rates:
    ended = [each for each in outcomes if not each.is_lost]
    scored = [each for each in ended if each.is_scored]
    solvable = [each for each in scored if each.solvable]
    unsolvable = [each for each in scored if not each.solvable]
    return Rates(
        episodes=len(ended),
        unsure=len(ended) - len(scored),
        handled=_rate("handled", scored),
        accuracy=_rate("correct", solvable),
        refusal_rate=_rate("handled", unsolvable),
        false_refusal_rate=_rate("refused", solvable),
        unlisted_rate=unlisted_rate(ended),
    )


def rates_by_shift(log: EvalLog) -> dict[str, Rates]:
    """Of the episodes that were played."""
    by_shift: dict[str, list[Outcome]] = {each.shift: [] for each in log.conditions}
    for outcome in log.played.values():
        by_shift[outcome.shift].append(outcome)
    return {shift: rates_of(own) for shift, own in by_shift.items()}


def _rate(field: str, outcomes: Sequence[Outcome]) -> Estimate | None:
    return rate([getattr(each, field) for each in outcomes], clusters_of(outcomes))
