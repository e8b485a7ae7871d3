"""A message's content, which most APIs write as one text or as a list of typed parts."""

from typing import Any

THOUGHT_TYPES = ("thinking", "redacted_thinking", "reasoning")
_TEXT_TYPES = ("text", "input_text", "output_text", "refusal")


def plain_content(content: Any) -> Any:
    """A content as one text, without thoughts. With an image or the like it stays a list."""
    if not isinstance(content, list):
        return content
    parts = []
    for part in content:
        if isinstance(part, str):
            parts.append({"type": "text", "text": part})
        elif part.get("type") in _TEXT_TYPES:
            parts.append({"type": "text", "text": part.get("text", part.get("refusal"))})
        elif part.get("type") not in THOUGHT_TYPES:
            parts.append(part)
    if all(part.get("type") == "text" for part in parts):
        return "".join(part["text"] for part in parts)
    return parts


def content_with_text(content: Any, text: str) -> Any:
    """A content with `text` in place of all its text, where the first of that stood."""
    if not isinstance(content, list) or not content:
        return text
    parts = []
    is_placed = False
    for part in content:
        if part.get("type") not in _TEXT_TYPES:
            parts.append(part)
        elif not is_placed:
            parts.append({**part, "text": text})
            is_placed = True
    return parts
