"""Other words for the same thing: tool names, parameter names, descriptions and error messages."""

import random
import re
import string
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sandbox import naming, schemas
from sandbox.conversation import Spec
from sandbox.wordings import training

_SYNONYMS = {word: row.split() for row in reversed(training.SYNONYMS) for word in row.split()}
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
    noise = rng.choice(training.NAME_NOISE) if rng.random() < 0.4 else training.coinage(rng)
    parts.insert(rng.randint(0, len(parts)), noise)
    return "_".join(parts)


def _garble_name(name: str, rng: random.Random) -> str:
    """Stands for synonyms that are not in our table."""
    return "_".join(training.coinage(rng) if rng.random() < 0.5 else p for p in name.split("_"))


def rename_tool(name: str, taken: Collection[str], rng: random.Random) -> str:
    """A name that is not taken: synonyms, added noise, both, or a meaningless code."""
    while True:
        style = rng.random()
        if style < 0.15:
            code = training.gibberish(rng, string.ascii_lowercase + string.digits)
            new = f"{rng.choice(training.OPAQUE_STEMS) or training.gibberish(rng)}_{code}"
        else:
            new = name if style < 0.3 else _swap_words(name, 0.8, rng)
            new = _add_noise(new, rng) if style < 0.6 else new
            new = _garble_name(new, rng) if style > 0.75 else new
        if (new := new[: naming.LONGEST]) != name and new not in taken:
            return new


def rename_parameter(name: str, taken: Collection[str], rng: random.Random) -> str:
    """A name that is not taken and still says what the parameter is."""
    while True:
        new = _swap_words(name, 0.7, rng)
        new = _add_noise(new, rng) if rng.random() < 0.4 else new
        if new not in taken:
            return new


def reword_description(text: str, rng: random.Random) -> str:
    """The same facts and numbers in other words."""
    if (parts := _TURNABLE.fullmatch(text)) and rng.random() < 0.4:
        text = training.expand("turned_description", rng).format(**parts.groupdict())
    else:
        lower = text[:1].lower() + text[1:]
        text = training.expand("description", rng).format(text=text, lower=lower)
    return _swap_words(text, rng.uniform(0, 0.6), rng)


def describe_twin(text: str, rng: random.Random) -> str:
    """Another tool's description of the same job, which may hold words that say nothing."""
    while (new := reword_description(text, rng)) == text:
        pass
    words = new.split(" ")
    for _ in range(rng.randint(0, 7)):
        word = training.coinage(rng)
        words.insert(rng.randrange(len(words)), word.title() if rng.random() < 0.25 else word)
    return " ".join(words)


class Rewritten(NamedTuple):
    tools: list[Spec]
    names: dict[str, str]  # the new ones, by the old
    keys: dict[str, dict[str, str]]  # likewise of each tool's parameters, under its old name


def rewrite_tools(specs: Sequence[Spec], rng: random.Random) -> Rewritten:
    """The same tools with other names, parameters and descriptions, and often in another order."""
    share = rng.uniform(0.2, 1)
    taken = {spec["name"] for spec in specs}
    names, keys, tools = {}, {}, []
    for spec in specs:
        old = spec["name"]
        names[old] = rename_tool(old, taken, rng) if rng.random() < share else old
        taken.add(names[old])
        keys[old] = {key: key for key in schemas.renamable(spec["parameters"])}
        if rng.random() < share / 2:
            for key in keys[old]:
                others = [name for other, name in keys[old].items() if other != key]
                keys[old][key] = rename_parameter(key, others, rng)
        description = spec["description"]
        if rng.random() < share:
            description = reword_description(description, rng)
        schema = schemas.rekey(spec["parameters"], keys[old])
        tools.append({**spec, "name": names[old], "description": description, "parameters": schema})
    if rng.random() < 0.7:
        rng.shuffle(tools)
    return Rewritten(tools, names, keys)


def with_names(text: str, names: Mapping[str, str]) -> str:
    """Renames tools where a text mentions them. A name that is also a word must be in backticks."""

    def renamed(found: re.Match[str]) -> str:
        name = found[0]
        word = name.isalpha() and name[1:].islower() and text[: found.start()][-1:] != "`"
        return name if word else names.get(name, name)

    return re.sub(r"\w+(?:[.-]\w+)*", lambda f: renamed(f) if f[0] in names else f[0], text)


def error_message(rule: str, rng: random.Random, **slots: object) -> str:
    """A sentence of the rule, with names quoted or not.

    Most have words garbled, so that an agent learns to cope with words that it never saw.
    """
    share = max(0, rng.uniform(-0.3, 0.8))
    template = _GARBLED.sub(
        lambda word: training.coinage(rng) if rng.random() < share else word[0],
        training.expand(rule, rng),
    )
    if rng.random() < 0.8:
        template = template[:1].upper() + template[1:]
    quote = rng.choice(("", "", "'", "`"))
    for key in slots.keys() & {"tool", "other"}:
        slots[key] = f"{quote}{slots[key]}{quote}"
    return template.format(**slots)
