"""Reads what a model's server says when it rejects a request, and keeps keys out of it."""

import re

from openagent_jax.agent import Stop
from openagent_jax.excerpts import start_of
from openagent_jax.masking import MASK, masked

_MAY_PASS = (408, 409, 429)
_INPUT_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|maximum (model |prompt |sequence |input )?length"
    r"|(prompt|input|messages?)( is| are)? too (long|large)|input token count.{0,40}exceeds"
    r"|too many (input )?tokens|input length.{0,40}exceeds|exceeds? (the )?(model )?token limit"
    r"|`inputs` tokens \+ `max_new_tokens`|reduce the length of the (messages|prompt)"
)
_OUTPUT_TOO_LONG = re.compile(r"could not finish the message|output limit was reached")
_STARRED_KEY = re.compile(r"(?<![\w*-])[\w-]*+\*{3,}[\w-]*")


def limit_reached(status: int, message: str) -> Stop | None:
    """Which limit on tokens a rejection speaks of, in any provider's words, if it does of one."""
    text = message[:2000].lower()
    if status in _MAY_PASS:
        return None
    if _OUTPUT_TOO_LONG.search(text):
        return "token_limit"
    return "context_full" if _INPUT_TOO_LONG.search(text) else None


def quoted(message: str) -> str:
    """The start of a server's message, which may hold a key whole or with its middle starred."""
    return _STARRED_KEY.sub(MASK, start_of(masked(message), 400)).strip()
