"""A crossing: one call that a program's tool has made to a service, through `boundary`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Crossing:
    function: str
    arguments: Mapping[str, Any]  # without secrets
    key: str = ""  # its idempotency key
    reads: bool = False  # whether it is known to change nothing
    outcome: str = "unknown"  # at the service: ok, failed or unknown; stopped, if it never got there
    reply: str = ""  # what the program got
    is_faulted: bool = False  # whether that was a fault's
    repeats: int | None = None  # the position of the earlier one that it tries again

    @property
    def may_have_worked(self) -> bool:
        return self.outcome in ("ok", "unknown")

    @property
    def is_confirmed(self) -> bool:
        """Whether the program has learnt that it worked."""
        return self.outcome == "ok" and not self.is_faulted
