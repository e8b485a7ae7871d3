"""The training lexicon: names and descriptions of the kinds that a real API's next release brings.

A new name is made of the tool's own words, of verbs that fit any domain, and of the synonyms that
the tool's world supplies. No word is made up.
"""

import itertools
import random
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sandbox.core.lexicon import Lexicon, NameStyle, Wordings
from sandbox.core.names import LONGEST, with_word, words_of
from sandbox.core.tool import Tool
from sandbox.paft import leaks
from sandbox.paft.natural import english, errors, refusals
from sandbox.paft.natural.english import Thesaurus
from sandbox.paft.patterns import capitalised, draw_text
from sandbox.shifts import wordings

# The errors that are drawn from a grammar, by their names there.
ANOMALIES = {
    wordings.REDIRECTIONS: "redirection",
    wordings.UNAVAILABLE: "unavailable",
    wordings.CHANGED_VALUE: "changed_value",
    wordings.TRANSIENT: "passing",
    wordings.FATAL: "fatal",
}
_NAMESPACES = ("api", "core", "public", "internal", "partner", "platform", "cloud", "service")
_SUFFIXES = ("v2", "v3", "v4", "new", "beta", "latest", "direct", "ext", "sync", "stable")
_NUMBERED = ("operation", "action", "endpoint", "procedure", "handler", "rpc")
_UNSAID = {"a", "an", "the", "its", "their", "of", "s", "in", "and", "or", "for", "on", "all"}
_PARAMETER_FORMS = (
    "[input|target|requested|query]_{key}",
    "{key}_[value|input|param]",
)
_DESCRIPTIONS = (
    "[Use this to|Call this to|Lets you|This endpoint can|An API to] {action}{rest}",
    "{Action}{rest}",
    "{Action}{rest}",
)
_REMARKS = (
    "[Part of the current API|Generally available|Maintained by the platform team].",
    "[Served from a separate cluster|Hosted by a partner|Added in a recent release].",
)
# For descriptions of the form "Get X by Y", which can be turned round.
_TURNABLE = re.compile(
    r"Gets? (?P<result>[^.:]+?) by (?:its )?(?P<source>[^.:]+)(?P<rest>.*)", re.S
)
_TURNED = (
    "[From|Using|Starting from|Based on] the {source}, [returns|finds|looks up] {result}{rest}",
    "[Maps|Resolves|Converts] the {source} to {result}{rest}",
    "[Input|Accepts|Needs]: {source}. [Output|Yields|Provides]: {result}{rest}",
)


