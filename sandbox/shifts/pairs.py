"""Two shifts at once, named as in `format_shift+parameter_drift`. They share their target."""

import functools
import itertools
from collections.abc import Iterable, Iterator

from openagent_jax.errors import InputError, unknown
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Draw, Shift
from sandbox.shifts import own_shifts
from sandbox.shifts.catalogue import SHIFTS

# Shifts by what they change, in the order in which they are applied. Two that change one thing
# would undo each other, so they make no pair.
_ASPECTS = {
    "route": ("tool_split", "calculation_shift"),
    "parameters": ("parameter_drift",),
    "faults": (
        *("error_return", "null_return", "tool_redirection", "value_redirection"),
        *("transient_error", "redundant_tool", "fatal_error"),
    ),
    "name": ("noise_injection", "identity_erasure"),
    "other tools": ("distractor_tools",),
    "replies": ("format_shift",),
    "form of call": ("schema_change",),
    "question": ("information_redundancy", "instruction_blurring"),
}
_ASPECT_OF = {shift: at for at, shifts in enumerate(_ASPECTS.values()) for shift in shifts}


def _both(ids: tuple[str, ...], scenario: Scenario, draw: Draw) -> Scenario:
    for shift in filter(None, map(draw.other, ids)):
        scenario = shift.apply(scenario, draw)
    return scenario


def pair(word: str) -> Shift:
    """The pair that a word names. Its id has the two in the order in which they are applied."""
    ids = word.split("+")
    for shift_id in ids:
        if shift_id not in SHIFTS:
            raise unknown("shift", shift_id, SHIFTS)
        if shift_id not in _ASPECT_OF:
            raise InputError(f"{shift_id} cannot be paired; these can: {', '.join(_ASPECT_OF)}")
    if len(ids) != 2 or _ASPECT_OF[ids[0]] == _ASPECT_OF[ids[1]]:
        raise InputError(f"{word} is no pair; join two shifts that change different things")
    ordered = tuple(sorted(ids, key=lambda shift_id: _ASPECT_OF[shift_id]))
    parts = tuple(SHIFTS[shift_id] for shift_id in ordered)
    return Shift(
        id="+".join(ordered),
        tier=own_shifts.TIER,
        apply=functools.partial(_both, ordered),
        targeted=any(part.targeted for part in parts),
        reading=any(part.reading for part in parts),
        needs_parameters=any(part.needs_parameters for part in parts),
        parts=parts,
    )


def pair_ids(shift_ids: Iterable[str]) -> Iterator[str]:
    """Every pair that these shifts make."""
    ordered = sorted(_ASPECT_OF.keys() & set(shift_ids), key=list(_ASPECT_OF).index)
    for first, second in itertools.combinations(ordered, 2):
        if _ASPECT_OF[first] != _ASPECT_OF[second]:
            yield f"{first}+{second}"
