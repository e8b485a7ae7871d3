"""The other names and descriptions of this world's tools. For tests, they are the paper's."""

import random
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sandbox.core.lexicon import Lexicon, NameStyle
from sandbox.core.tool import Tool
from sandbox.worlds.poi.held_out import PoiWordings
from sandbox.worlds.poi.questions import POI
from sandbox.worlds.poi.tools import T1, T2, T3, USUAL_TARGETS, describe, job_of

_TRAP_VALUES: dict[str, str | float] = {T1: 1000.0, T2: "0.000000,0.000000", T3: 1.0}


@dataclass(frozen=True, kw_only=True)
class PoiLexicon(Lexicon):
    words: PoiWordings

    def can_rename(self, tool: Tool) -> bool:
        return tool.id in USUAL_TARGETS

    def tool_name(
        self, tool: Tool, style: NameStyle, taken: Collection[str], rng: random.Random
    ) -> str:
        names = {
            "synonym": self.words.twins,
            "noisy": self.words.noisy,
            "erased": self.words.erased,
        }
        return names[style][USUAL_TARGETS.index(tool.id)]

    def parameter_names(self, tool: Tool, rng: random.Random) -> Mapping[str, str]:
        style = rng.randrange(len(self.words.parameters["name"]))
        return {key: names[style] for key, names in self.words.parameters.items()}

    def twin_description(self, tool: Tool, rng: random.Random) -> str:
        job = job_of(tool)
        added = tool.description.removeprefix(describe(job, POI))  # as when the tool is split
        return describe(job, POI, rng.choice(self.words.twin_descriptions[job.kind])) + added

    def trap_value(self, tool: Tool) -> str | float:
        return _TRAP_VALUES[tool.id]
