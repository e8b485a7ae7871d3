"""What a task's example shows of a tool's use: which id it is given, and which values matter."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sandbox.core import records
from sandbox.core.conversation import Exchange, Said
from sandbox.core.replies import parsed
from sandbox.core.shift import Example
from sandbox.core.tool import Tool

_PADDING = 3  # made-up items


class Cut(NamedTuple):
    kept: int
    padding: tuple[str, ...] = ()


def holds(text: str, value: str) -> bool:
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(value.casefold())}(?!\w)", text.casefold()))


def _users_turns(example: Example) -> list[str]:
    return [turn.text for turn in example if isinstance(turn, Said) and turn.role == "user"]


def is_users(value: str, example: Example) -> bool:
    """Whether the user gave it, so that it is the same in every run."""
    return holds("\n".join(_users_turns(example)), value)


def _calls(tool_id: str, example: Example) -> Iterator[tuple[Exchange, str]]:
    """Each call to the tool, with all that the agent went on to say and to send."""
    for at, turn in enumerate(example):
        if isinstance(turn, Exchange) and turn.name == tool_id and turn.reply:
            later = example[at + 1 :]
            sent = [records.written(t.arguments) for t in later if isinstance(t, Exchange)]
            said = [t.text for t in later if isinstance(t, Said) and t.role == "assistant"]
            yield turn, "\n".join([*sent, *said])


def _is_used(values: set[str], later: str) -> bool:
    return any(holds(later, value) for value in values if len(value) > 1)


def asked_id(tool_id: str, example: Example) -> str:
    """The id that the first call to the tool is about, if the user gave it."""
    first = next((call for call, _ in _calls(tool_id, example)), None)
    _, value = records.subject_of(first.arguments if first else {})
    return value if value and is_users(value, example) else ""


def passed_on(tool_id: str, example: Example) -> str:
    """The parameter of that call's id, if an earlier reply gave it and the user did not."""
    replies = ""
    for call in (turn for turn in example if isinstance(turn, Exchange)):
        if call.name == tool_id:
            parameter, value = records.subject_of(call.arguments)
            return parameter if holds(replies, value) and not is_users(value, example) else ""
        replies += call.reply or ""
    return ""


def used_record(tool: Tool, example: Example) -> Exchange | None:
    """A call by id or date, of whose reply the agent went on to use something."""
    for call, later in _calls(tool.id, example):
        reply = parsed(call.reply or "")
        values = records.values_of(reply)
        if isinstance(reply, str):
            values = set(re.findall(r"\w*\d[\w.-]*\w", reply.casefold()))
        new = values - records.values_of(call.arguments)
        if any(records.ids_in(call.arguments)) and _is_used(new, later):
            return call
    return None


def cut_of(tool: Tool, example: Example) -> Cut | None:
    """Where to cut the tool's list, so that the task lacks something that it needs."""
    for call, later in _calls(tool.id, example):
        reply = parsed(call.reply or "")
        if tool.may_list:
            return _made_up_list(call, reply, example)
        items = records.longest_list(reply)
        used = [at for at in range(len(items)) if _is_used(_own_values(at, items), later)]
        is_counted = not used and holds(later, str(len(items)))
        if kept := min(len(items) // 2, len(items) if is_counted else max(used, default=0)):
            return Cut(kept)
    return None


def _own_values(at: int, items: list[Any]) -> set[str]:
    """Those of an item that the first one does not have too."""
    return records.values_of(items[at]) - (records.values_of(items[0]) if at else set())


def _made_up_list(call: Exchange, reply: Any, example: Example) -> Cut | None:
    """Only where the task is one request, and this call alone gives its answer."""
    calls = [turn for turn in example if isinstance(turn, Exchange)]
    if len(_users_turns(example)) > 1 or call is not calls[-1] or call.joins:
        return None
    (value,) = reply.values()
    others = dict.fromkeys(records.of_another(value, step) for step in range(1, _PADDING + 1))
    return Cut(2, tuple(others)) if len(others) == _PADDING and value not in others else None
