"""What the agent is shown of a scenario: a tool's reply in its style, and the opening messages."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from openagent_jax.messages import Message, is_shallow
from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.scenario import Scenario


def _fields(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _fields(inner, f"{path}.{key}" if path else str(key))
    else:
        yield path or "result", value if isinstance(value, str) else json.dumps(value)


def styled(reply: str, style: str | None) -> str:
    """Every field of a JSON reply in a style's words. A table keeps one heading for all."""
    if not style:
        return reply
    try:
        value = json.loads(reply)
    except (ValueError, RecursionError):
        value = reply
    heading, _, row = style.rpartition("\n")
    fields = _fields(value if is_shallow(value) else reply, "")
    if heading and "{field}" not in heading:
        return "\n".join([heading, *(row.format(field=f, value=v) for f, v in fields)])
    return "\n".join(style.format(field=f, value=v) for f, v in fields)


def opening(scenario: Scenario) -> list[Message]:
    """A recorded history is shown as if the tools had always been as they are now."""
    if not (scenario.native or scenario.earlier or scenario.since):
        texts = {"system": scenario.system_prompt, "user": scenario.question}
        return [Message(role=role, content=text) for role, text in texts.items()]
    listed = {tool.id: tool for tool in scenario.tools}

    def shown(turn: Turn) -> Turn:
        if isinstance(turn, Said):
            return Said(turn.role, turn.text)
        tool = listed.get(turn.name)
        reply = turn.reply or ""
        if tool and tool.change_reply:
            reply = tool.change_reply(reply)
        reply = styled(reply, scenario.reply_style)
        bare = Exchange(turn.name, turn.arguments, reply, turn.text, turn.joins)
        if tool and (tool.then or tool.job.constant is not None):  # it gave no such reply
            tool = None if tool.then else scenario.stand_in(tool.id)
        if tool is None:
            return bare
        keys = {parameter.id: parameter.name for parameter in tool.parameters}
        arguments = {keys.get(key, key): value for key, value in turn.arguments.items()}
        return replace(bare, name=tool.name, arguments=arguments)

    turns = (*scenario.earlier, Said("user", scenario.question), *scenario.since)
    specs = tuple(tool.spec for tool in scenario.tools)
    record = Conversation(specs, tuple(map(shown, turns)), system=scenario.system)
    if scenario.native:
        return record.native_messages(scenario.refusal_rule)
    return replace(record, call_key=scenario.call_key).messages(scenario.refusal_rule)
