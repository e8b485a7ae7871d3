"""Two shifts at once, named as in `format_shift+parameter_drift`. They share their target."""

import itertools
import typing
from collections.abc import Iterable, Iterator

from openagent_jax.errors import InputError, unknown
from sandbox.core.shift import OWN_TIER, Aspect, Shift, Targets
from sandbox.shifts.catalogue import SHIFTS

# In the order in which they are applied. Two with one aspect would undo each other.
_PAIRABLE = {
    shift.id: shift
    for aspect in typing.get_args(Aspect)
    for shift in SHIFTS.values()
    if shift.aspect == aspect
}


def pair(word: str) -> Shift:
    """The pair that a word names. Its id has the two in the order in which they are applied."""
    ids = word.split("+")
    for shift_id in ids:
        if shift_id not in SHIFTS:
            raise unknown("shift", shift_id, SHIFTS)
        if shift_id not in _PAIRABLE:
            raise InputError(f"{shift_id} cannot be paired; these can: {', '.join(_PAIRABLE)}")
    if len(ids) != 2 or SHIFTS[ids[0]].aspect == SHIFTS[ids[1]].aspect:
        raise InputError(f"{word} is no pair; join two shifts that change different things")
    first, second = (shift for shift in _PAIRABLE.values() if shift.id in ids)
    both = Targets(lambda tool: first.suits(tool) and second.suits(tool))
    return Shift(
        id=f"{first.id}+{second.id}",
        title=f"{first.title}; {second.title[0].lower()}{second.title[1:]}",
        changed=f"{first.changed} {second.changed}",
        advice=" ".join(dict.fromkeys((first.advice, second.advice))),
        tier=OWN_TIER,
        targets=both if first.targeted or second.targeted else None,
        parts=(first, second),
    )


def pair_ids(shift_ids: Iterable[str]) -> Iterator[str]:
    """Every pair that these shifts make."""
    given = set(shift_ids)
    shifts = (shift for shift in _PAIRABLE.values() if shift.id in given)
    for first, second in itertools.combinations(shifts, 2):
        if first.aspect != second.aspect:
            yield f"{first.id}+{second.id}"
