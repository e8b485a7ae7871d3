"""All that PAFT's operators go by: the settings, the lexicon, and what is known of the tools."""

import functools
import importlib
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from openagent_jax.settings import PaftSettings
from sandbox.core.protocol import Protocol
from sandbox.core.shift import Example, ShiftContext
from sandbox.core.tool import Spec
from sandbox.core.world import Knowledge
from sandbox.paft.natural.english import thesaurus
from sandbox.paft.natural.lexicon import TrainingLexicon
from sandbox.protocols import TAGS

# The module of each other `paft.vocabulary`, which has a `LEXICON`. It is loaded only if asked for.
_LEXICONS = {"garbled": "train.nano.garbled.lexicon"}


@dataclass(frozen=True)
class Recipe:
    settings: PaftSettings
    known: Sequence[Knowledge] = ()
    protocol: Protocol = TAGS  # in which the calls will be written

    def for_tools(self, specs: Sequence[Spec]) -> "Recipe":
        """Keeps only what is known of these very tools, so that no other domain's words enter."""
        return replace(self, known=[each for each in self.known if all(map(each.recognise, specs))])

    @property
    def knowledge(self) -> Knowledge:
        return self.known[0] if self.known else Knowledge()

    @functools.cached_property
    def lexicon(self) -> TrainingLexicon:
        if module := _LEXICONS.get(self.settings.vocabulary):
            return importlib.import_module(module).LEXICON
        return TrainingLexicon("train", synonyms=thesaurus(self.knowledge.synonyms))

    def context(self, target: str, rng: random.Random, example: Example = ()) -> ShiftContext:
        return ShiftContext(self.lexicon, target, rng, layout=rng, example=example)

    def share(self, operator: str) -> float:
        """How often an operator is drawn, relative to the others."""
        return dict(self.settings.shares).get(operator, self.settings.shares.own)
