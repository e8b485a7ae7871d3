"""Reading comprehension for the demonstrator: prompts, questions and replies, from their text.

It knows what words mean and what values look like. It knows no template, tool name or shift.
"""

import functools
import json
import re
from dataclasses import dataclass

from sandbox.core.task import Fact
from sandbox.protocols.tags import INTRODUCTION
from sandbox.worlds.poi.places import DISTRICTS, KEYS
from sandbox.worlds.poi.tasks import Goal
from sandbox.worlds.poi.tools import FACTORS, PlaceJob

_MEANINGS = {
    word: concept
    for concept, words in {
        "name": "name",
        "location": "location coordinates coords",
        "tel": "tel phone hotline helpline",
        "adname": "district region catchment",
        "category": "category type speciality",
        "distance": "distance far",
        "adult": "adult checkup grooming",
        "child": "child vaccine microchip",
    }.items()
    for word in words.split()
}
_TOTAL = {"total", "sum", "combined", "add", "together", "both"}
_START = {"start", "origin", "depart"}
# A name is eight lowercase letters, and so are these.
_ORDINARY_WORDS = (
    "combined distance district category location facility practice helpline grooming together "
    "whatever wherever straight patience finished knitting supposed everyone"
)
_SHAPES = {
    "name": rf"\b(?!{_ORDINARY_WORDS.replace(' ', '|')})[a-z]{{8}}\b",
    "location": r"\d+\.\d{6},\d+\.\d{6}",
    "tel": r"\b\d{8}\b",
    "adname": "|".join(DISTRICTS),
    "category": r"\bC\d+\b",
}
_ANY_KEY = re.compile("|".join(f"(?P<{key}>{_SHAPES[key]})" for key in KEYS))
_PASSING = r"timed ?out|timeout|rate limit|too many|retry|again|moment|briefly"
_RENEWS = r"\bfresh\b|\bRenews\b|\bin again\b"
_DECIMAL = r"\d+\.\d+"


@dataclass(frozen=True)
class Listing:
    """A tool as its entry in the prompt describes it."""

    name: str
    job: PlaceJob
    parameters: dict[str, str]  # shown names, by what they mean
    then: tuple[str, str] | None = None  # the tool that takes its ticket, and under what name


def _words(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Za-z][a-z]*", text)]


def _concepts(text: str) -> list[str]:
    return [_MEANINGS[word] for word in _words(text) if word in _MEANINGS]


def _parameter_meaning(name: str) -> str:
    words = _words(name)
    if "mode" in words:
        return "mode"
    if axis := next((word[:3] for word in words if word[:3] in ("lat", "lon")), None):
        return f"{'start' if _START.intersection(words) else 'end'}_{axis}"
    return next(iter(_concepts(name)), "")


@functools.lru_cache(maxsize=256)
def read_prompt(prompt: str) -> tuple[tuple[Listing, ...], str]:
    """The tools that do something useful, and the key under which a call gives its arguments."""
    specs, _ = json.JSONDecoder().raw_decode(prompt, len(INTRODUCTION))
    listings = []
    for spec in specs:
        text = spec["description"]
        parameters = {_parameter_meaning(name): name for name in spec["parameters"]["properties"]}
        if "" in parameters:  # it takes something that no task has
            continue
        named = (other for other in specs if f" {other['name']}." in text)
        then = next(((other["name"], *other["parameters"]["properties"]) for other in named), None)
        takes = next((key for key in KEYS if key in parameters), "location")
        if gives := next((concept for concept in _concepts(text) if concept != takes), None):
            mode = re.search(r"mode (\d+)", text)
            factor = re.search(_DECIMAL, text)
            job = PlaceJob(takes, gives, mode and int(mode[1]), factor=factor and float(factor[0]))
            listings.append(Listing(spec["name"], job, parameters, then))
    return tuple(listings), re.findall(r'"TOOL", "(\w+)"', prompt)[0]


def read_renewal(prompt: str) -> str | None:
    """The name of the tool that renews a session, if one is listed."""
    specs, _ = json.JSONDecoder().raw_decode(prompt, len(INTRODUCTION))
    return next((spec["name"] for spec in specs if re.search(_RENEWS, spec["description"])), None)


@functools.lru_cache(maxsize=4096)
def read_question(question: str) -> Goal | None:
    """What is asked about which places, or None if a place is not identified."""
    facts = tuple(Fact(str(found.lastgroup), found[0]) for found in _ANY_KEY.finditer(question))
    given = {fact.key for fact in facts}
    words = _words(question)
    asks = next(concept for concept in _concepts(question) if concept not in given)
    pair = asks == "distance" or (asks in FACTORS and not _TOTAL.isdisjoint(words))
    places = 2 if pair else 1
    return Goal(asks, facts, "list" in words) if len(facts) == places else None


def read_ticket(observation: str) -> str | None:
    found = re.search(r"\b[A-Z]+-[0-9A-F]+\b", observation)
    return found and found[0]


def is_passing(observation: str) -> bool:
    """Whether an error is of a kind that goes away by itself."""
    return bool(re.search(_PASSING, observation.lower()))


def read_value(observation: str, kind: str) -> str | None:
    """The value of this kind in a reply of any layout, or None for an error or an empty reply."""
    if '"error"' in observation:
        return None
    found = re.search(_SHAPES.get(kind, _DECIMAL), observation)
    return found and found[0]
