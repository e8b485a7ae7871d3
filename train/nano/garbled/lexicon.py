"""The garbled lexicon: tool names, parameter names, descriptions and error messages."""

import random
import re
import string
from collections.abc import Collection

from sandbox.core.lexicon import NameStyle, Wordings, error_template
from sandbox.core.names import LONGEST
from sandbox.core.tool import Tool
from sandbox.paft import leaks
from sandbox.paft.natural.lexicon import ANOMALIES, TrainingLexicon
from train.nano.garbled import grammar

_SYNONYMS = {word: row.split() for row in reversed(grammar.SYNONYMS) for word in row.split()}
_WORD = re.compile(r"[A-Za-z]+")
# The words that make an error a passing one, or that carry its slots, are never garbled.
_GARBLED = re.compile(r"(?<![{\w])(?!(?:retry|try|again)\b)[A-Za-z]+(?![}\w])")
_TURNABLE = re.compile(r"\w+ (?P<result>.+?) by (?P<source>[^.:]+)(?P<rest>.*)", re.DOTALL)


def _swap_words(text: str, share: float, rng: random.Random) -> str:
    def swap(found: re.Match[str]) -> str:
        options = _SYNONYMS.get(found[0].lower())
        if not options or rng.random() >= share:
            return found[0]
        word = rng.choice(options)
        return word.capitalize() if found[0][0].isupper() else word

    return _WORD.sub(swap, text)


def _add_noise(name: str, rng: random.Random) -> str:
    parts = name.split("_")
    noise = rng.choice(grammar.NAME_NOISE) if rng.random() < 0.4 else grammar.coinage(rng)
    parts.insert(rng.randint(0, len(parts)), noise)
    return "_".join(parts)


def _garble_name(name: str, rng: random.Random) -> str:
    """Stands for synonyms that are not in our table."""
    return "_".join(grammar.coinage(rng) if rng.random() < 0.5 else p for p in name.split("_"))


def reword_description(text: str, rng: random.Random) -> str:
    """The same facts and numbers in other words."""
    if (parts := _TURNABLE.fullmatch(text)) and rng.random() < 0.4:
        text = grammar.expand("turned_description", rng).format(**parts.groupdict())
    else:
        lower = text[:1].lower() + text[1:]
        text = grammar.expand("description", rng).format(text=text, lower=lower)
    return _swap_words(text, rng.uniform(0, 0.6), rng)


def describe_twin(text: str, rng: random.Random) -> str:
    """Another tool's description of the same job, which may hold words that say nothing."""
    while (new := reword_description(text, rng)) == text:
        pass
    words = new.split(" ")
    for _ in range(rng.randint(0, 7)):
        word = grammar.coinage(rng)
        words.insert(rng.randrange(len(words)), word.title() if rng.random() < 0.25 else word)
    return " ".join(words)


def _error_message(rule: str, rng: random.Random, **slots: object) -> str:
    """A sentence of the rule, with names quoted or not.

    Most have words garbled, so that an agent learns to cope with words that it never saw.
    """
    share = max(0, rng.uniform(-0.3, 0.8))
    template = _GARBLED.sub(
        lambda word: grammar.coinage(rng) if rng.random() < share else word[0],
        grammar.expand(rule, rng),
    )
    if rng.random() < 0.8:
        template = template[:1].upper() + template[1:]
    quote = rng.choice(("", "", "'", "`"))
    for key in slots.keys() & {"tool", "other"}:
        slots[key] = f"{quote}{slots[key]}{quote}"
    return template.format(**slots)


class GarbledLexicon(TrainingLexicon):
    def error(self, kind: Wordings[str], rng: random.Random, **values: object) -> str:
        if kind not in ANOMALIES:
            return super().error(kind, rng, **values)
        slots = {"tool": "{tool}", "other": "{other}", **values}
        while leaks.resembles(message := _error_message(ANOMALIES[kind], rng, **slots)):
            pass
        return error_template(message)

    def refusal(self, failed: Tool, rng: random.Random) -> str:
        return grammar.REFUSAL

    def tool_name(
        self, tool: Tool, style: NameStyle, taken: Collection[str], rng: random.Random
    ) -> str:
        """Synonyms, added noise, both, or a meaningless code."""
        while True:
            roll = rng.random()
            if roll < 0.15:
                code = grammar.gibberish(rng, string.ascii_lowercase + string.digits)
                new = f"{rng.choice(grammar.OPAQUE_STEMS) or grammar.gibberish(rng)}_{code}"
            else:
                new = tool.name if roll < 0.3 else _swap_words(tool.name, 0.8, rng)
                new = _add_noise(new, rng) if roll < 0.6 else new
                new = _garble_name(new, rng) if roll > 0.75 else new
            if (new := new[:LONGEST]) != tool.name and new not in taken:
                return new

    def parameter_name(self, name: str, taken: Collection[str], rng: random.Random) -> str:
        while True:
            new = _swap_words(name, 0.7, rng)
            new = _add_noise(new, rng) if rng.random() < 0.4 else new
            if new not in taken:
                return new

    def description(self, tool: Tool, rng: random.Random) -> str:
        return reword_description(tool.description, rng)

    def twin_description(self, tool: Tool, rng: random.Random) -> str:
        return describe_twin(tool.description, rng)


LEXICON = GarbledLexicon("train", replaced={"empty": grammar.EMPTY})
