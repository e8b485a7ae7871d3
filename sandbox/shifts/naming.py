"""The names that shifts give to tools and parameters: the paper's, or made up for users' tools."""

import re
import zlib
from collections.abc import Collection
from typing import Literal

from sandbox.core.tool import Tool
from sandbox.shifts.held_out import Wordings

T1, T2, T3 = EACH = ("location>distance", "name>location", "name>adult")
Style = Literal["twins", "noisy", "erased"]
LONGEST = 64  # OpenAI's limit on a tool's name


def unused(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name[: LONGEST - 4]}_{number}" for number in range(2, len(taken) + 3))
    return next(new for new in (name[:LONGEST], *numbered) if new not in taken)


def can_rename(tool: Tool) -> bool:
    """Of the sandbox's tools, only the targets have other names."""
    return bool(tool.schema) or tool.id in EACH


def tool_name(tool: Tool, style: Style, words: Wordings, taken: Collection[str]) -> str:
    if not tool.schema:
        return getattr(words, style)[EACH.index(tool.id)]
    luck = zlib.crc32(tool.id.encode())
    if style == "erased":
        return unused(f"{words.erased[0][:5]}{luck % 16**4:04x}", taken)
    if style == "noisy":
        first, _, rest = tool.name.partition("_")
        parts = (first, words.fillers[luck % len(words.fillers)], rest)
        return unused("_".join(filter(None, parts)), taken)
    other = re.sub(
        r"(?<![A-Za-z])[a-z]+", lambda word: words.verbs.get(word[0], word[0]), tool.name
    )
    return unused(f"{other}_{words.own_twin[0]}" if other in taken else other, taken)
