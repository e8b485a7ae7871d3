"""What a tool's own words say of whether it reads or writes, where nobody has declared that."""

import itertools
import re
from collections.abc import Mapping
from typing import Any

from sandbox.core.names import words_of

_READING = {"get", "list", "search", "find", "read", "fetch", "lookup", "look", "query", "retrieve"}
_READING |= {"show", "view", "display", "describe", "check", "count"}
_READING |= {"calculate", "calc", "compute", "estimate"}
_READING_COMMANDS = {"ls", "cat", "pwd", "grep", "wc", "du", "tail", "diff"}  # as a whole name
_WRITING = {"create", "update", "delete", "set", "add", "remove", "send", "write", "submit"}
_WRITING |= {"cancel", "refund", "book", "pay", "charge", "close", "post", "transfer"}
_WRITING |= {"change", "modify", "edit", "insert", "append", "clear", "reset", "mark", "save"}
_WRITING |= {"place", "issue", "assign", "approve", "reject", "move", "rename", "reserve", "buy"}
_WRITING |= {"sell", "purchase", "upload", "publish", "reschedule", "notify", "apply", "grant"}
_SEARCHES = ("search", "lookup")  # after which a verb is a noun, as in book_search
_DOES_MORE = {"and", "or"}  # as in get_or_create
_RENEWS = re.compile(
    r"(?=.*(?:renew|fresh|extend|prolong|\bnew\b|restore))(?=.*(?:session|token|ticket|credential"
    r"|(?:log|sign)[ -]?(?:in|on)|authenticat))|.*\b(?:logs?|signs?)(?: \w+){0,2} in\b|re-?authent",
    re.IGNORECASE,
)
_RENEWING_NAME = re.compile(
    r"auth(?!or)|log ?in\b|sign ?in\b|reconnect"
    r"|(?=.*(?:renew|refresh)).*(?:session|token|credential)"
)


def first_verb(name: str) -> str | None:
    words = words_of(name)
    if len(words) == 2 and words[0] in ("book", "place", "issue") and words[1] in _SEARCHES:
        return words[1]
    return next((word for word in words if word in _READING or word in _WRITING), None)


def is_named_as_reading(name: str) -> bool:
    words = words_of(name)
    checks_in = any(
        pair in (("check", "in"), ("check", "out")) for pair in itertools.pairwise(words)
    )
    only_reads = first_verb(name) in _READING and _DOES_MORE.isdisjoint(words) and not checks_in
    return only_reads or name in _READING_COMMANDS


def is_named_as_writing(name: str) -> bool:
    return first_verb(name) in _WRITING


def is_described_as_reading(description: str) -> bool:
    """Whether it opens as "Looks up an order" does."""
    first, second, *_ = *description.lower().split(), "", ""
    forms = {first, first.removesuffix("s"), first.removesuffix("es"), first.replace("ies", "y")}
    return not forms.isdisjoint(_READING) and second not in ("in", "out")


def renews_session(spec: Mapping[str, Any]) -> bool:
    """One with parameters must also be named so, since it may well open "a new ticket"."""
    name = " ".join(words_of(spec["name"]))
    first_sentence = spec.get("description", "").partition(". ")[0]
    has_parameters = spec.get("parameters", {}).get("properties")
    if has_parameters and not _RENEWING_NAME.search(name):
        return False
    return bool(_RENEWS.match(first_sentence or name))
