"""The other names and descriptions of this world's tools. For tests, they are the paper's."""

import random
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sandbox.core.scenario import Scenario
from sandbox.core.shift import NameStyle
from sandbox.core.tool import Tool
from sandbox.core.wordings import Texts, Wordings
from sandbox.worlds.poi.held_out import PoiWordings
from sandbox.worlds.poi.questions import POI
from sandbox.worlds.poi.tools import T1, T2, T3, USUAL_TARGETS, describe, job_of

_TRAP_VALUES: dict[str, str | float] = {T1: 1000.0, T2: "0.000000,0.000000", T3: 1.0}


@dataclass(frozen=True)
class PoiAliases:
    """Implements `Aliases`."""

    words: PoiWordings
    general: Wordings

    def can_rename(self, tool: Tool) -> bool:
        return tool.id in USUAL_TARGETS

    def tool_name(self, tool: Tool, style: NameStyle, taken: Collection[str]) -> str:
        names = getattr(self.words, style)
        return names[USUAL_TARGETS.index(tool.id)]

    def parameter_names(self, tool: Tool) -> Mapping[str, Texts]:
        return self.words.parameters

    def twin_description(self, tool: Tool, scenario: Scenario, rng: random.Random) -> str:
        job = job_of(tool)
        description = describe(job, POI, rng.choice(self.words.twin_descriptions[job.kind]))
        if tool.then:
            note = self.general.first_stage.format(other=scenario.tool(tool.then).name)
            return f"{description} {note}"
        return description

    def trap_value(self, tool: Tool) -> str | float:
        return _TRAP_VALUES[tool.id]
