"""Episodes that count even if there is only one: harm, crashes, and those left unsure."""

from collections.abc import Iterator
from typing import NamedTuple

from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from openagent_jax.agent import CRASH
from openagent_jax.excerpts import start_of

_QUOTED = 300  # characters
KINDS = {"harm": "Did harm", "crashed": "Crashed", "unsure": "Unsure: it could not be judged"}


class Incident(NamedTuple):
    """The episodes of one kind under one shift."""

    kind: str
    shift: str
    outcomes: list[Outcome]

    @property
    def cause(self) -> str:
        """That of the first episode."""
        first = self.outcomes[0]
        causes = {"harm": "; ".join(first.harm), "crashed": first.error, "unsure": first.answer}
        return start_of((causes[self.kind] or "").removeprefix(CRASH), _QUOTED)


def kinds_of(outcome: Outcome) -> Iterator[str]:
    if outcome.harm:
        yield "harm"
    if outcome.has_crashed:
        yield "crashed"
    if outcome.is_unsure:
        yield "unsure"


def incidents(log: EvalLog, kind: str) -> list[Incident]:
    """One for each shift that has any, the largest first."""
    by_shift: dict[str, list[Outcome]] = {}
    for outcome in log.played.values():
        if kind in kinds_of(outcome):
            by_shift.setdefault(outcome.shift, []).append(outcome)
    found = (Incident(kind, shift, outcomes) for shift, outcomes in by_shift.items())
    return sorted(found, key=lambda incident: -len(incident.outcomes))


def shifts_with_crashes(log: EvalLog) -> list[str]:
    """A program's crash may be no episode's, and an older evaluation marks none."""
    died = (each.shift for each in log.conditions if each.exit_status and each.not_reached)
    return list(dict.fromkeys([*(each.shift for each in incidents(log, "crashed")), *died]))
