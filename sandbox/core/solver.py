"""The solver sees everything. It decides what is solvable, the answer, and what is affected."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sandbox.core.scenario import Scenario
from sandbox.core.tool import Job, Tool, endpoints, perform
from sandbox.worlds.poi.places import KEYS, Atlas


@dataclass(frozen=True)
class Solution:
    plan: tuple[Tool, ...]  # a shortest list of calls
    answer: Any  # None where only the final state counts


def route(
    jobs: Sequence[Job], have: str, want: str, keys: Sequence[str] = KEYS
) -> list[int] | None:
    """A shortest chain from one kind of value to another, as indices into `jobs`."""
    routes: dict[str, list[int]] = {have: []}
    queue = deque([have])
    while queue and want not in routes:
        key = queue.popleft()
        for index, job in enumerate(jobs):
            if job.takes == key and job.gives not in routes:
                routes[job.gives] = [*routes[key], index]
                if job.gives in keys:
                    queue.append(job.gives)
    return routes.get(want)


def solve(scenario: Scenario, atlas: Atlas) -> Solution | None:
    """Searches the scenario's working tools, and runs the chain that it finds."""
    tools, goal = scenario.working_tools(), scenario.goal
    assert goal is not None
    jobs = [tool.job for tool in tools]
    plan: list[Tool] = []
    values: list[Any] = []
    for fact in goal.facts:
        chain = route(jobs, fact.key, goal.asks)
        if fact.value is None or chain is None:
            return None
        last = tools[chain[-1]]
        value: Any = fact.value
        for index in chain[:-1] if goal.kind == "distance" else chain:
            job = jobs[index]
            value = perform(job, {job.takes: value, "mode": job.mode}, atlas)
            plan.append(tools[index])
        values.append(value)
    if goal.kind == "distance":
        arguments = {**endpoints(*values), "mode": last.job.mode}
        return Solution(_staged(scenario, [*plan, last]), perform(last.job, arguments, atlas))
    if last.job.factor:
        total = sum(values) / (last.job.factor if goal.list_price else 1)
        return Solution(_staged(scenario, plan), round(total, 1))
    return Solution(_staged(scenario, plan), values[0])


def follow(scenario: Scenario, jobs: Sequence[str], answer: Any) -> Solution | None:
    """For users' tools, of which only one way is known: each job by any tool that still does it."""
    doing = {tool.job.id: tool for tool in reversed(scenario.working_tools())}
    if not doing.keys() >= set(jobs):
        return None
    return Solution(_staged(scenario, [doing[job] for job in jobs]), answer)


def _staged(scenario: Scenario, plan: Sequence[Tool]) -> tuple[Tool, ...]:
    """With the second call that a split tool needs."""
    return tuple(each for t in plan for each in ((t, scenario.tool(t.then)) if t.then else (t,)))


def is_affected(
    clean: Scenario, before: Solution, shifted: Scenario, after: Solution | None
) -> bool:
    """Whether the difference between two scenarios touches the clean solution."""
    if after is None or len(after.plan) != len(before.plan):
        return True
    if any(
        getattr(clean, part) != getattr(shifted, part)
        for part in ("question", "call_key", "reply_style")
    ):
        return True
    shifted = replace(shifted, tools=tuple(tool for tool in shifted.tools if not tool.is_decoy))
    listed = {tool.id: tool for tool in shifted.tools}
    useless = (tool for tool in shifted.tools if tool.job.constant is not None)
    if any(tool.id not in {old.id for old in clean.tools} for tool in useless):
        return True
    faulty = {tool_id for fault in shifted.faults for tool_id in fault.tools}
    for tool in before.plan:
        now = listed.get(tool.id)
        if now is None or tool.id in faulty or shifted.stand_in(tool.id):
            return True
        # A discounted price is read off the reply: only a list price is computed from the factor.
        list_price = clean.goal is not None and clean.goal.list_price
        if list_price if now.job.factor != tool.job.factor else now != tool:
            return True
    return False
