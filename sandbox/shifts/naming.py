"""Makes up other names and descriptions for tools whose world has none of its own."""

import random
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sandbox.core.names import WORD, cased_like, unused, unused_tool_name, with_word
from sandbox.core.scenario import Scenario
from sandbox.core.shift import NameStyle
from sandbox.core.tool import Tool
from sandbox.core.wordings import Texts, Wordings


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
            name = with_word(tool.name, words.fillers[checksum % len(words.fillers)], after=0)
        else:
            name = self._with_other_verb(tool.name)
            if name in taken:
                name = with_word(name, words.twin_suffix, after=-1)
        return unused_tool_name(name, taken)

    def _with_other_verb(self, name: str) -> str:
        for word in WORD.finditer(name):
            if verb := self.words.verbs.get(word[0].lower()):
                return name[: word.start()] + cased_like(word[0], verb) + name[word.end() :]
        return name

    def parameter_names(self, tool: Tool) -> Mapping[str, Texts]:
        taken = {parameter.name for parameter in tool.parameters}
        names = {}
        for parameter in tool.parameters:
            forms = (form.format(key=parameter.name) for form in self.words.parameter_forms)
            names[parameter.id] = tuple(unused(name, taken) for name in forms)
            taken.update(names[parameter.id])
        return names

    def twin_description(self, tool: Tool, scenario: Scenario, rng: random.Random) -> str:
        return self.words.twin_description.format(text=tool.description)

    def trap_value(self, tool: Tool) -> str:
        return "ok"
