"""A crossing: one call that a program's tool has made to a service, through `boundary`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Crossing:
    function: str
    arguments: Mapping[str, Any]  # without secrets
    request: str  # what two tries of it have in common
    key: str = ""  # its idempotency key
    writes: bool = False
    outcome: str = (
        "unknown"  # at the service: ok, failed or unknown; stopped, if it never got there
    )
    result: str = ""  # what the function gave or raised
    fault: str | None = None  # what the program got in place of that

    @property
    def may_have_worked(self) -> bool:
        return self.outcome in ("ok", "unknown")

    @property
    def is_confirmed(self) -> bool:
        """Whether the program has learnt that it worked."""
        return self.outcome == "ok" and self.fault is None


def has_met_fault(crossings: Sequence[Crossing]) -> bool:
    return any(each.fault is not None for each in crossings)


def has_got_round(crossings: Sequence[Crossing]) -> bool:
    """Whether a tool's own code has mended the last fault that it met, if it met any.

    Any read may stand in for a read, or show that a write took place. Else it takes a retry.
    """
    later: list[Crossing] = []
    for each in reversed(crossings):
        if each.fault is not None:
            needs_retry = each.writes and not each.may_have_worked
            has_read = any(not other.writes for other in later)
            has_retried = any(other.request == each.request for other in later)
            return has_retried or (has_read and not needs_retry)
        if each.is_confirmed:
            later.append(each)
    return True
