"""A condition's counts and metrics, from its outcomes. `docs/benchmark.md` defines them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from eval.scoring.intervals import Estimate, mean_count, paired, pooled_rate, rate
from eval.scoring.outcomes import Outcome

METRICS = (
    *("accuracy", "accuracy_affected", "accuracy_without_arithmetic", "delta_points"),
    *("delta_relative", "tool_error_rate", "exploration_score", "chain_length", "refusal_rate"),
    *("false_refusal_rate", "false_refusal_rate_affected", "old_tool_share", "new_tool_share"),
)


def _clusters(outcomes: Sequence[Outcome]) -> list[str | None]:
    return [outcome.conversation for outcome in outcomes]


def _rate(field: str, outcomes: Sequence[Outcome]) -> Estimate | None:
    return rate([getattr(outcome, field) for outcome in outcomes], _clusters(outcomes))


def _share(field: str, outcomes: Sequence[Outcome]) -> Estimate | None:
    """Of all calls. Those of one episode go together, and so do those of one conversation."""
    hits, totals = Counter[str](), Counter[str]()
    for o in outcomes:
        if getattr(o, field) is None:
            return None
        hits[o.conversation or o.task] += getattr(o, field)
        totals[o.conversation or o.task] += o.calls
    return pooled_rate(list(hits.values()), list(totals.values()))


def summarise(
    outcomes: Sequence[Outcome], clean: Sequence[Outcome], max_turns: int
) -> dict[str, Any]:
    """Episodes lost to the infrastructure are counted as `errors`, and enter no rate."""
    scored = [o for o in outcomes if o.ending != "error"]
    solvable = [o for o in scored if o.solvable]
    affected = [o for o in solvable if o.affected]
    baseline = {o.task: o.correct for o in clean if o.ending != "error"}
    # Where no solvable task is touched, a delta would compare the clean world with itself.
    both = [o for o in solvable if affected and o.task in baseline]
    points, relative = paired([(baseline[o.task], o.correct) for o in both], _clusters(both))
    explored = [o for o in scored if o.exploration_score is not None]
    caused = [o for o in scored if o.affected and (not o.solvable or baseline.get(o.task))]
    before = [baseline[o.task] for o in affected if o.task in baseline]
    estimates = {
        "accuracy": _rate("correct", solvable),
        "accuracy_affected": _rate("correct", affected),
        "accuracy_without_arithmetic": _rate("correct", [o for o in solvable if not o.arithmetic]),
        "delta_points": points,
        "delta_relative": relative,
        "tool_error_rate": _share("invalid_calls", scored),
        "exploration_score": _rate("exploration_score", explored),
        "chain_length": mean_count([o.calls for o in solvable], max_turns, _clusters(solvable)),
        "refusal_rate": _rate("refused", [o for o in scored if not o.solvable]),
        "false_refusal_rate": _rate("refused", solvable),
        "false_refusal_rate_affected": _rate("refused", affected),
        "old_tool_share": _share("old_tool_calls", scored),
        "new_tool_share": _share("new_tool_calls", scored),
    }
    return {
        "tasks": len(outcomes),
        "affected": sum(o.affected for o in outcomes),
        "unsolvable": sum(not o.solvable for o in outcomes),
        "met_fault": sum(o.met_fault for o in scored),
        "errors": len(outcomes) - len(scored),
        "endings": dict(sorted(Counter(o.ending for o in outcomes).items())),
        "failures": dict(Counter(o.failure for o in scored if o.failure).most_common()),
        "failures_caused": dict(Counter(o.failure for o in caused if o.failure).most_common()),
        "clean_accuracy_affected": sum(before) / len(before) if before else None,
        "free_text": sum(o.free_text for o in scored),
        "unsure": sum(o.unsure for o in scored),
        "prompt_tokens": sum(o.prompt_tokens for o in outcomes),
        "completion_tokens": sum(o.completion_tokens for o in outcomes),
        **{name: found and found.value for name, found in estimates.items()},
        "intervals": {name: found and [found.low, found.high] for name, found in estimates.items()},
    }
