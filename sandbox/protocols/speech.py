"""Reads a turn that is meant for the user, in any protocol."""

from sandbox.core import last_words
from sandbox.core.protocol import Speech
from sandbox.protocols import free_text
from sandbox.protocols.markup import without_thoughts


def read_speech(text: str, tag: str | None, answer: str) -> Speech:
    words = answer or without_thoughts(text).strip()
    clauses = free_text.clauses(words)
    reading = last_words.read(clauses, last_words.Facts())
    return Speech(tag, answer, bool(words), *reading, clauses)
