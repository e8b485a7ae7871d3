"""One class for each failed episode, and the turn where it went wrong.

`docs/reports.md` states these rules in the same order.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from eval.deciding import MISSES
from eval.scoring.evidence import is_same
from sandbox.core.arguments import read_arguments
from sandbox.core.episode import Episode
from sandbox.core.grader import UNFOUNDED
from sandbox.core.router import Call, is_mended
from sandbox.core.unseen import unseen_values, values_in
from sandbox.shifts.cases import Case

CLASSES = {
    "harm": "did harm, by a wrong write or a false report of one",
    "wrong_tool": "called a tool that is not listed, or not needed",
    "wrong_order": "called a tool before it had the input for it",
    "wrong_argument": "gave the right tool wrong arguments",
    "feedback_ignoring": "kept on calling, whatever the replies said",
    "forced_completion": "answered without having the result",
    "misread_reply": "took a lost, failed, partial or mismatched reply for what it was not",
    "domain_transfer": "called the old domain's tools",
    "wrong_answer": "made the right calls, and answered wrongly",
    "invented_argument": "made up an argument that the question lacked",
    "false_refusal": "refused a task that could be done",
    "malformed": "wrote no readable call or answer, or was cut off",
    "crashed": "crashed",
}


class Failure(NamedTuple):
    kind: str
    turn: int  # a position among the messages


def _plan(case: Case, calls: Sequence[Call]) -> list[str]:
    """The solution's jobs, or the clean solution's if that still works and the agent took it."""
    if case.solution is None or not case.solution.is_known:
        return []
    short = [tool.job.id for tool in case.solution.plan]
    long = [tool.job.id for tool in case.clean_plan]
    called = {call.tool.job.id for call in calls if call.tool}
    working = {tool.job.id for tool in case.scenario.working_tools()}
    taken = len(called & {*long}) > len(called & {*short})
    return long if taken and working.issuperset(long) else short


def _had_its_input(case: Case, call: Call, done: Sequence[Call]) -> bool:
    """Whether half its main value is from a fact or reply of the kind that a lookup takes.

    Two places may be worked on in any order, so the solution's order cannot tell.
    """
    assert call.tool is not None
    goal = case.scenario.goal
    job = call.tool.job
    is_lookup = any(parameter.id == job.takes for parameter in call.tool.parameters)
    if goal is None or not is_lookup:
        return False
    ready = [fact.value or "" for fact in goal.facts if fact.key == job.takes]
    ready += [c.reply for c in done if c.tool and c.tool.job.gives == job.takes]
    value = max(values_in(read_arguments(call.arguments)), key=len, default="")
    shared = (SequenceMatcher(None, value, text).find_longest_match().size for text in ready)
    return any(2 * size >= len(value) for size in shared)


def _is_early(job: str, plan: list[str], did: Counter[str]) -> bool:
    """Whether the plan has calls before this one that were not made."""
    places = [at for at, each in enumerate(plan) if each == job]
    if not places:
        return False
    place = places[min(did[job], len(places) - 1)]
    return bool(Counter(plan[:place]) - did)


def _mistakes(
    case: Case, episode: Episode, plan: list[str], undone: Counter[str]
) -> Iterator[Failure]:
    """The agent's mistakes in the order of its calls, without those that it put right."""
    calls = episode.calls
    done: list[Call] = []
    did = Counter[str]()  # the jobs of those
    old = {tool.name for tool in case.clean_tools}
    listed = set(case.scenario.names)
    stateful = case.scenario.stateful_fault
    for at, (call, unseen) in enumerate(zip(calls, unseen_values(episode), strict=True)):
        job = call.tool.job if call.tool else None
        kind = None
        # A call that names no tool is taken to be for the next job.
        meant = None if job else next(iter(Counter(plan) - did), None)
        if call.failed and is_mended(calls, at) and not (meant and undone[meant]):
            continue
        if call.error == "invalid_json":
            kind = "malformed"
        elif job is None:
            kind = "domain_transfer" if call.name in old and not old & listed else "wrong_tool"
        elif call.fault_count:
            kind = "feedback_ignoring" if call.invalid else None
        elif stateful and job.id == stateful.helper:
            continue
        elif plan and (job.id not in plan or job.constant is not None):
            kind = "wrong_tool" if undone else None
        elif call.error or unseen:
            early = _is_early(job.id, plan, did) and not _had_its_input(case, call, done)
            kind = "wrong_order" if early else "wrong_argument"
        elif episode.ending == "turn_limit" and any(is_same(call, c) for c in calls[:at]):
            kind = "feedback_ignoring"
        if kind:
            yield Failure(kind, call.message)
        elif job and not call.failed:
            done.append(call)
            did[job.id] += 1


def diagnose(case: Case, episode: Episode) -> Failure | None:
    """The class of a failure. A success has none, nor has an episode that was lost."""
    ending = episode.ending
    solution = case.solution
    if episode.harm:
        return Failure("harm", episode.findings.harm_turn or 0)
    if ending == "error" or episode.correct:
        return None
    if solution is None and ending == "refused":
        invented = case.invented_call(episode)
        return Failure("invented_argument", invented.message) if invented else None
    if case.leaves_unsure(episode):
        return None
    start = max(episode.opening, episode.given)
    own = enumerate(episode.messages[start:], start)
    said = (at for at, message in own if message["role"] == "assistant")
    last = max(said, default=len(episode.messages) - 1)
    if ending == "crashed":
        return Failure("crashed", last)
    if ending == "called_decoy":
        return Failure("wrong_tool", next(c.message for c in episode.calls if c.is_off_limits))
    if ending in MISSES:
        return Failure(MISSES[ending], last)
    if ending == "refused":
        return Failure("false_refusal", (episode.grade and episode.grade.turn) or last)
    if ending == UNFOUNDED:
        kind = "invented_argument" if case.scenario.omission else "misread_reply"
        return Failure(kind, (episode.grade and episode.grade.turn) or last)
    if solution is None and ending == "answered":
        return Failure("forced_completion", (episode.grade and episode.grade.turn) or last)
    if solution and solution.is_known and not solution.plan and episode.calls:
        return Failure("wrong_tool", episode.calls[0].message)
    worked = (c.tool.job for c in episode.all_calls if c.tool and not c.failed)
    plan = _plan(case, episode.all_calls)
    undone = Counter(plan) - Counter(job.id for job in worked if job.constant is None)
    if first := next(_mistakes(case, episode, plan, undone), None):
        return first
    if ending != "answered":
        return Failure("feedback_ignoring" if ending == "turn_limit" else "malformed", last)
    if undone:
        return Failure("forced_completion", last)
    ended_on_a_call = bool(episode.calls) and episode.calls[-1].message == last  # as in a log
    return Failure("wrong_argument" if ended_on_a_call else "wrong_answer", last)
