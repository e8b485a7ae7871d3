"""What a condition changes, as the difference between its scenarios and the clean ones."""

import json
from collections.abc import Iterator
from typing import Any

from eval.plan import Plan
from sandbox.core.fault import Fault, StatefulFault
from sandbox.core.replies import styled
from sandbox.core.scenario import Scenario
from sandbox.shifts.conditions import Condition

_COMPARED = 100  # tasks, which is enough to meet every wording and layout


def _pair(before: Any, after: Any, **more: Any) -> dict[str, Any]:
    return {**more, "before": before, "after": after}


def _behaviour(fault: Fault, reply: str) -> str:
    if "{other}" in fault.reply or fault.new_value is not None:
        return "redirection"
    return "error" if any(map(str.isalnum, reply)) else "null"


def _fault(scenario: Scenario, fault: Fault) -> dict[str, Any]:
    tool = scenario.tool(fault.tools[0])
    reply = fault.written(tool, scenario.stand_in(tool.id))
    return {
        "tools": [scenario.tool(each).name for each in fault.tools],
        "behaviour": _behaviour(fault, reply),
        "reply": reply,
        "passes_after": fault.times,
        "has_way_round": scenario.has_way_round(tool.id),
    }


def _stateful_fault(scenario: Scenario, fault: StatefulFault) -> dict[str, Any]:
    return {
        "tools": [scenario.tool(fault.tool).name],
        "behaviour": "decoy" if fault.is_decoy else fault.kind,
        "reply": fault.reply,
        "passes_after": fault.times,
        "has_way_round": True,
    }


def _graph(scenario: Scenario) -> set[str]:
    """What can be had from what. Of a user's tools, only which jobs there are is known."""
    return {tool.job.id for tool in scenario.working_tools()}


def differences(clean: Scenario, shifted: Scenario) -> Iterator[tuple[str, Any]]:
    """Each change, with its kind."""
    old = {tool.id: tool for tool in clean.tools}
    new = {tool.id: tool for tool in shifted.tools}
    common = [(old[key], new[key]) for key in old if key in new]
    other_domain = len(common) > 1 and all(was.name != now.name for was, now in common)
    yield from (("removed", old[key].name) for key in old if key not in new)
    yield from (("added", new[key].spec) for key in new if key not in old)
    for was, now in common:
        if was.name != now.name:
            yield "domain_mapping" if other_domain else "renamed", _pair(was.name, now.name)
        for kind, key in (("descriptions", "description"), ("schemas", "parameters")):
            if was.spec[key] != now.spec[key]:
                yield kind, _pair(was.spec[key], now.spec[key], tool=was.name)
        if now.change_reply:
            yield "replies", was.name
        for part, before in vars(was.job).items():
            if before != (after := getattr(now.job, part)):
                yield "behaviour", _pair(before, after, tool=was.name, part=part)
    if [key for key in new if key in old] != [key for key in old if key in new]:
        yield "order", _pair([t.name for t in clean.tools], [t.name for t in shifted.tools])
    if clean.call_key != shifted.call_key:
        yield "call_key", _pair(clean.call_key, shifted.call_key)
    if shifted.reply_style:
        sample = json.dumps({"FIELD": "VALUE"})
        yield "reply_formats", _pair(sample, styled(sample, shifted.reply_style))
    yield from (("faults", _fault(shifted, fault)) for fault in shifted.faults)
    if stateful := shifted.stateful_fault:
        yield "faults", _stateful_fault(shifted, stateful)
    yield from (("edges_removed", edge) for edge in sorted(_graph(clean) - _graph(shifted)))
    yield from (("edges_added", edge) for edge in sorted(_graph(shifted) - _graph(clean)))
    if clean.question != shifted.question:
        yield "questions", _pair(clean.question, shifted.question)


def describe(plan: Plan, condition: Condition) -> dict[str, Any]:
    """Each distinct change once, but only three of the questions."""
    tasks = plan.played[condition][:_COMPARED]
    found: dict[str, dict[str, Any]] = {}
    names: dict[str, None] = {}
    for task in tasks:
        shifted = plan.case(condition, task).scenario
        names |= dict.fromkeys(tool.name for tool in shifted.tools)
        for kind, change in differences(plan.world.clean(task), shifted):
            same = found.setdefault(kind, {})
            if kind != "questions" or len(same) < 3:
                same[json.dumps(change)] = change
    return {
        "tasks_compared": len(tasks),
        "test_tools": list(names),
        "changes": {kind: list(same.values()) for kind, same in found.items()},
    }
