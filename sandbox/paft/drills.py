"""Drills: short thoughts that only compare tools, and of which only the verdicts are trained.

Telling a twin from a lookalike takes a small model hundreds of verdicts before it gains at all.
Among the other tokens of a demonstration they are too few, so drills get steps of their own.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from sandbox.core.conversation import Conversation, Said
from sandbox.core.tool import Listing, Tool
from sandbox.paft import thoughts

_REQUEST = "Compare these tools."
_CANDIDATES = 2


def drill_steps(share: float, steps: int) -> list[int]:
    """Two thirds of them open the run. The others are spread over the rest, lest it forget."""
    drills = int(share * steps)
    later = drills // 3
    opening = drills - later
    spread = (opening + (steps - opening) * (2 * at + 1) // (2 * later) for at in range(later))
    return [*range(opening), *spread]


def can_be_drilled(tool: Tool) -> bool:
    return min(len(tool.twins), len(tool.lookalikes)) >= _CANDIDATES


def drill(tools: Sequence[Tool], rng: random.Random) -> Conversation:
    """One of the tools, against some candidates. No verdict tells anything of the next."""
    tool = rng.choice(tools)
    listings = [Listing(tool.name, tool.description), *tool.twins]
    own, *twins = rng.sample(listings, len(listings))
    lookalikes = rng.sample(tool.lookalikes, len(tool.lookalikes))
    candidates = []
    for _ in range(_CANDIDATES):
        is_twin = rng.random() < 0.5
        listing = twins.pop() if is_twin else lookalikes.pop()
        candidates.append((_listed_as(tool, listing), is_twin))
    thought = thoughts.comparison(_listed_as(tool, own), candidates)
    said = Said("assistant", thought.text, unlearned=thought.unlearned)
    return Conversation((), (Said("user", _REQUEST), said), system="")


def _listed_as(tool: Tool, listing: Listing) -> Tool:
    return replace(tool, name=listing.name, description=listing.description)
