"""The values in an agent's calls that nobody had given it."""

import functools
import json
import re
from collections.abc import Iterator
from typing import Any

from sandbox.core.arguments import read_arguments
from sandbox.core.episode import Episode

_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)?|[a-z]+|\S")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")


def values_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from values_in(inner)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


@functools.lru_cache(maxsize=1024)
def _words(text: str) -> str:
    """The text's words between spaces, so that no part of one is found. 2.50 becomes 2.5."""
    found = _WORD.findall(_ESCAPED_SPACE.sub(" ", text.casefold()))
    plain = (word.rstrip("0").rstrip(".") if "." in word[1:] else word for word in found)
    return " ".join(["", *plain, ""])


def _is_in(texts: list[str], value: str) -> bool:
    """Whether a text holds the value, as it is or as JSON escapes it."""
    forms = map(_words, (value, json.dumps(value)[1:-1]))
    return any(form in text for form in forms for text in reversed(texts))


def unseen_values(episode: Episode) -> list[list[str]]:
    """For each call, its values that no prompt, question or reply before it had."""
    found = []
    read = 0
    texts = [_words(json.dumps(episode.scenario.offered, ensure_ascii=False))]
    for call in episode.calls:
        new = enumerate(episode.messages[read : call.message], read)
        given = (m for at, m in new if m["role"] != "assistant" or at < episode.opening)
        texts += [_words(message["content"] or "") for message in given]
        read = call.message
        values = values_in(read_arguments(call.arguments))
        found.append([value for value in values if not _is_in(texts, value)])
    return found
