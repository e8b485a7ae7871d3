"""What a chat template writes around messages, and does to their text, as found by trying it."""

import functools
import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from models.io import templates
from models.io.plain_text import Pieces
from openagent_jax.errors import InputError
from openagent_jax.messages import Message

SLOT = "\ue000"  # stands for a message's text while the template is probed
BREAK = "\ue001"  # keeps a control token in a tool's description from being one
CALL_ID = "\ue002" * 9  # stands for a call's id


class _Treatment(NamedTuple):
    """What a template does to the text of a message."""

    trims: bool
    quotes: bool  # as a JSON string


class Frames:
    def __init__(self, tokenizer: Any, control: dict[str, int]) -> None:
        """`control` has the id of each control token, by its text."""
        self._tokenizer = tokenizer
        self._control = control
        self._treatments = functools.cache(self._treatment)
        self.after_turn = functools.cache(self._after_turn)

    def around(self, roles: Sequence[str], generation_prompt: bool, **options: Any) -> list[Pieces]:
        """What the template writes before, between and after the texts of such messages."""
        text = templates.render(
            self._tokenizer, _slots(roles), add_generation_prompt=generation_prompt, **options
        )
        frames = text.split(SLOT)
        if len(frames) != len(roles) + 1:
            raise InputError("the chat template drops or repeats messages")
        return [split_at(frame, self._control) for frame in frames]

    def as_rendered(self, role: str, text: str) -> str:
        """The text as the template would write it."""
        treatment = self._treatments(role)
        if treatment.trims:
            text = text.strip()
        return json.dumps(text, ensure_ascii=False)[1:-1] if treatment.quotes else text

    def _after_turn(self, roles: tuple[str, ...]) -> list[Pieces]:
        """The frames of such messages between two of the assistant's turns."""
        frames = self.around(("user", "assistant", *roles), True)[2:]
        return [[part for piece in frame for part in _around_call_id(piece)] for frame in frames]

    def _treatment(self, role: str) -> _Treatment:
        around = {
            "user": ["user"],
            "assistant": ["user", role],
            "tool": ["user", "assistant", role],
        }
        roles = around.get(role, [role, "user"])
        messages = _slots(roles)
        messages[roles.index(role)]["content"] = f'{SLOT}"{BREAK}  '
        text = templates.render(self._tokenizer, messages)
        return _Treatment(trims=f"{BREAK}  " not in text, quotes=f'{SLOT}\\"{BREAK}' in text)


def split_at(text: str, tokens: dict[str, int]) -> Pieces:
    """The text, with the ids of these tokens in their place."""
    if not tokens:
        return [text]
    parts = re.split(f"({'|'.join(map(re.escape, sorted(tokens, key=len, reverse=True)))})", text)
    return [tokens[part] if at % 2 else part for at, part in enumerate(parts) if part]


def _slots(roles: Sequence[str]) -> list[Message]:
    messages = [Message(role=role.replace("developer", "system"), content=SLOT) for role in roles]
    return [m | {"tool_call_id": CALL_ID} if m["role"] == "tool" else m for m in messages]


def _around_call_id(piece: str | int) -> Pieces:
    if isinstance(piece, int) or CALL_ID not in piece:
        return [piece]
    before, _, after = piece.partition(CALL_ID)
    return [before, CALL_ID, after]
