"""Plays a task's own calls, which checks the task and gives its demonstration."""

import json

from openagent_jax.errors import unknown
from sandbox.core.conversation import Exchange, Said, Turn
from sandbox.core.replies import styled
from sandbox.core.router import EndOfEpisode, ToolRouter
from sandbox.core.scenario import Scenario
from sandbox.protocols.grading import mentions
from sandbox.worlds.live.files import TaskRow
from sandbox.worlds.live.toolbox import LiveTools, ToolSession


def replay(task: TaskRow, scenario: Scenario, live: LiveTools) -> tuple[Turn, ...]:
    """Gives the task's demonstration, or raises `ValueError` with what is wrong with it."""
    session = ToolSession(live, task)
    router = ToolRouter(scenario, session.perform)
    turns: list[Turn] = []
    facts = ["Done."]
    for turn in task.turns:
        turns.append(Said("user", turn.question))
        for call in turn.calls:
            if call.name not in (names := [tool.name for tool in scenario.tools]):
                raise ValueError(str(unknown("tool", call.name, names)))
            try:
                reply = router.call(call.name, call.arguments)
            except EndOfEpisode:
                raise ValueError("it hands over, which is a refusal and solves no task") from None
            if (error := router.calls[-1].error) == "invalid_arguments":
                schema = json.dumps(scenario.tool(call.name).spec["parameters"])
                raise ValueError(f"its arguments for {call.name} do not fit {schema:.400}")
            if error:
                raise ValueError(f"its call to {call.name} fails: {error}")
            turns.append(Exchange(call.name, call.arguments, reply))
            facts.append(styled(reply, "{field}: {value}"))  # without JSON's escapes
        expected = ", ".join(map(str, task.expected)) if turn is task.turns[-1] else ""
        answer = turn.answer or expected or facts[-1]
        turns.append(Said("assistant", answer))
    unseen = [value for value in task.expected if not mentions("\n".join(facts), value, False)]
    if unseen and not task.computed:
        raise ValueError(f'no reply holds {unseen[0]!r}; if it is worked out, add "computed": true')
    if not session.accepts(answer):
        raise ValueError("after its own calls, its `check` fails, or its `answer` lacks `expected`")
    if router.calls and not task.expected and ToolSession(live, task).accepts(""):
        raise ValueError(
            "its `check` passes straight after `reset`, so doing nothing would be right"
        )
    return tuple(turns)
