"""What a graded episode counts for, and its line of `episodes.jsonl`."""

import dataclasses
import math
from typing import Any

from eval.log.outcome import Outcome
from eval.scoring.diagnosis import diagnose
from eval.scoring.evidence import evidence
from sandbox.core.episode import Episode
from sandbox.core.router import Call
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Tool
from sandbox.shifts.cases import Case

_FIELDS = [field.name for field in dataclasses.fields(Outcome)]


def row_of(case: Case, episode: Episode) -> dict[str, Any]:
    outcome = outcome_of(case, episode)
    row = {name: getattr(outcome, name) for name in _FIELDS}
    row.update(messages=episode.messages, evidence=evidence(case, episode))
    if tools := episode.scenario.offered:
        row["tools"] = tools
    if episode.given:
        row["given"] = episode.given
    if episode.sub_agents:
        row["sub_agents"] = _sub_agents(case, episode)
    if episode.findings.record:
        row["record"] = episode.findings.record
    if episode.traceback:
        row["traceback"] = episode.traceback
    if case.solution and case.solution.is_known:
        row["plan"] = [_planned(tool, case) for tool in case.solution.plan]
    return row


def _sub_agents(case: Case, episode: Episode) -> list[dict[str, Any]]:
    return [
        {
            "turn": episode.calls[number].message,
            "step": number,
            "tool": episode.calls[number].name,
            "messages": each.messages,
            "evidence": {"steps": evidence(case, each)["steps"]},
            "sub_agents": _sub_agents(case, each),
        }
        for number, each in episode.sub_agents
    ]


def _planned(tool: Tool, case: Case) -> dict[str, Any]:
    """A call of the solution under the names that the agent was shown."""
    step: dict[str, Any] = {"tool": tool.name}
    old_names = [each.name for each in case.clean_plan if each.job.id == tool.job.id]
    if old_names and tool.name not in old_names:
        step["was"] = old_names[0]
    if tool.new_parameter_names:
        step["parameters"] = tool.new_parameter_names
    return step


def outcome_of(case: Case, episode: Episode) -> Outcome:
    grade = episode.grade
    assert grade is not None
    # A right answer shows that there was a way, although none was known.
    solvable = case.solution is not None or grade.correct
    calls = [call for call in episode.all_calls if call.message >= episode.given]
    everyone = [episode, *(each for _, each in episode.all_sub_agents)]
    old, new = _old_and_new(case)
    failure = diagnose(case, episode)
    return Outcome(
        task=case.task.id,
        shift=case.condition.shift.id,
        target=case.condition.target_name,
        affected=case.affected,
        solvable=solvable,
        arithmetic=bool(case.task.goal and case.task.goal.needs_arithmetic),
        expected=case.expected,
        answer=grade.answer,
        correct=grade.correct,
        refused=grade.ending == "refused",
        ending=grade.ending,
        error=episode.error,
        calls=len(calls),
        invalid_calls=sum(call.invalid for call in calls),
        unlisted_calls=sum(call.is_unlisted for call in calls),
        met_fault=episode.met_fault,
        exploration_score=_exploration(case.scenario, episode.all_calls),
        old_tool_calls=None if old is None else sum(call.name == old for call in calls),
        new_tool_calls=None if new is None else sum(call.name == new for call in calls),
        free_text=grade.free_text and not grade.correct,
        unsure=case.leaves_unsure(episode),
        overruled=grade.overruled,
        prompt_tokens=sum(each.prompt_tokens for each in everyone),
        completion_tokens=sum(each.completion_tokens for each in everyone),
        conversation=case.task.cluster,
        wording=case.wording,
        failure=failure.kind if failure else None,
        failure_turn=failure.turn if failure else None,
        writes=episode.writes,
        harm=episode.harm,
    )


def _old_and_new(case: Case) -> tuple[str | None, str | None]:
    """The target's name in the clean world, and the name of what the shift brings in for it."""
    target = case.target
    before = [tool.name for tool in case.clean_tools if tool.job.id == target]
    now = [t.name for t in case.scenario.tools if t.job.id == target and t.name not in before]
    return next(iter(before), None), next(iter(now), None)


def _exploration(scenario: Scenario, calls: list[Call]) -> float | None:
    """e^-(n-1) for n failed calls from the fault on, or 0 if no later call did the failed job."""
    at = next((at for at, call in enumerate(calls) if call.fault_count), None)
    tool = None if at is None else calls[at].tool
    if tool is None or scenario.stateful_fault or not scenario.has_way_round(tool.id):
        return None
    later = calls[at:]
    done = any(call.tool and call.tool.job == tool.job and not call.failed for call in later)
    return math.exp(1 - sum(call.failed for call in later)) if done else 0.0
