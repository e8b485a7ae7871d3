"""Drills: short thoughts on tools or on an error, of which only the verdicts are trained.

Telling a twin from a lookalike takes a small model hundreds of verdicts before it gains at all.
Among the other tokens of a demonstration they are too few, so drills get steps of their own.
"""

import collections
import random
from collections.abc import Iterable
from dataclasses import replace

from sandbox.core.conversation import Conversation, Said
from sandbox.core.tool import Listing, Tool
from sandbox.paft import thoughts
from sandbox.paft.natural import errors
from sandbox.paft.natural.lexicon import TrainingLexicon

_REQUEST = "Compare these tools."
_CANDIDATES = 2
_OPENING = 0.2  # the share of drills that open the run
_ON_ERRORS = 0.15  # the share of drills on whether a write may have gone through
_TWINS = 0.4  # of the candidates
# Of the others. Lookalikes alone would teach that whatever has other words is a twin.
_NEIGHBOURS = 0.35
_ONE_STEM = 0.35  # how often the names differ only in an affix
_MEETS_ITSELF = 0.35  # how often the tool comes up among its own candidates


def drill_steps(share: float, steps: int) -> list[int]:
    """Some open the run. The others are spread over the rest, so that neither skill is lost."""
    drills = int(share * steps)
    opening = int(_OPENING * drills)
    later = drills - opening
    spread = (opening + (steps - opening) * at // later for at in range(later))
    return [*range(opening), *spread]


class Drills:
    """Those of the tools that have twins and lookalikes."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        self.tools = [t for t in tools if min(len(t.twins), len(t.lookalikes)) >= _CANDIDATES]
        self._lexicon = TrainingLexicon("train")
        self._by_value = collections.defaultdict[str, list[Tool]](list)
        for tool in self.tools:
            for value in _values(tool):
                self._by_value[value].append(tool)

    def draw(self, rng: random.Random) -> Conversation:
        tool = rng.choice(self.tools)
        if rng.random() < _ON_ERRORS:
            may_have_worked = rng.random() < 0.5
            request = _error(may_have_worked, rng).format(tool=tool.name)
            thought = thoughts.on_a_write(may_have_worked)
        else:
            request = _REQUEST
            thought = self._comparison(tool, rng)
        said = Said("assistant", thought.text, unlearned=thought.unlearned)
        return Conversation((), (Said("user", request), said), system="")

    def _comparison(self, tool: Tool, rng: random.Random) -> thoughts.Thought:
        """The tool against some candidates. No verdict tells anything of the next."""
        own, *twins = rng.sample(_listings(tool), 1 + _CANDIDATES)
        lookalikes = rng.sample(tool.lookalikes, _CANDIDATES)
        verdicts = [rng.random() < _TWINS for _ in range(_CANDIDATES)]
        listings = [own]
        for is_twin, twin, lookalike in zip(verdicts, twins, lookalikes, strict=True):
            listings.append(twin if is_twin else self._neighbour(tool, rng) or lookalike)
        if rng.random() < _ONE_STEM:
            names = self._lexicon.names_with_stem(own.name, len(listings), rng)
            listings = list(map(Listing, names, (each.description for each in listings)))
        failed, *others = (replace(tool, **listing._asdict()) for listing in listings)
        candidates = list(zip(others, verdicts, strict=True))
        if rng.random() < _MEETS_ITSELF:
            candidates.insert(rng.randint(0, _CANDIDATES), (failed, False))
        return thoughts.comparison(failed, candidates)

    def _neighbour(self, tool: Tool, rng: random.Random) -> Listing | None:
        """At times, a tool with another job that takes or gives one of the same values."""
        near = (other for value in _values(tool) for other in self._by_value[value])
        others = [other for other in near if other.job != tool.job]
        if others and rng.random() < _NEIGHBOURS:
            return rng.choice(_listings(rng.choice(others)))
        return None


def _error(is_cut_off: bool, rng: random.Random) -> str:
    kinds = ("passing", "unclear") if is_cut_off else ("unavailable", "fatal")
    return errors.drawn_until(
        lambda error: errors.is_cut_off(error) == is_cut_off,
        lambda: errors.error_reply(rng.choice(kinds), rng),
    )


def _listings(tool: Tool) -> list[Listing]:
    return [Listing(tool.name, tool.description), *tool.twins]


def _values(tool: Tool) -> list[str]:
    return [*(parameter.id for parameter in tool.parameters), tool.field]
