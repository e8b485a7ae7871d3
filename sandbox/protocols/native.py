"""The native protocol: the model's own tool calling, with plain text for the user."""

from collections.abc import Sequence
from typing import Any

from openagent_jax.agent import TurnEnd
from openagent_jax.messages import ToolCall
from sandbox.protocols import tags

TURN_END = TurnEnd((), tags.TURN_END.ignored)  # only the model ends its turn
MAX_CALLS = 64  # in one turn
_OPENING = "<tool_call>"


def turn_end(native: bool) -> TurnEnd:
    return TURN_END if native else tags.TURN_END


def system_prompt(own: str | None, refusal_rule: bool) -> str:
    """A user's prompt stays as it is, since that is what they serve."""
    if own is not None:
        return own
    return "You answer questions by calling tools.\n" + tags.ending_rules(refusal_rule)


def offered(specs: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"type": "function", "function": spec} for spec in specs]


def read_calls(text: str) -> tuple[str, tuple[ToolCall, ...], bool]:
    """From a model's raw turn: its words, its calls, and whether those have the exact form."""
    said, *rest = tags.without_thoughts(text).split(_OPENING, MAX_CALLS + 1)
    turns = [tags.read_turn(_OPENING + part) for part in rest]
    calls = []
    for turn, part in zip(turns, rest, strict=True):
        name, arguments = (
            (turn.call.get(k) for k in ("name", "arguments")) if turn.call else ("", part)
        )
        calls.append(ToolCall(name if isinstance(name, str) else "", arguments))
    return text[: len(said)].strip(), tuple(calls), all(turn.exact for turn in turns)


def read_ending(text: str) -> tags.Turn:
    """Of a turn without calls. It has no tag if it is free text."""
    turn, visible = tags.read_turn(text), tags.without_thoughts(text).strip()
    if turn.tag in ("answer", "refuse"):
        return tags.Turn(text, turn.tag, turn.body, exact=turn.exact)
    return tags.Turn(text, None, visible, exact=bool(visible))
