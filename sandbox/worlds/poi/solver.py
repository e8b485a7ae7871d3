"""The solver sees everything. It decides whether a task is solvable, and its answer."""

from typing import Any

from sandbox.core.scenario import Scenario
from sandbox.core.solver import Solution, route, with_second_calls
from sandbox.core.tool import Tool
from sandbox.worlds.poi.places import Atlas
from sandbox.worlds.poi.tasks import goal_of
from sandbox.worlds.poi.tools import endpoints, job_of, perform


def solve(scenario: Scenario, atlas: Atlas) -> Solution | None:
    """Searches the scenario's working tools, and runs the chain that it finds."""
    goal = goal_of(scenario)
    tools = scenario.working_tools()
    jobs = [tool.job for tool in tools]
    plan: list[Tool] = []
    values: list[Any] = []
    for fact in goal.facts:
        indices = route(jobs, fact.key, goal.asks)
        if fact.value is None or indices is None:
            return None
        chain = [tools[index] for index in indices]
        last = chain[-1]
        if goal.kind == "distance":  # one call serves both places
            chain.pop()
        value: Any = fact.value
        for job in map(job_of, chain):
            value = perform(job, {job.takes: value, "mode": job.mode}, atlas)
        plan += chain
        values.append(value)

    job = job_of(last)
    if goal.kind == "distance":
        plan.append(last)
        answer = perform(job, {**endpoints(*values), "mode": job.mode}, atlas)
    elif job.factor:
        divisor = job.factor if goal.list_price else 1
        answer = round(sum(values) / divisor, 1)
    else:
        answer = values[0]
    # A discounted price is just read off the reply.
    return Solution(with_second_calls(scenario, plan), answer, needs_rules=goal.list_price)