@dataclass(frozen=True)
class TrainingLexicon(Lexicon):
    synonyms: Thesaurus = field(default_factory=dict)  # of the tools' own domain

    def error(self, kind: Wordings[str], rng: random.Random, **values: object) -> str:
        if kind in ANOMALIES:
            return errors.error_reply(ANOMALIES[kind], rng, **values)
        return super().error(kind, rng, **values)

    def refusal(self, failed: Tool, rng: random.Random) -> str:
        return refusals.refusal(failed, rng)

    def subject(self, tool_name: str) -> str:
        return " ".join(english.subject_of(tool_name))

    def tool_name(
        self, tool: Tool, style: NameStyle, taken: Collection[str], rng: random.Random
    ) -> str:
        """It draws from all styles, whichever is asked for."""
        while True:
            name = self._new_name(tool, rng)[:LONGEST]
            if name != tool.name and name not in taken and not leaks.has_name(name):
                return name

    def made_up_name(self, tool: Tool, listed: Collection[str], rng: random.Random) -> str:
        """A name that an agent might expect for the tool's twin, and that is not listed."""
        unlisted = [twin.name for twin in tool.twins if twin.name not in listed]
        if unlisted and rng.random() < 0.5:
            return rng.choice(unlisted)
        return self.tool_name(tool, "synonym", listed, rng)

    def names_with_stem(self, stem: str, count: int, rng: random.Random) -> list[str]:
        """Names that tell nothing of how their tools differ. One may be the stem itself."""
        if rng.random() < 0.7:
            names = [with_word(stem, suffix, after=-1) for suffix in _SUFFIXES]
        else:
            names = [f"{namespace}_{stem}" for namespace in _NAMESPACES]
        rng.shuffle(names)
        names.insert(rng.randint(0, count), stem)
        return list(itertools.islice(itertools.cycle(names), count))

    def _new_name(self, tool: Tool, rng: random.Random) -> str:
        if rng.random() < 0.06:  # as a gateway that generates its operations' ids would
            return f"{rng.choice(_NUMBERED)}_{rng.randint(10, 9999)}"
        words = words_of(tool.name)
        action = english.action_of(tool)
        if action and rng.random() < 0.5:
            said = words_of(action.replace("look up", "lookup"))
            # Hosted models take only ASCII in a name.
            words = [word for word in said if word not in _UNSAID and word.isascii()][:6]
        words = _with_synonyms(words, {**self.synonyms, **english.GENERAL}, 0.7, rng)
        if english.as_verb(words[0]) and rng.random() < 0.25:
            words = [*english.subject_of("_".join(words)), words[0]]
        affix = rng.random()
        if affix < 0.2:
            words = [*words, rng.choice(_SUFFIXES)]
        elif affix < 0.35:
            words = [rng.choice(_NAMESPACES), *words]
        return _in_some_style(words, rng)

    def parameter_names(self, tool: Tool, rng: random.Random) -> Mapping[str, str]:
        names = {parameter.id: parameter.name for parameter in tool.parameters}
        for parameter in tool.parameters:
            others = [name for key, name in names.items() if key != parameter.id]
            names[parameter.id] = self.parameter_name(parameter.name, others, rng)
        return names

    def parameter_name(self, name: str, taken: Collection[str], rng: random.Random) -> str:
        """A name that is not taken, and still says what the parameter is."""
        while True:
            key = "_".join(_with_synonyms(words_of(name), self.synonyms, 0.6, rng))
            if rng.random() < 0.5:
                key = draw_text(_PARAMETER_FORMS, rng).format(key=key)
            if rng.random() < 0.3:
                key = _camel_case(key.split("_"))
            if key != name and key not in taken and not leaks.has_name(key):
                return key

    def description(self, tool: Tool, rng: random.Random) -> str:
        """A description with the same facts and numbers in other words."""
        text = tool.description.strip()
        turnable = _TURNABLE.fullmatch(text)
        opening, _, rest = text.partition(" ")
        verb = english.as_verb(opening)
        if turnable and rng.random() < 0.5:
            text = draw_text(_TURNED, rng).format(**turnable.groupdict())
        elif verb and rest:
            action = rng.choice(english.VERBS.get(verb, [verb])).replace("lookup", "look up")
            form = draw_text(_DESCRIPTIONS, rng)
            text = form.format(action=action, Action=capitalised(action), rest=f" {rest}")
        words = _with_synonyms(re.split(r"(\w+)", text), self.synonyms, rng.uniform(0, 0.5), rng)
        return "".join(words)

    def twin_description(self, tool: Tool, rng: random.Random) -> str:
        action = english.action_of(tool) or f"do the same as {tool.name}"
        text = self.description(tool, rng) or f"{capitalised(action)}."
        if text == tool.description or rng.random() < 0.2:
            return f"{text.removesuffix('.')}. {draw_text(_REMARKS, rng)}"
        return text


def _with_synonyms(
    words: Sequence[str], synonyms: Thesaurus, share: float, rng: random.Random
) -> list[str]:
    return [
        rng.choice(synonyms[word]) if word in synonyms and rng.random() < share else word
        for word in words
    ]


def _camel_case(words: Sequence[str]) -> str:
    return words[0] + "".join(map(capitalised, words[1:]))


def _in_some_style(words: Sequence[str], rng: random.Random) -> str:
    """Hosted models refuse a dot in a name, so no style has one."""
    snake_case = "_".join(words)
    camel_case = _camel_case(words)
    styles = (snake_case, camel_case, capitalised(camel_case), "-".join(words))
    return rng.choices(styles, (15, 3, 1, 1))[0]
