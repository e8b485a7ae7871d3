"""The little English that rewording needs: verbs, and what a tool does."""

import re
from collections.abc import Mapping, Sequence

from sandbox.core.names import words_of
from sandbox.core.tool import Tool

Thesaurus = Mapping[str, Sequence[str]]

# Verbs that stand for each other in the API of any domain.
_VERB_ROWS = (
    "get fetch retrieve read load lookup obtain return",
    "search find query locate",
    "list enumerate",
    "create add make",
    "update modify edit change set",
    "delete remove",
    "cancel void revoke",
    "calculate compute determine",
    "send submit dispatch",
    "check verify validate",
    "book reserve",
    "generate produce build",
    "transfer forward",
    "convert translate",
    "start begin launch",
    "stop end halt",
)
_OTHER_ROWS = ("details info record data", "by from via using")
_OTHER_VERBS = "analyze apply close open order pay play post run save schedule show track write"
_LONGEST_ACTION = 14  # words


def thesaurus(rows: Sequence[str]) -> dict[str, list[str]]:
    """For each word of some rows of synonyms, the words of its row."""
    return {word: row.split() for row in rows for word in row.split()}


VERBS = thesaurus(_VERB_ROWS)
GENERAL = VERBS | thesaurus(_OTHER_ROWS)


def as_verb(word: str) -> str | None:
    """The plain form of a known verb, which may be given as in `Gets` or `searches`."""
    word = word.lower()
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), word.replace("ies", "y"))
    return next((form for form in forms if form in VERBS or form in _OTHER_VERBS.split()), None)


def action_of(tool: Tool) -> str | None:
    """What a tool does, as in "get an order's status", if its description or name tells."""
    clause = re.split(r"[.:;,(](?:\s|$)|\n", tool.description.strip(), maxsplit=1)[0]
    for words in (clause.split(), words_of(tool.name)):
        verb = as_verb(words[0]) if 1 < len(words) <= _LONGEST_ACTION else None
        if verb:
            return " ".join(["look up" if verb == "lookup" else verb, *words[1:]])
    return None


def subject_of(name: str) -> list[str]:
    """The words of a name less its verb and its key: `get_order_by_id` is about `order`."""
    words = words_of(name)
    if len(words) > 1 and as_verb(words[0]):
        words = words[1:]
    for at, word in enumerate(words[1:], 1):
        if word in ("by", "at", "from", "for", "to"):
            return words[:at]
    return words
