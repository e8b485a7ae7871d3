"""Users' own shifts. They get a scenario as plain data, which is all that is public of it."""

import functools
import json
import random
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pydantic

from openagent_jax import plugins
from openagent_jax.configuration import invalid
from openagent_jax.errors import InputError
from openagent_jax.settings import Section
from sandbox.core.fault import Fault, as_template
from sandbox.core.scenario import Scenario
from sandbox.core.shift import OWN_TIER, Shift, ShiftFunction, unchanged
from sandbox.core.tool import Tool
from sandbox.shifts.added_tools import twin_id


class _Tool(Section):
    id: str
    name: str
    description: str
    parameters: dict[str, str]


class _Fault(Section):
    tool: str
    reply: str
    times: pydantic.PositiveInt | None = None


class _Plain(Section):
    question: str
    tools: list[_Tool]
    faults: list[_Fault]
    replies: dict[str, Callable[[str], Any]] = pydantic.Field(default_factory=dict)


def _plain(scenario: Scenario) -> dict[str, Any]:
    tools = [
        {
            "id": tool.id,
            "name": tool.name,
            "description": tool.description,
            "parameters": {parameter.id: parameter.name for parameter in tool.parameters},
        }
        for tool in scenario.tools
    ]
    return {"question": scenario.question, "tools": tools, "faults": [], "replies": {}}


def _changed_tools(scenario: Scenario, entries: list[_Tool]) -> dict[str, Tool]:
    """The tools by their new names. An id that is listed again makes a twin."""
    known = {tool.id: tool for tool in scenario.tools}
    latest_ids: dict[str, str] = {}
    tools: dict[str, Tool] = {}
    for entry in entries:
        if entry.id not in known or entry.name in tools:
            raise ValueError(
                f"the tool {entry.name} needs a name of its own and a listed tool's id"
            )
        tool = known[entry.id]
        latest = latest_ids.get(entry.id)
        latest_ids[entry.id] = twin_id(latest) if latest else entry.id
        tools[entry.name] = replace(
            tool.with_parameter_names(entry.parameters),
            id=latest_ids[entry.id],
            name=entry.name,
            description=entry.description,
        )
    return tools


def _changed(scenario: Scenario, plain: _Plain, reference: str) -> Scenario:
    tools = _changed_tools(scenario, plain.tools)
    faults = []
    for fault in plain.faults:
        if fault.tool not in tools:
            raise ValueError(f"a fault names {fault.tool}, which is no listed tool's name")
        reply = as_template(fault.reply)
        faults.append(Fault((tools[fault.tool].id,), reply, times=fault.times))
    for name, change in plain.replies.items():
        if name not in tools:
            raise ValueError(f"`replies` names {name}, which is no listed tool's name")
        guarded = functools.partial(_changed_reply, reference, change)
        tools[name] = replace(tools[name], change_reply=guarded)
    return replace(
        scenario, question=plain.question, tools=tuple(tools.values()), faults=tuple(faults)
    )


def _changed_reply(reference: str, change: Callable[[str], Any], reply: str) -> str:
    try:
        changed = change(reply)
        return changed if isinstance(changed, str) else json.dumps(changed, ensure_ascii=False)
    except (Exception, SystemExit) as error:
        cause = plugins.cause(error)
        raise InputError(f"the shift {reference} failed on a reply: {cause}") from error


def apply(
    reference: str, function: Callable[..., Any], scenario: Scenario, rng: random.Random
) -> Scenario:
    """Calls a user's shift, and raises `InputError` for whatever is wrong with it."""
    try:
        returned = function(_plain(scenario), rng)
        return _changed(scenario, _Plain.model_validate(returned), reference)
    except pydantic.ValidationError as error:
        raise InputError(f"the shift {reference} returned no scenario: {invalid(error)}") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"the shift {reference} failed: {plugins.cause(error)}") from error


def users_shift(name: str, change: ShiftFunction = unchanged) -> Shift:
    words = (f"Your shift {name}", "What your function changes.", "Read the failed episodes.")
    return Shift(name, *words, OWN_TIER, change_episode=change)


def own_shift(reference: str) -> Shift:
    """Loads `path/to/file.py:function`."""
    function = plugins.load_callback(reference, "shift", "scenario", "rng")
    name = reference.rpartition(":")[2]
    return users_shift(name, lambda old, context: apply(reference, function, old, context.rng))
