"""The lexicon for tests and development, which makes up other names for any tool."""

import random
import zlib
from collections.abc import Collection, Mapping

from sandbox.core.lexicon import Lexicon, NameStyle, Wordings
from sandbox.core.names import WORD, cased_like, unused, unused_tool_name, with_word
from sandbox.core.tool import Tool

VERBS = Wordings(  # each with the verbs that it stands for
    "verbs",
    test=(
        "acquire get fetch read retrieve lookup",
        "browse search find query list",
        "register create add open book",
        "amend update set edit change",
        "withdraw delete remove cancel close",
        "reckon calculate compute",
    ),
    dev=("consult get fetch read search find list", "lodge create add update set"),
)
SUFFIXES = Wordings("suffixes", test=("revised",), dev=("mk2",))  # for a name with no such verb
FILLERS = Wordings("fillers", test=("the", "for", "1"), dev=("a", "on", "7"))
CODES = Wordings("codes", test=("Tool_{code}",), dev=("Func_{code}",))
TWINS = Wordings("twins", test=("Its job is as follows. {text}",), dev=("In short: {text}",))
PARAMETERS = Wordings(
    "parameters", test=("given_{key}", "{key}_arg", "{key}Field"), dev=("my_{key}", "{key}Param")
)


class HeldOutLexicon(Lexicon):
    def tool_name(
        self, tool: Tool, style: NameStyle, taken: Collection[str], rng: random.Random
    ) -> str:
        """A tool has one name in each style, whatever the task."""
        checksum = zlib.crc32(tool.id.encode())
        own = random.Random(checksum)
        if style == "erased":
            name = self.choose(CODES, own).format(code=f"{checksum % 16**4:04x}")
        elif style == "noisy":
            name = with_word(tool.name, self.choose(FILLERS, own), after=0)
        else:
            name = self._with_other_verb(tool.name)
            if name in taken:
                name = with_word(name, self.choose(SUFFIXES, own), after=-1)
        return unused_tool_name(name, taken)

    def _with_other_verb(self, name: str) -> str:
        for word in WORD.finditer(name):
            for verb, *others in map(str.split, self.options(VERBS)):
                if word[0].lower() in others:
                    return name[: word.start()] + cased_like(word[0], verb) + name[word.end() :]
        return name

    def parameter_names(self, tool: Tool, rng: random.Random) -> Mapping[str, str]:
        """All are in one form."""
        form = self.choose(PARAMETERS, rng)
        taken = [parameter.name for parameter in tool.parameters]
        names: dict[str, str] = {}
        for each in tool.parameters:
            names[each.id] = unused(form.format(key=each.name), [*taken, *names.values()])
        return names

    def twin_description(self, tool: Tool, rng: random.Random) -> str:
        return self.choose(TWINS, rng).format(text=tool.description)
