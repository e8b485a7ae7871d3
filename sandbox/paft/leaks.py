"""Keeps what the test and development shifts bring in out of training data."""

import functools
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from sandbox.shifts.errors import error_texts
from sandbox.shifts.wordings import ERRORS

_Words = tuple[str, ...]


def _listed(name: str) -> frozenset[str]:
    return frozenset(Path(__file__).with_name(name).read_text().split())


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _pattern(sentence: str) -> re.Pattern[str]:
    """Matches the plain form of a sentence, with anything in its slots."""
    plain = _plain(re.sub(r"\{\w+\}", "_", sentence))
    return re.compile(r"\b" + plain.replace("_", ".+") + r"\b")


def _sentences(text: str) -> Iterator[_Words]:
    """Each sentence as its words in lower case. Any slot or number is the same word."""
    for sentence in re.split(r'(?<=[.?]) |["\n]', text.lower()):
        if words := re.findall(r"\w+", re.sub(r"\{\w+\}|\d+", "_", sentence)):
            yield tuple(words)


def _shortened(words: _Words) -> set[_Words]:
    """The sentence, and the sentence less any one word. Two that differ by a word share one."""
    return {words, *(words[:at] + words[at + 1 :] for at in range(len(words)))}


_WORDS = _listed("reserved_words.txt")
_NAMES = _listed("reserved_names.txt")
_ERRORS = [text.replace("{key}", "mode") for kind in ERRORS for text in (*kind.test, *kind.dev)]
_PATTERNS = [_pattern(sentence) for error in _ERRORS for sentence in error.split(". ")]
_FEWEST_WORDS = 3  # of a drawn error's sentence, for one that differs by a word to be near it


@functools.cache
def _near_sentences() -> frozenset[_Words]:
    near = {
        short for error in _ERRORS for words in _sentences(error) for short in _shortened(words)
    }
    for split in ("test", "dev"):
        for error in itertools.chain(*error_texts(split).values()):
            for words in _sentences(error):
                near |= _shortened(words) if len(words) >= _FEWEST_WORDS else {words}
    return frozenset(near)


def has_word(word: str) -> bool:
    """Whether a made-up word is by chance one that a shift uses."""
    return word in _WORDS


def has_name(name: str) -> bool:
    """Whether a shift brings in this name of a tool or a parameter, in any style."""
    return re.sub(r"[\W_]", "", name.lower()) in _NAMES


def shares_sentence(template: str) -> bool:
    """Whether an error's template holds a held-out sentence, whatever its case or punctuation."""
    plain = _plain(template)
    return any(pattern.search(plain) for pattern in _PATTERNS)


def resembles(template: str) -> bool:
    """Whether an error's template holds a held-out sentence, or one that differs by a word."""
    near = (_shortened(words) & _near_sentences() for words in _sentences(template))
    return any(near) or shares_sentence(template)
