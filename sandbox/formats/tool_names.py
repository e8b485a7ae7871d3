"""Names for tools that OpenAI, Anthropic and Gemini all accept."""

import collections
import re
import zlib
from collections.abc import Sequence

_LONGEST = 64
_ACCEPTED = re.compile(rf"[A-Za-z_][A-Za-z0-9_-]{{0,{_LONGEST - 1}}}")


def accepted_names(names: Sequence[str]) -> dict[str, str]:
    """A different accepted name for each name, whatever their order. An accepted one stays."""
    plain = {name: _plain(name) for name in names}
    uses = collections.Counter(plain.values())
    accepted = {}
    for name, short in plain.items():
        if short == name or uses[short] == 1:
            accepted[name] = short
        else:
            suffix = f"_{zlib.crc32(name.encode(errors='replace')):08x}"
            accepted[name] = short[: _LONGEST - len(suffix)] + suffix
    return accepted


def _plain(name: str) -> str:
    if _ACCEPTED.fullmatch(name):
        return name
    short = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_") or "tool"
    if not short[0].isalpha():
        short = f"_{short}"
    return short[:_LONGEST]
