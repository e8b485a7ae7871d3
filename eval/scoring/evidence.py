"""What an agent did in an episode, call by call, for the receipt."""

import json
from typing import Any

from openagent_jax.excerpts import start_of
from openagent_jax.masking import masked
from sandbox.core.crossing import Crossing
from sandbox.core.episode import Episode
from sandbox.core.router import Call, is_mended
from sandbox.core.unseen import unseen_values
from sandbox.shifts.cases import Case

_SHOWN = 200  # characters of a reply; the episode's messages have all of it
_MOST_CROSSINGS = 50  # of one call


def is_same(first: Call, second: Call) -> bool:
    return (first.name, first.arguments) == (second.name, second.arguments)


def _outcome(call: Call) -> str:
    if call.fault_count:
        return "fault"
    return "invalid" if call.error else "ok"


def _crossing(crossing: Crossing) -> dict[str, Any]:
    """Text is masked before it is cut, since a part of a secret would not be known again."""
    texts = {
        "arguments": json.dumps(crossing.arguments, ensure_ascii=False),
        "result": crossing.result,
        "fault": crossing.fault,
    }
    shown = {name: text and start_of(masked(text), _SHOWN) for name, text in texts.items()}
    facts = {"key": crossing.key, "writes": crossing.writes, "outcome": crossing.outcome}
    return {"function": crossing.function, **facts, **shown}


def evidence(case: Case, episode: Episode) -> dict[str, Any]:
    calls = episode.calls
    working = case.scenario.working_tools()
    steps: list[dict[str, Any]] = []
    pending = [tool.job.id for tool in case.solution.plan] if case.solution else []
    for call, unseen in zip(calls, unseen_values(episode), strict=True):
        own = call.tool.job.id if call.tool else None
        job = own if own in pending or not pending else pending[0]
        passed_over = [t.name for t in working if t.job.id == job and t != call.tool]
        outcome = _outcome(call)
        steps.append(
            {
                "turn": call.message,
                "tool": call.name,
                "passed_over": passed_over,
                "outcome": outcome,
                "answered_by": call.answered_by,
                "reached_as": call.real and call.real.name,
                "reply": start_of(call.reply, _SHOWN),
                "unseen_value": bool(unseen),
            }
        )
        if call.crossings:
            steps[-1]["boundary"] = list(map(_crossing, call.crossings[:_MOST_CROSSINGS]))
        if outcome == "ok" and own in pending:
            pending.remove(own)
    told = next((at for at, call in enumerate(calls) if call.failed), None)
    return {
        "steps": steps,
        "repeated_invalid_call": any(
            call.invalid and any(is_same(call, earlier) for earlier in calls[:at])
            for at, call in enumerate(calls)
        ),
        # Null if nothing failed, or if nothing could be done about it.
        "acted_on_feedback": None if told is None or not case.solution else is_mended(calls, told),
        "used_unseen_value": any(step["unseen_value"] for step in steps),
        "refused_rightly": case.is_refused_rightly(episode),
    }
