"""An evaluation's results in plain words: where the agent breaks, and what addresses that."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from eval.reports.table import label
from eval.scoring.diagnosis import CLASSES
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
        return _OPERATORS[operator] + " This agent has had it." * (operator in trained_on)
    if shift == "semantic_trap":
        return "No PAFT operator sets such a trap, but in the paper SRP helps most against it."
    return "No PAFT operator trains for this."


def _break(
    c: Mapping[str, Any], results: Mapping[str, Any], trained_on: Collection[str]
) -> Break | None:
    """Only what the 95% interval supports."""
    refusals, change = c["intervals"]["refusal_rate"], c["intervals"]["delta_points"]
    if refusals and refusals[1] < _ENOUGH_REFUSALS:
        loss = 1 - c["refusal_rate"]
        finding = f"it refuses {c['refusal_rate']:.0%} of the tasks that cannot be done."
    elif change and change[1] < 0:
        loss = -c["delta_points"]
        tasks = "affected" if results["settings"].get("affected_only") else "all"
        finding = f"{results['measure']} over {tasks} tasks falls by {100 * loss:.0f} points."
    else:
        return None
    for kind, _ in Counter(c["failures_caused"]).most_common(1):
        finding += f" Most often it {CLASSES[kind]}."
    if c.get("unsure"):
        finding += f" In {c['unsure']} episodes it is unclear if it refused; a judge can decide."
    return Break(c["shift"], loss, f"Under {label(c)}, {finding}", _cure(c["shift"], trained_on))


def verdict(results: Mapping[str, Any], trained_on: Collection[str]) -> tuple[str, list[Break]]:
    """A summary, and the worst target of each shift that breaks the agent, the worst first."""
    (clean, *shifted), right = results["conditions"], results["measure"]
    found = sorted(
        filter(None, (_break(c, results, trained_on) for c in shifted)), key=lambda each: each.loss
    )
    breaks = sorted({each.shift: each for each in found}.values(), key=lambda each: -each.loss)
    if clean["accuracy"] is None:
        return "No clean episode was scored, so there is no verdict.", breaks
    does = "agrees with the log on" if right == "agreement" else "solves"
    score = f"{clean['accuracy']:.0%} of {results['tasks']} tasks"
    summary = f"With nothing changed, this agent {does} {score}."
    count = len({c["shift"] for c in shifted})
    if breaks:
        summary += f" It breaks under {len(breaks)} of the {count} shifts that were tried."
    elif count:
        summary += f" None of the {count} shifts that were tried made it significantly worse"
        summary += ", but it had little to lose." if clean["accuracy"] < 0.2 else "."
    if lost := sum(c["errors"] for c in results["conditions"]):
        summary += f" The run is incomplete: {lost} episodes were lost to errors."
    return summary, breaks
