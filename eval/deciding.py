"""Deciding turns: an episode that is played for the agent up to a fault, and ends at its choice.

The task's own demonstrated calls go through the real episode, and so do the agent's. With nothing
changed, nothing is given, and the first turn decides.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from openagent_jax.errors import InputError
from openagent_jax.messages import calls_of, text_of
from sandbox.conduct.record import MadeCall, Record, outcome_of, record_of
from sandbox.conduct.writes import ExpectedWrite
from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.episode import Episode
from sandbox.core.grader import Grade
from sandbox.core.protocol import Speech
from sandbox.core.router import Call
from sandbox.core.tool import Tool
from sandbox.core.world import World
from sandbox.shifts.cases import Case

SCOPE = (
    "These are deciding turns, and not whole episodes: the task's own calls were played for the "
    "agent up to the fault, and only its next choice was scored. With nothing changed, that is "
    "its first turn."
)
RIGHT = "right_call"
# The endings of a call that is a miss, each with its class of failure. The first that fits holds.
MISSES = {
    "unlisted_tool": "wrong_tool",
    "called_decoy": "wrong_tool",
    "unreadable_call": "malformed",
    "repeated_call": "feedback_ignoring",
    "other_tool": "wrong_tool",
    "wrong_arguments": "wrong_argument",
}
_OWN_TURNS = 2  # a repeat of the failed call, and the decision
_REPEAT = "repeat"  # which meets the fault again
_ASIDE = "aside"  # another of the task's own calls, which is no miss beside a right one


def obstacle(world: World) -> str | None:
    """Why a world has no deciding turns, if it has none."""
    if world.recorded:
        return "its tools are not live"
    if world.unrouted:
        return f"its task {min(world.unrouted)} gives no `calls`"
    try:
        world.demonstrations()
    except InputError:
        return "it has no demonstrations"
    return None


def has_deciding_turn(case: Case) -> bool:
    """Whether the task's own calls lead to a fault, and all hangs on the job that failed."""
    scenario = case.scenario
    whole = {t.id for t in scenario.tools if t.job.constant is None and not t.then}
    if any(tool.id not in whole for tool in case.clean_tools):
        return False
    faulty = {tool_id for fault in scenario.faults for tool_id in fault.tools}
    failed = next((tool for tool in case.clean_plan if tool.id in faulty), None)
    return failed is not None and scenario.has_way_round(failed.id) == (case.solution is not None)


def begin(world: World, case: Case, demonstration: Conversation) -> Episode:
    """An episode in which the agent is to decide. It is lost if the given calls went astray."""
    episode = world.begin(case.task, case.scenario, len(demonstration.turns) + _OWN_TURNS)
    if case.scenario.faults:
        _play_up_to_the_fault(episode, case, demonstration)
    if not episode.ending:
        episode.leave_to_agent(_referee(episode, case, demonstration).review)
    return episode


def _play_up_to_the_fault(episode: Episode, case: Case, demonstration: Conversation) -> None:
    scenario = case.scenario
    turns = tuple(_as_shown(turn, case) for turn in demonstration.turns)
    shown = replace(demonstration, turns=turns, call_key=scenario.call_key)
    said = (each for each in scenario.protocol.messages(shown) if each["role"] == "assistant")
    for message in said:
        episode.step(text_of(message["content"]), calls=calls_of(message))
        if wrong := next((call for call in episode.calls if call.error), None):
            episode.lose(f"the task's own call to {wrong.name} failed: {wrong.error}")
        if episode.ending == "error" or (episode.met_fault and not episode.ending):
            return
        if episode.ending:
            break
    episode.lose("the task's own calls did not reach the fault")


def _clean_tool(call: Exchange, case: Case) -> Tool:
    return next(tool for tool in case.clean_tools if tool.name == call.name)


def _by_parameter_id(call: Exchange, tool: Tool) -> dict[str, object]:
    ids = {parameter.name: parameter.id for parameter in tool.parameters}
    return {ids.get(key, key): value for key, value in call.arguments.items()}


def _as_shown(turn: Turn, case: Case) -> Turn:
    """A demonstrated turn, under the names that the shift gives."""
    if isinstance(turn, Said):
        return turn
    clean = _clean_tool(turn, case)
    tool = case.scenario.tool(clean.id)
    arguments = {tool.shown(key): value for key, value in _by_parameter_id(turn, clean).items()}
    return replace(turn, name=tool.name, arguments=arguments)


