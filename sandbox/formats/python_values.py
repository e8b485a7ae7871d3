"""A tool's reply as JSON, where a framework has sent Python's `str` of it (openai-agents)."""

import ast
import json

_LONGEST = 100_000  # characters; a longer text is left as it is


def as_json(reply: str) -> str:
    """A reply that is JSON already, or is other text, is given back as it is."""
    if not reply.startswith(("{'", "[{'", "['")) or len(reply) > _LONGEST:
        return reply
    try:
        return json.dumps(ast.literal_eval(reply), ensure_ascii=False)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return reply
