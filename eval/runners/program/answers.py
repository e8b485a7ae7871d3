"""Answers that are no plain words: a JSON object, or the arguments of a last call."""

import json
from dataclasses import dataclass, field
from typing import Any

from sandbox.core.arguments import read_arguments
from sandbox.core.conversation import Conversation, Exchange
from sandbox.formats.failures import has_failed

_EMPTY: tuple[Any, ...] = (None, "", [], {})


@dataclass(frozen=True)
class AnswerForm:
    """How a task was answered in the first run."""

    tool: str | None = None  # that took the answer, if one did
    fields: dict[str, Any] = field(default_factory=dict)

    def is_declined_by(self, answer: dict[str, Any] | None) -> bool:
        """Whether an answer reports a failure, or leaves empty what is usually filled."""
        if not answer:
            return False
        filled = (key for key, value in self.fields.items() if value not in _EMPTY)
        is_emptied = any(answer.get(key) in _EMPTY for key in filled)
        return is_emptied or has_failed(Exchange("", {}, json.dumps(answer)))


def answer_form(conversation: Conversation) -> AnswerForm:
    last = conversation.turns[-1]
    if isinstance(last, Exchange):
        return AnswerForm(last.name if last.reply is None else None, last.arguments)
    return AnswerForm(fields=read_arguments(last.text) or {})
