"""Reads back a conversation that was written out in the tag protocol, as `sandbox.data` does."""

from dataclasses import replace

from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.formats.chat_rows import tools_in_prompt
from sandbox.protocols import NATIVE, TAGS, markup, tags


def parse_tags(written: Conversation) -> Conversation:
    """The conversation with its calls as calls, if it was written with tags; else as it is.

    It is only parsed if writing it again gives the very same messages.
    """
    own_prompt, _, _ = (written.system or "").partition(tags.INTRODUCTION)
    # The prompt's own list is what the model saw, whatever the row's `tools` say.
    tools = tools_in_prompt(written.system or "")
    if not tools:
        return written
    turns: list[Turn] = []
    for turn in written.turns:
        last = turns[-1] if turns else None
        if isinstance(last, Exchange) and last.reply is None:
            turns[-1] = replace(last, reply=turn.text.removeprefix(tags.OBSERVATION))
        else:
            turns.append(_as_call(turn) or turn)
    original = NATIVE.messages(written)
    for system in (own_prompt.removesuffix("\n\n"), None):
        parsed = replace(written, tools=tools, turns=tuple(turns), system=system, tagged=True)
        if TAGS.messages(parsed) == original:
            return parsed
    return written


def _as_call(turn: Turn) -> Exchange | None:
    if not isinstance(turn, Said) or turn.role != "assistant":
        return None
    call = markup.read_turn(turn.text).call or {}
    name = call.get("name")
    arguments = call.get("arguments")
    if not isinstance(name, str) or not isinstance(arguments, dict):
        return None
    words = turn.text.partition("<tool_call>")[0].removesuffix("\n")
    return Exchange(name, arguments, None, words, extra=turn.extra)
