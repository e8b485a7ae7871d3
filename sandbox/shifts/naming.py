"""Makes up other names and descriptions for tools whose world has none of its own."""

import random
import re
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sandbox.core.scenario import Scenario
from sandbox.core.shift import NameStyle
from sandbox.core.tool import Tool
from sandbox.core.wordings import Texts, Wordings

LONGEST = 64  # OpenAI's limit on a tool's name
_LOWER_CASE_WORD = re.compile(r"(?<![A-Za-z])[a-z]+")


def unused(name: str, taken: Collection[str]) -> str:
    """The name, cut to length, and numbered if it is taken."""
    numbered = (f"{name[: LONGEST - 4]}_{number}" for number in range(2, len(taken) + 3))
    return next(new for new in (name[:LONGEST], *numbered) if new not in taken)


@dataclass(frozen=True)
class MadeUpAliases:
    """Implements `Aliases` for any tool."""

    words: Wordings

    def can_rename(self, tool: Tool) -> bool:
        return bool(tool.schema)  # or a shift has added it

    def tool_name(self, tool: Tool, style: NameStyle, taken: Collection[str]) -> str:
        words = self.words
        checksum = zlib.crc32(tool.id.encode())
        if style == "erased":
            name = f"{words.erased_prefix}{checksum % 16**4:04x}"
        elif style == "noisy":
            first, _, rest = tool.name.partition("_")
            filler = words.fillers[checksum % len(words.fillers)]
            name = "_".join(part for part in (first, filler, rest) if part)
        else:
            name = _LOWER_CASE_WORD.sub(lambda word: words.verbs.get(word[0], word[0]), tool.name)
            if name in taken:
                name = f"{name}_{words.twin_suffix}"
        return unused(name, taken)

    def parameter_names(self, tool: Tool) -> Mapping[str, Texts]:
        forms = self.words.parameter_forms
        return {
            parameter.id: tuple(form.format(key=parameter.name) for form in forms)
            for parameter in tool.parameters
        }

    def twin_description(self, tool: Tool, scenario: Scenario, rng: random.Random) -> str:
        rng.randrange(2)  # without this draw, a seed would lay out stored evaluations differently
        return self.words.twin_description.format(text=tool.description)

    def trap_value(self, tool: Tool) -> str:
        return "ok"
