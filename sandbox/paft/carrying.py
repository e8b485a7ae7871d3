"""Carries what an operator did to a demonstration over to a scenario, for an agent to play.

A call in the changed demonstration stands for the recorded call that has the same values. From
such pairs follow the tools' new names, their twins, their faults and their changed replies.
"""

from collections.abc import Iterator
from dataclasses import replace

from sandbox.core.conversation import Conversation, Exchange
from sandbox.core.fault import Fault, as_template
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Spec, Tool, own_tool
from sandbox.formats.failures import has_failed
from sandbox.shifts.added_tools import twin_id

_Pair = tuple[Exchange, Exchange]  # a recorded call, and one that stands for it


def carried_over(before: Conversation, after: Conversation, scenario: Scenario) -> Scenario:
    """`scenario` is the one in which `before` was played."""
    pairs = list(_pairs(before, after))
    tools = _tools(after, pairs, scenario)
    faults = []
    for name, tool in tools.items():
        own = [(old, new) for old, new in pairs if new.name == name]
        failures = [new for _, new in own if _went_wrong(new)]
        if failures:
            times = len(failures) if len(failures) < len(own) else None
            reply = as_template(failures[0].reply or "")
            faults.append(Fault((tool.id,), reply, times=times))
        tools[name] = _with_changed_replies(tool, own)
    return replace(
        scenario,
        question=after.question or scenario.question,
        tools=tuple(tools.values()),
        faults=tuple(faults),
        system=after.system,
    )


def _went_wrong(call: Exchange) -> bool:
    return call.reply == "" or has_failed(call)


def _pairs(before: Conversation, after: Conversation) -> Iterator[_Pair]:
    waiting = [call for _, call in before.calls()]
    for _, call in after.calls():
        if waiting and list(call.arguments.values()) == list(waiting[0].arguments.values()):
            yield waiting[0], call
            if not _went_wrong(call):
                del waiting[0]


def _tools(after: Conversation, pairs: list[_Pair], scenario: Scenario) -> dict[str, Tool]:
    """The changed list, by the new names. A tool that stands for no other is a useless one."""
    old_tools = {tool.name: tool for tool in scenario.tools}
    old_names = {name: name for name in old_tools}
    if len(after.tools) == len(old_tools):  # a new name is then taken to be in the old one's place
        for spec, name in zip(after.tools, old_tools, strict=True):
            old_names.setdefault(spec["name"], name)
    old_names.update({new.name: old.name for old, new in pairs})
    tools: dict[str, Tool] = {}
    for spec in after.tools:
        name = spec["name"]
        if name not in old_names:
            useless = own_tool(spec, writes=False)
            tools[name] = replace(useless, job=replace(useless.job, constant="Noted."))
            continue
        tool = _shown_as(old_tools[old_names[name]], spec)
        while any(tool.id == other.id for other in tools.values()):
            tool = replace(tool, id=twin_id(tool.id))
        tools[name] = tool
    return tools


def _shown_as(tool: Tool, spec: Spec) -> Tool:
    """A parameter whose name is gone takes the next of the names that are new."""
    listed = spec["parameters"].get("properties", {})
    old_names = [parameter.name for parameter in tool.parameters]
    gone = [name for name in old_names if name not in listed]
    new = [name for name in listed if name not in old_names]
    renamed = dict(zip(gone, new, strict=False))
    parameters = (replace(each, name=renamed.get(each.name, each.name)) for each in tool.parameters)
    return replace(
        tool, name=spec["name"], description=spec["description"], parameters=tuple(parameters)
    )


def _with_changed_replies(tool: Tool, pairs: list[_Pair]) -> Tool:
    """Only the replies that the demonstration had can be changed."""
    changed = {
        old.reply: new.reply
        for old, new in pairs
        if new.reply and new.reply != old.reply and not _went_wrong(new)
    }
    if not changed:
        return tool
    return replace(tool, change_reply=lambda reply: changed.get(reply, reply))
