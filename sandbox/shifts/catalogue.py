"""Every built-in shift, in the order of the results' table."""

import importlib

from sandbox.core.shift import Shift

TIERS = (
    "clean",
    "perception",
    "interaction",
    "reasoning",
    "internalization",
    "pairs, and your own",
)
# The modules beside this one that have `SHIFTS`.
MODULES = ("perception", "interaction", "stateful", "reasoning", "internalization")

_CLEAN = Shift("clean", "Nothing changed", "Nothing.", "", tier=0)
_ALL = [
    shift for name in MODULES for shift in importlib.import_module(f"sandbox.shifts.{name}").SHIFTS
]
SHIFTS: dict[str, Shift] = {
    each.id: each for each in sorted([_CLEAN, *_ALL], key=lambda each: each.tier)
}