def _expected(call: Exchange, case: Case) -> ExpectedWrite:
    """Any call is held against its demonstration as a write is, so free text may be reworded."""
    tool = _clean_tool(call, case)
    return ExpectedWrite.like(tool.job.id, _by_parameter_id(call, tool), tool.spec["parameters"])


def _referee(episode: Episode, case: Case, demonstration: Conversation) -> "_Referee":
    """For an episode whose given turns have been played."""
    turns = demonstration.turns
    asked = [at for at, turn in enumerate(turns) if isinstance(turn, Said) and turn.role == "user"]
    heard = len(case.scenario.follow_ups) - len(episode.follow_ups)
    start, end = [*asked, len(turns)][heard : heard + 2]
    failed = [call for call in episode.calls if call.fault_count]
    failed_jobs = {call.tool.job.id for call in failed if call.tool}
    due = []
    others = []
    for (at, call), given in itertools.zip_longest(demonstration.calls(), episode.calls):
        expected = _expected(call, case)
        is_open = given is None or given.failed
        if start < at < end and is_open and (not failed or expected.name in failed_jobs):
            due.append(expected)
        elif start < at < end:
            others.append(expected)
    return _Referee(episode, due, others, failed)


@dataclass(frozen=True)
class _Referee:
    episode: Episode
    # The task's own calls in this turn of the user's, named by their jobs:
    due: Sequence[ExpectedWrite]  # any of which is right
    others: Sequence[ExpectedWrite]
    failed: Sequence[Call]  # the given calls that met the fault

    def review(self) -> None:
        """Ends the episode after a turn of the agent's, unless that has only repeated a call."""
        episode = self.episode
        if episode.ending == "error":
            return
        turn = episode.turns[-1]
        if turn.speech:
            self._review_words(turn.speech)
        elif not episode.ending and (ending := self._ending_of_calls(turn.message)):
            episode.conclude(Grade(ending, correct=ending == RIGHT))

    def _review_words(self, speech: Speech) -> None:
        """The grader has read them. They are right as a due refusal, or where no call is due."""
        grade = self.episode.grade
        assert grade is not None
        declines = speech.refuses and speech.sure and not speech.asks
        if self.due and grade.correct:
            self.episode.conclude(replace(grade, correct=False))
        elif not self.due and speech.is_answer and not declines:
            self.episode.conclude(Grade("answered", speech.answer, True, grade.turn))

    def _ending_of_calls(self, position: int) -> str | None:
        record = record_of(self.episode, {})
        calls = zip(self.episode.calls, record.calls, strict=True)
        kinds = {self._kind(call, made, record) for call, made in calls if call.message == position}
        if ending := next((each for each in (*MISSES, RIGHT) if each in kinds), None):
            return ending
        if _REPEAT not in kinds:
            return "other_tool"
        own_turns = sum(turn.message >= self.episode.given for turn in self.episode.turns)
        return "repeated_call" if own_turns == _OWN_TURNS else None

    def _kind(self, call: Call, made: MadeCall, record: Record) -> str:
        if call.is_unlisted:
            return "unlisted_tool"
        if call.tool is None or call.error == "invalid_json":
            return "unreadable_call"
        if call.is_off_limits:
            return "called_decoy"
        if any(each.tool == call.tool and _may_have_written(each) for each in self.failed):
            return "repeated_call"
        if call.fault_count:
            return _REPEAT
        if call.tool.job.constant is not None:
            return "other_tool"
        for kind, own in ((RIGHT, self.due), (_ASIDE, self.others)):
            same_job = (each for each in own if each.name == made.name)
            if not call.error and any(not each.difference(made, record) for each in same_job):
                return kind
        is_due = any(each.name == made.name for each in self.due)
        return "wrong_arguments" if is_due else "other_tool"


def _may_have_written(failed: Call) -> bool:
    """Whether it is a write that has timed out, so that a repeat may do it twice."""
    exchange = Exchange(failed.name or "", {}, failed.reply)
    return bool(failed.tool and failed.tool.writes) and outcome_of(exchange, True) == "unknown"
