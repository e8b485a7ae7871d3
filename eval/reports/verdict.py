"""An evaluation's results in plain words: where the agent breaks, and what addresses that."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from eval.scoring.diagnosis import CLASSES
from eval.scoring.scores import ConditionResult, Scores
from sandbox.shifts.catalogue import SHIFTS

_OPERATORS = {
    "efp": "PAFT's EFP operator trains for this: recovering from a tool's feedback.",
    "sbp": "PAFT's SBP operator trains for this: refusing when a tool is dead.",
    "srp": "PAFT's SRP operator trains for this: reading tools under other names.",
    "tgp": "The optional TGP operator is aimed at this: planning in a new graph of tools.",
    "reply_formats": "PAFT's reply_formats operator trains for this: replies in other forms.",
    "changed_schemas": "PAFT's changed_schemas operator trains for this: other forms of call.",
    "split_tools": "PAFT's split_tools operator trains for this: one job in two calls.",
    "distractors": "PAFT's distractors operator trains for this: passing over useless tools.",
}
_ENOUGH_REFUSALS = 0.9


@dataclass(frozen=True)
class Break:
    shift: str
    loss: float  # by which the breaks are ordered
    finding: str
    cure: str


def _cure(shift: str, trained_on: Collection[str]) -> str:
    taught = SHIFTS[shift].taught_by if shift in SHIFTS else ()
    if operator := next((name for name in taught if name in _OPERATORS), None):
        if operator in trained_on:
            return f"{_OPERATORS[operator]} This agent has had it."
        return _OPERATORS[operator]
    if shift == "semantic_trap":
        return "No PAFT operator sets such a trap, but in the paper SRP helps most against it."
    return "No PAFT operator trains for this."


def _break(condition: ConditionResult, scores: Scores, trained_on: Collection[str]) -> Break | None:
    """How a condition breaks the agent, if the 95% interval supports that it does."""
    refusals = condition.estimate("refusal_rate")
    change = condition.estimate("delta_points")
    if refusals and refusals.high < _ENOUGH_REFUSALS:
        loss = 1 - refusals.value
        finding = f"it refuses {refusals.value:.0%} of the tasks that cannot be done."
    elif change and change.high < 0:
        loss = -change.value
        tasks = "affected" if scores.settings.get("affected_only") else "all"
        finding = f"{scores.measure} over {tasks} tasks falls by {100 * loss:.0f} points."
    else:
        return None
    for kind, _ in Counter(condition.failures_caused).most_common(1):
        finding += f" Most often it {CLASSES[kind]}."
    if condition.unsure:
        finding += (
            f" In {condition.unsure} episodes it is unclear if it refused; a judge can decide."
        )
    finding = f"Under {scores.label(condition.shift, condition.target)}, {finding}"
    return Break(condition.shift, loss, finding, _cure(condition.shift, trained_on))


def verdict(scores: Scores, trained_on: Collection[str]) -> tuple[str, list[Break]]:
    """A summary, and the worst target of each shift that breaks the agent, the worst first."""
    clean, *shifted = scores.conditions
    found = filter(None, (_break(condition, scores, trained_on) for condition in shifted))
    worst = {each.shift: each for each in sorted(found, key=lambda each: each.loss)}
    breaks = sorted(worst.values(), key=lambda each: -each.loss)
    if clean.accuracy is None:
        return "No clean episode was scored, so there is no verdict.", breaks
    does = "agrees with the log on" if scores.measure == "agreement" else "solves"
    score = f"{clean.accuracy:.0%} of {clean.tasks - clean.errors} tasks"
    summary = f"With nothing changed, this agent {does} {score}."
    count = len({condition.shift for condition in shifted if condition.affected})
    untried = len({condition.shift for condition in shifted}) - count
    if breaks:
        summary += f" It breaks under {len(breaks)} of the {count} shifts that were tried."
    elif count:
        summary += f" None of the {count} shifts that were tried made it significantly worse"
        summary += ", but it had little to lose." if clean.accuracy < 0.2 else "."
    if untried:
        summary += f" {untried} shifts affected none of these tasks, so nothing is known of them."
    if scores.lost:
        summary += f" The run is incomplete: {scores.lost} episodes were lost to errors."
    return summary, breaks
