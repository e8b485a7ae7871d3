"""The scores under one condition. Fields with a default are lacking in older files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from eval.stats.intervals import Estimate


@dataclass(frozen=True, kw_only=True, repr=False)
class ConditionResult:
    """The scores under one shift and target. Rates are fractions, and None where undefined."""

    shift: str
    target: str | None
    tier: int
    seen_in_training: bool | None
    tasks: int
    affected: int
    unsolvable: int
    met_fault: int
    errors: int
    crashed: int = 0  # episodes in which the agent's own code failed
    harmful: int = 0  # episodes
    copied: int = 0  # unaffected tasks, for which the clean episode is counted
    not_reached: int = 0  # tasks that an agent program did not get to
    exit_status: int | None = None  # of an agent program
    endings: Mapping[str, int]
    failures: Mapping[str, int] = field(default_factory=dict)
    failures_caused: Mapping[str, int] = field(default_factory=dict)
    clean_accuracy_affected: float | None = None
    free_text: int = 0
    unsure: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    accuracy: float | None
    accuracy_affected: float | None
    accuracy_without_arithmetic: float | None
    delta_points: float | None
    delta_relative: float | None
    tool_error_rate: float | None
    exploration_score: float | None
    chain_length: float | None
    refusal_rate: float | None
    false_refusal_rate: float | None
    false_refusal_rate_affected: float | None
    old_tool_share: float | None
    new_tool_share: float | None
    harm_rate: float | None = None
    unlisted_rate: float | None = None
    intervals: Mapping[str, Sequence[float] | None]

    def estimate(self, metric: str) -> Estimate | None:
        """A metric's value, with the ends of its interval."""
        interval = self.intervals.get(metric)
        return Estimate(getattr(self, metric), *interval) if interval else None

    def __repr__(self) -> str:
        names = ("shift", "target", "tasks", "affected", "accuracy", "refusal_rate")
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"ConditionResult({shown}, ...)"
