"""Gives shifts the twins and the lookalikes that the data has for each tool."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sandbox.core.lexicon import NameStyle
from sandbox.core.tool import Listing, Tool
from sandbox.shifts.held_out import HeldOutLexicon
from sandbox.worlds.domains.catalogue import Catalogue


@dataclass(frozen=True, kw_only=True)
class DomainLexicon(HeldOutLexicon):
    catalogue: Catalogue

    def tool_name(
        self, tool: Tool, style: NameStyle, taken: Collection[str], rng: random.Random
    ) -> str:
        names = [twin.name for twin in tool.twins if twin.name not in taken]
        if style == "synonym" and names:
            return rng.choice(names)
        return super().tool_name(tool, style, taken, rng)

    def unfamiliar_name(self, tool: Tool, taken: Collection[str], rng: random.Random) -> str:
        """A twin's own name would share words with its description, and so point at it."""
        return super().tool_name(tool, "synonym", taken, rng)

    def twin_description(self, tool: Tool, rng: random.Random) -> str:
        return self.description_under("", tool, rng)

    def description_under(self, name: str, tool: Tool, rng: random.Random) -> str:
        description = dict(tool.twins).get(name) or rng.choice(tool.twins).description
        listings = self.catalogue.operations[tool.job.id].listings
        (own,) = (listing for listing in listings if listing not in tool.twins)
        _, _, added = tool.description.partition(own.description)  # as when the tool is split
        return description + added

    def lookalikes(self, tool: Tool) -> Sequence[Listing]:
        return tool.lookalikes

    def decoy_descriptions(self, tool: Tool, rng: random.Random) -> Sequence[str]:
        """Its three lookalikes, and one of the domain's tool with the most like parameters."""
        own = self.catalogue.operations[tool.job.id]
        domain = self.catalogue.domains[own.domain]
        others = [operation for operation in domain.operations if operation is not own]
        rng.shuffle(others)
        nearest = min(others, key=lambda other: len(other.takes.keys() ^ own.takes.keys()))
        listings = [
            *rng.sample(own.lookalikes, len(own.lookalikes)),
            rng.choice(nearest.lookalikes),
        ]
        return [listing.description for listing in listings]
