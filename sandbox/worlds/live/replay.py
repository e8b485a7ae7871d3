"""Plays a task's own calls, which checks the task and gives its demonstration."""

import itertools
import json
from collections.abc import Sequence
from typing import Any

from openagent_jax.errors import unknown
from openagent_jax.excerpts import start_of
from sandbox.core.conversation import Exchange, Said, Turn
from sandbox.core.replies import parsed, styled
from sandbox.core.router import ToolRouter
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Tool
from sandbox.formats.tasks import TaskCall, TaskRow
from sandbox.protocols.grading import mentions
from sandbox.worlds.live.toolbox import FACT_STYLE, LiveTools, ToolSession

_DONE = "Done."  # what can be said with no reply
_FROM_REPLY = "$reply"


def _filled_in(value: Any, replies: Sequence[str]) -> Any:
    """Arguments with a value of an earlier reply for each `{"$reply": "1.order_id"}`."""
    if isinstance(value, list):
        return [_filled_in(item, replies) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() != {_FROM_REPLY}:
        return {key: _filled_in(inner, replies) for key, inner in value.items()}
    path = str(value[_FROM_REPLY])
    # Other text is a value in itself, even if it reads as a number.
    found: Any = [parsed(reply) if reply.startswith(("{", "[")) else reply for reply in replies]
    for key in path.split("."):
        if isinstance(found, list) and key.isdecimal() and 1 <= int(key) <= len(found):
            found = found[int(key) - 1]
        elif isinstance(found, dict) and key in found:
            found = found[key]
        else:
            raise ValueError(
                f"no earlier reply has {path!r}; write a call's number and keys, as in 1.items.2.id"
            )
    return found


def _tool_of(call: TaskCall, scenario: Scenario) -> Tool:
    if call.name not in (names := [tool.name for tool in scenario.tools]):
        raise ValueError(str(unknown("tool", call.name, names)))
    tool = scenario.tool(call.name)
    if tool.hands_over:
        raise ValueError("it hands over, which is a refusal and solves no task")
    return tool


def _check_arguments(tool: Tool, arguments: dict[str, Any]) -> None:
    if not tool.accepts(arguments):
        schema = json.dumps(tool.spec["parameters"])
        raise ValueError(f"its arguments for {tool.name} do not fit {start_of(schema, 400)}")


def check_unplayed(task: TaskRow, scenario: Scenario) -> None:
    """Raises `ValueError` for a mistake that shows without any call."""
    for call in itertools.chain(*task.routes):
        tool = _tool_of(call, scenario)
        needs_a_reply = f'"{_FROM_REPLY}":' in json.dumps(call.arguments)
        if not needs_a_reply:
            _check_arguments(tool, call.arguments)


def check_other_routes(task: TaskRow, scenario: Scenario, live: LiveTools) -> None:
    """Raises `ValueError` if one of the task's `other_routes` does not solve it."""
    for number, calls in enumerate(task.other_routes, 1):
        only_turn = task.turns[-1].model_copy(update={"calls": calls})
        try:
            replay(task.model_copy(update={"turns": [only_turn]}), scenario, live)
        except ValueError as error:
            raise ValueError(f"in number {number} of its `other_routes`, {error}") from None


def replay(task: TaskRow, scenario: Scenario, live: LiveTools) -> tuple[Turn, ...]:
    """Gives the task's demonstration, or raises `ValueError` with what is wrong with it."""
    session = ToolSession(live, task)
    router = ToolRouter(scenario, session.perform)
    turns: list[Turn] = []
    last_reply = _DONE
    for turn in task.turns:
        turns.append(Said("user", turn.question))
        for call in turn.calls:
            tool = _tool_of(call, scenario)
            arguments = _filled_in(call.arguments, [made.reply for made in router.calls])
            _check_arguments(tool, arguments)
            reply = router.call(tool.name, arguments)
            if error := router.calls[-1].error:
                raise ValueError(f"its call to {call.name} fails: {error}")
            turns.append(Exchange(call.name, arguments, reply))
            last_reply = styled(reply, FACT_STYLE)
        expected = ", ".join(map(str, task.expected)) if turn is task.turns[-1] else ""
        answer = turn.answer or expected or last_reply
        turns.append(Said("assistant", answer))
    unseen = [value for value in session.unseen() if not mentions(_DONE, value)]
    if unseen and not task.computed:
        raise ValueError(f'no reply holds {unseen[0]!r}; if it is worked out, add "computed": true')
    if not session.accepts(answer):
        raise ValueError("after its own calls, its `check` fails, or its `answer` lacks `expected`")
    has_only_a_check = task.check and not task.expected
    if router.calls and has_only_a_check and ToolSession(live, task).accepts(""):
        raise ValueError(
            "its `check` passes straight after `reset`, so doing nothing would be right"
        )
    return tuple(turns)
