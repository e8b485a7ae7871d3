"""What every world's solver shares: finding a route, and telling whether a change touches it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sandbox.core.scenario import Scenario
from sandbox.core.tool import Job, Tool


@dataclass(frozen=True)
class Solution:
    plan: tuple[Tool, ...]  # a shortest list of calls
    answer: Any  # None where only the final state counts
    optional: tuple[Tool, ...] = ()  # that an agent may well call besides
    is_known: bool = True  # if not, it can be solved, but the plan does not say how
    reads_replies: bool = True  # whether the agent has to read a tool's reply
    needs_rules: bool = True  # whether it has to know how a tool computes what it gives


def route(jobs: Sequence[Job], have: str, want: str) -> list[int] | None:
    """A shortest chain from one kind of value to another, as indices into `jobs`."""
    routes: dict[str, list[int]] = {have: []}
    queue = deque([have])
    while queue and want not in routes:
        key = queue.popleft()
        for index, job in enumerate(jobs):
            if job.takes == key and job.gives not in routes:
                routes[job.gives] = [*routes[key], index]
                queue.append(job.gives)
    return routes.get(want)


def follow(
    scenario: Scenario, jobs: Sequence[str], answer: Any, reads_replies: bool = True
) -> Solution | None:
    """Solves a task of which only one way is known: each job by any tool that still does it."""
    doing = {tool.job.id: tool for tool in reversed(scenario.working_tools())}
    if not all(job in doing for job in jobs):
        return None
    plan = [doing[job] for job in jobs]
    return Solution(with_second_calls(scenario, plan), answer, reads_replies=reads_replies)


def with_second_calls(scenario: Scenario, plan: Sequence[Tool]) -> tuple[Tool, ...]:
    """Adds the second call that a split tool needs."""
    calls = []
    for tool in plan:
        calls.append(tool)
        if tool.then:
            calls.append(scenario.tool(tool.then))
    return tuple(calls)


def is_affected(
    clean: Scenario,
    before: Solution,
    shifted: Scenario,
    after: Solution | None,
) -> bool:
    """Whether the difference between two scenarios touches the clean solution."""
    if after is None or len(after.plan) != len(before.plan):
        return True
    for part in ("question", "call_key", "reply_style", "stateful_fault"):
        if getattr(clean, part) != getattr(shifted, part):
            return True
    shifted = replace(shifted, tools=tuple(tool for tool in shifted.tools if not tool.is_decoy))
    listed = {tool.id: tool for tool in shifted.tools}
    added = listed.keys() - {tool.id for tool in clean.tools}
    if any(listed[tool_id].job.constant is not None for tool_id in added):
        return True  # a useless tool may draw an agent away from any task
    faulty = {tool_id for fault in shifted.faults for tool_id in fault.tools}
    for tool in (*before.plan, *before.optional):
        if tool.id not in listed or tool.id in faulty or shifted.stand_in(tool.id):
            return True
        has_new_rule = tool.job != listed[tool.id].job
        if tool != listed[tool.id] and (before.needs_rules or not has_new_rule):
            return True
    return False
