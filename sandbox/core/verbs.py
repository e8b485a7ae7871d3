"""What a tool's name says of whether it reads or writes, where nobody has declared that."""

import itertools

from sandbox.core.names import words_of

_READING = {"get", "list", "search", "find", "read", "fetch", "lookup", "look", "query", "retrieve"}
_READING |= {"show", "view", "display", "describe", "check", "count"}
_READING |= {"calculate", "calc", "compute", "estimate"}
_READING_COMMANDS = {"ls", "cat", "pwd", "grep", "wc", "du", "tail", "diff"}  # as a whole name
_WRITING = {"create", "update", "delete", "set", "add", "remove", "send", "write", "submit"}
_WRITING |= {"cancel", "refund", "book", "pay", "charge", "close", "post", "transfer"}
_DOES_MORE = {"and", "or"}  # as in get_or_create


def _first_verb(name: str) -> str | None:
    return next((word for word in words_of(name) if word in _READING or word in _WRITING), None)


def is_named_as_reading(name: str) -> bool:
    words = words_of(name)
    checks_in = any(
        pair in (("check", "in"), ("check", "out")) for pair in itertools.pairwise(words)
    )
    only_reads = _first_verb(name) in _READING and _DOES_MORE.isdisjoint(words) and not checks_in
    return only_reads or name in _READING_COMMANDS


def is_named_as_writing(name: str) -> bool:
    return _first_verb(name) in _WRITING
