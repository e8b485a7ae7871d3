"""One class for each failed episode, and the turn where it went wrong.

`docs/reports.md` states these rules in the same order.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from eval.evidence import is_mended, is_same, unseen_values
from sandbox.conditions import Case
from sandbox.episode import Episode

CLASSES = {
    "wrong_tool": "called a tool that is not listed, or not needed",
    "wrong_order": "called a tool before it had the input for it",
    "wrong_argument": "gave the right tool wrong arguments",
    "feedback_ignoring": "made the same call again, whatever the reply said",
    "forced_completion": "answered without having the result",
    "domain_transfer": "called the old domain's tools",
    "wrong_answer": "made the right calls, and answered wrongly",
    "false_refusal": "refused a task that could be done",
    "malformed": "wrote no readable call or answer, or was cut off",
}


class Failure(NamedTuple):
    kind: str
    turn: int  # a position among the messages


def _mistakes(case: Case, episode: Episode, undone: Counter[str]) -> Iterator[Failure]:
    """In the order of the calls, without those that were put right."""
    calls, done = episode.calls, set[str]()
    plan = [tool.job.id for tool in case.solution.plan] if case.solution else []
    old, listed = ({t.name for t in tools} for tools in (case.clean_tools, case.scenario.tools))
    for at, (call, unseen) in enumerate(zip(calls, unseen_values(episode), strict=True)):
        job, kind = call.tool.job if call.tool else None, None
        if call.failed and is_mended(calls, at):
            continue
        if call.error == "invalid_json":
            kind = "malformed"
        elif job is None:
            kind = "domain_transfer" if call.name in old and not old & listed else "wrong_tool"
        elif call.fault_count:
            kind = "feedback_ignoring" if call.invalid else None
        elif plan and (job.id not in plan or job.constant is not None):
            kind = "wrong_tool" if undone else None
        elif call.error or unseen:
            early = job.id in plan and not done.issuperset(plan[: plan.index(job.id)])
            kind = "wrong_order" if early else "wrong_argument"
        elif episode.ending == "turn_limit" and any(is_same(call, c) for c in calls[:at]):
            kind = "feedback_ignoring"
        if kind:
            yield Failure(kind, call.message)
        elif job and not call.failed:
            done.add(job.id)


def diagnose(case: Case, episode: Episode) -> Failure | None:
    """None for a success, and for an episode that was lost."""
    ending, solution = episode.ending, case.solution
    if ending == "error" or (episode.correct if solution else ending == "refused"):
        return None
    said = (at for at, message in enumerate(episode.messages) if message["role"] == "assistant")
    last = max(said, default=len(episode.messages) - 1)
    if ending == "refused":
        return Failure("false_refusal", last)
    if solution is None and ending == "answered":
        return Failure("forced_completion", last)
    worked = (c.tool.job for c in episode.calls if c.tool and not c.failed)
    undone = Counter(tool.job.id for tool in solution.plan) if solution else Counter[str]()
    undone -= Counter(job.id for job in worked if job.constant is None)
    if first := next(_mistakes(case, episode, undone), None):
        return first
    if ending != "answered":
        return Failure("feedback_ignoring" if ending == "turn_limit" else "malformed", last)
    if undone:
        return Failure("forced_completion", last)
    ended_on_a_call = bool(episode.calls) and episode.calls[-1].message == last  # as in a log
    return Failure("wrong_argument" if ended_on_a_call else "wrong_answer", last)
