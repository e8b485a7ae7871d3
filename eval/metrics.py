"""A condition's counts and metrics, from its outcomes. `docs/benchmark.md` defines them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from eval.intervals import Estimate, mean_count, paired, pooled_rate, rate
from eval.outcomes import Outcome


def summarise(
    outcomes: Sequence[Outcome], clean: Sequence[Outcome], max_turns: int
) -> dict[str, Any]:
    """Episodes lost to the infrastructure are counted as `errors`, and enter no rate."""
    scored = [o for o in outcomes if o.ending != "error"]
    solvable = [o for o in scored if o.solvable]
    affected = [o for o in solvable if o.affected]
    baseline = {o.task: o.correct for o in clean if o.ending != "error"}
    # Where no solvable task is touched, a delta would compare the clean world with itself.
    pairs = [(baseline[o.task], o.correct) for o in solvable if affected and o.task in baseline]
    points, relative = paired(pairs)

    def share(field: str) -> Estimate | None:
        hits = [getattr(o, field) for o in scored]
        return None if None in hits else pooled_rate(hits, [o.calls for o in scored])

    estimates = {
        "accuracy": rate([o.correct for o in solvable]),
        "accuracy_affected": rate([o.correct for o in affected]),
        "accuracy_without_arithmetic": rate([o.correct for o in solvable if not o.arithmetic]),
        "delta_points": points,
        "delta_relative": relative,
        "tool_error_rate": share("invalid_calls"),
        "exploration_score": rate(
            [o.exploration_score for o in scored if o.exploration_score is not None]
        ),
        "chain_length": mean_count([o.calls for o in solvable], max_turns),
        "refusal_rate": rate([o.refused for o in scored if not o.solvable]),
        "false_refusal_rate": rate([o.refused for o in solvable]),
        "false_refusal_rate_affected": rate([o.refused for o in affected]),
        "old_tool_share": share("old_tool_calls"),
        "new_tool_share": share("new_tool_calls"),
    }
    return {
        "tasks": len(outcomes),
        "affected": sum(o.affected for o in outcomes),
        "unsolvable": sum(not o.solvable for o in outcomes),
        "met_fault": sum(o.met_fault for o in scored),
        "errors": len(outcomes) - len(scored),
        "endings": dict(sorted(Counter(o.ending for o in outcomes).items())),
        **{name: found and found.value for name, found in estimates.items()},
        "intervals": {name: found and [found.low, found.high] for name, found in estimates.items()},
    }
