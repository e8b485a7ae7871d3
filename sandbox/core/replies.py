"""What the agent is shown of a scenario: a tool's reply in its style, and the opening messages."""

import ast
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from openagent_jax.messages import Message, is_shallow
from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Tool

_LONGEST_LITERAL = 100_000  # characters; Python's parser needs far more memory than JSON's


def as_json(text: str) -> str:
    """Rewrites Python's `str` of a value, as openai-agents sends it. Other text stays as it is."""
    if not text.startswith(("{'", "[{'", "['")) or len(text) > _LONGEST_LITERAL:
        return text
    try:
        return json.dumps(ast.literal_eval(text), ensure_ascii=False)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return text


def parsed(reply: str) -> Any:
    """A reply's JSON, or else its text."""
    try:
        value = json.loads(as_json(reply))
    except (ValueError, RecursionError):
        return reply
    return value if is_shallow(value) else reply


def _fields(value: Any, path: str) -> Iterator[tuple[str, str]]:
    """Each plain value inside a reply as text, with a path such as `items.2.price`."""
    if isinstance(value, dict | list) and value:
        items = value.items() if isinstance(value, dict) else enumerate(value, 1)
        for key, inner in items:
            yield from _fields(inner, f"{path}.{key}" if path else str(key))
    else:
        text = value if isinstance(value, str) else json.dumps(value)
        yield path or "result", text


def fields_of(reply: str) -> Iterator[tuple[str, str]]:
    """Each plain value in a reply, with its path. A reply that is no JSON is one value."""
    return _fields(parsed(reply), "")


def styled(reply: str, style: str | None) -> str:
    """Writes every field of a JSON reply in a style's words. A table keeps one heading for all."""
    if not style:
        return reply
    fields = fields_of(reply)
    heading, _, row = style.rpartition("\n")
    if heading and "{field}" not in heading:
        rows = [row.format(field=field, value=value) for field, value in fields]
        return "\n".join([heading, *rows])
    return "\n".join(style.format(field=field, value=value) for field, value in fields)


def shown_reply(reply: str, tool: Tool | None, scenario: Scenario) -> str:
    """A real tool's reply as the agent gets it."""
    if tool and tool.change_reply:
        reply = tool.change_reply(reply)
    return styled(reply, scenario.reply_style)


def opening(scenario: Scenario) -> list[Message]:
    """The messages that an episode starts with."""
    has_history = scenario.earlier or scenario.since
    if not has_history and (prompt := scenario.system_prompt):
        question = Message(role="user", content=scenario.question)
        return [Message(role="system", content=prompt), question]
    turns = (*scenario.earlier, Said("user", scenario.question), *scenario.since)
    conversation = Conversation(
        tools=tuple(tool.spec for tool in scenario.tools),
        turns=tuple(_as_shown(turn, scenario) for turn in turns),
        system=scenario.system,
        call_key=scenario.call_key,
    )
    return scenario.protocol.messages(conversation)


def _as_shown(turn: Turn, scenario: Scenario) -> Turn:
    """A recorded turn, as if the tools had always been as they are now."""
    if isinstance(turn, Said):
        return Said(turn.role, turn.text)
    tool = next((tool for tool in scenario.tools if tool.id == turn.name), None)
    reply = shown_reply(turn.reply or "", tool, scenario)
    shown = Exchange(turn.name, turn.arguments, reply, turn.text, turn.joins)
    if tool and tool.then:  # it gives a ticket now, and no such reply
        return shown
    if tool and tool.job.constant is not None:  # only its twin gives such a reply now
        tool = scenario.stand_in(tool.id)
    if tool is None:
        return shown
    arguments = {tool.shown(key): value for key, value in turn.arguments.items()}
    return replace(shown, name=tool.name, arguments=arguments)
