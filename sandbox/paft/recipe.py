"""All that PAFT's operators go by: the settings, the words, and what is known of the tools."""

import functools
import importlib
from dataclasses import dataclass, field

from openagent_jax.settings import PaftSettings
from sandbox.core.protocol import Protocol
from sandbox.core.world import Knowledge
from sandbox.paft import vocabulary
from sandbox.paft.vocabulary import Vocabulary
from sandbox.protocols import TAGS


@dataclass(frozen=True)
class Recipe:
    settings: PaftSettings
    knowledge: Knowledge = field(default_factory=Knowledge)
    protocol: Protocol = TAGS  # in which the calls will be written

    @functools.cached_property
    def words(self) -> Vocabulary:
        if self.settings.vocabulary == "garbled":
            return importlib.import_module("train.nano.garbled").GARBLED
        return vocabulary.natural(self.knowledge.synonyms)

    def share(self, operator: str) -> float:
        """How often an operator is drawn, relative to the others."""
        shares = self.settings.shares
        if operator in type(shares).model_fields:
            return getattr(shares, operator)
        return shares.own
