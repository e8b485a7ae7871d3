"""Reads a turn that is meant for the user, in any protocol."""

from sandbox.core.protocol import Speech
from sandbox.protocols import free_text
from sandbox.protocols.markup import without_thoughts


def read_speech(text: str, tag: str | None, answer: str) -> Speech:
    words = answer or without_thoughts(text).strip()
    reading = free_text.read(words)
    return Speech(tag, answer, bool(words), reading.refuses, reading.sure)
