"""A tool's reply as JSON, where a framework has sent Python's `str` of it (openai-agents)."""

import ast
import json
from dataclasses import replace

from sandbox.core.conversation import Exchange
from sandbox.formats.chat_rows import has_failed

_LONGEST = 100_000  # characters; a longer text is left as it is
_FRAMEWORKS_ERROR = "An error occurred while"


def as_json(reply: str) -> str:
    """A reply that is JSON already, or is other text, is given back as it is."""
    if not reply.startswith(("{'", "[{'", "['")) or len(reply) > _LONGEST:
        return reply
    try:
        return json.dumps(ast.literal_eval(reply), ensure_ascii=False)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return reply


def reads_as_error(call: Exchange) -> bool:
    """Whether the reply of a program's own tool says that the call has failed."""
    reply = call.reply or ""
    return reply.startswith(_FRAMEWORKS_ERROR) or has_failed(replace(call, reply=as_json(reply)))
