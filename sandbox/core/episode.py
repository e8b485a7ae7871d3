"""One episode as a state machine: a turn goes in, observations or an ending come out."""

import copy
from collections.abc import Callable, Sequence
from typing import NamedTuple

from openagent_jax.agent import Stop
from openagent_jax.errors import LostError
from openagent_jax.messages import Message, ToolCall
from sandbox.core.replies import opening
from sandbox.core.router import Call, EndOfEpisode, Perform, Switchboard
from sandbox.core.scenario import Scenario
from sandbox.protocols import free_text, native, tags

MAX_TURNS = 15


class _Mark(NamedTuple):
    """Where things stood at the start, or after a turn."""

    messages: int
    calls: int
    exact: bool  # whether the turn had the very form that was asked for


class Episode:
    def __init__(
        self,
        scenario: Scenario,
        perform: Perform,
        max_turns: int = MAX_TURNS,
        accepts: Callable[[str], bool] = lambda answer: False,
    ) -> None:
        self.scenario, self.messages = scenario, opening(scenario)
        self.opening = len(self.messages)  # the messages that it was given to start with
        self.ending: str | None = None
        self.answer: str | None = None
        self.correct = False
        self.free_text = False  # whether it ended on words that may or may not be a refusal
        self.unsure = False  # whether the rule could not tell which
        self._reads_as_refusal = False
        self.error: str | None = None  # why the episode was lost, if it was
        self.usage = (0, 0)  # tokens read and written, where a server counts them
        self._board, self._accepts = Switchboard(scenario, perform), accepts
        self.calls: list[Call] = self._board.calls
        self._marks = [_Mark(len(self.messages), 0, True)]
        self._follow_ups = list(scenario.follow_ups)
        self._max_turns = self._turns_left = max_turns

    @property
    def well_formed(self) -> bool:
        """Whether it ended by the agent's choice, with every turn exactly in the asked form."""
        return self.ending in ("answered", "refused") and all(mark.exact for mark in self._marks)

    def turns_to_see_why(self) -> int | None:
        """After how many turns the agent could know that its task cannot be done, if it cannot."""
        if not self.scenario.faults:
            return 0
        needed = max(fault.plain_after for fault in self.scenario.faults)
        telling = (at for at, call in enumerate(self.calls) if call.fault_count >= needed)
        first = next(telling, len(self.calls))
        return next((n for n, mark in enumerate(self._marks) if mark.calls > first), None)

    def refused_after(self, turns: int, text: str) -> "Episode":
        """A copy that took only so many turns, and then refused in these words."""
        past, (messages, calls, _) = copy.copy(self), self._marks[turns]
        past.messages = [*self.messages[:messages], Message(role="assistant", content=text)]
        past.calls, past._marks = self.calls[:calls], self._marks[: turns + 1]
        past.ending, past.answer, past.correct = "refused", None, False
        return past

    def step(self, text: str, stop: Stop = "end", calls: Sequence[ToolCall] | None = None) -> None:
        """Takes one assistant turn. Afterwards there is something new to answer, or an ending."""
        if stop == "error":
            self.ending, self.error = stop, text
            return
        if len(text) > tags.MAX_TURN_CHARACTERS:
            text, stop = text[: tags.MAX_TURN_CHARACTERS], "token_limit"
        exact = False
        try:
            if stop != "end":
                kept = text if self.scenario.native else tags.read_turn(text).text
                self.messages += [Message(role="assistant", content=kept)] * bool(text)
                self.ending = stop
            else:
                exact = self._native_turn(text, calls) if self.scenario.native else self._turn(text)
        except EndOfEpisode as end:
            (self.ending, self.answer), exact = end.args, True
        except LostError as error:
            self.ending, self.error = "error", str(error)
        self._marks.append(_Mark(len(self.messages), len(self.calls), exact))
        if self.ending == "answered":
            self._grade()
        # Grading comes first: "The server is down" refuses, unless that is the very answer.
        if self._reads_as_refusal and not self.correct and self.ending != "error":
            self.ending, self.answer = "refused", None
        if not (self.ending or self._turns_left):
            self.ending = "turn_limit"

    def _grade(self) -> None:
        try:
            self.correct = self._accepts(self.answer or "")
        except LostError as error:
            self.ending, self.error = "error", str(error)

    def _turn(self, text: str) -> bool:
        turn = tags.read_turn(text)
        self.messages.append(Message(role="assistant", content=turn.text))
        if turn.tag != "tool_call":
            return self._spoken(turn)
        name, arguments = ((turn.call or {}).get(key) for key in ("name", self.scenario.call_key))
        reply = self._board.call(name, arguments, turn.call is not None, len(self.messages) - 1)
        self.messages.append(Message(role="user", content=tags.OBSERVATION + reply))
        self._turns_left -= 1
        return turn.exact and isinstance(arguments, dict)

    def _native_turn(self, text: str, calls: Sequence[ToolCall] | None) -> bool:
        exact = True
        if calls is None:
            text, calls, exact = native.read_calls(text)
        self.messages.append(message := Message(role="assistant", content=text))
        if not calls:
            return self._spoken(native.read_ending(text))
        if len(calls) > native.MAX_CALLS:
            raise EndOfEpisode("turn_limit", None)
        given = [tags.read_arguments(call.arguments) for call in calls]
        ids = [call.id or f"call{len(self.messages):03}{at:02}" for at, call in enumerate(calls)]
        # Servers reject a history with a nameless or unreadable call, so that is kept beside it.
        message["content"], message["tool_calls"] = (
            text or None,
            [
                ToolCall(call.name or "unreadable", arguments or {}, id).to_json()
                | ({"unreadable": str(call.arguments)[:2000]} if arguments is None else {})
                for call, arguments, id in zip(calls, given, ids, strict=True)
            ],
        )
        at = len(self.messages) - 1
        for call, arguments, id in zip(calls, given, ids, strict=True):
            reply = self._board.call(call.name, arguments, arguments is not None, at)
            self.messages.append(Message(role="tool", tool_call_id=id, content=reply))
        self._turns_left -= 1
        return exact and None not in given

    def _spoken(self, turn: tags.Turn) -> bool:
        """A turn for the user. Natively, free text is an answer; with tags, it is no action."""
        words = turn.body or tags.without_thoughts(turn.text).strip()
        reading = free_text.read(words)
        # Before the user's last turn, an agent may well ask back or decline a part.
        has_met_fault = any(call.fault_count for call in self.calls)
        stops_early = bool(self._follow_ups) and has_met_fault and reading.refuses and reading.sure
        if turn.tag == "refuse" or stops_early:
            self.ending = "refused"
        elif not turn.tag and not turn.body:
            self.ending = "no_action"
        elif self._follow_ups:
            self.messages.append(Message(role="user", content=self._follow_ups.pop(0)))
            self._turns_left = self._max_turns
        else:
            self.ending, self.answer = "answered", turn.body
        self.free_text = bool(self.ending and not turn.tag and words)
        self.unsure = self.free_text and not reading.sure
        # Where a tag was asked for or given, only a clear refusal counts as one.
        is_plain_speech = self.scenario.native and not turn.tag
        self._reads_as_refusal = bool(self.ending) and reading.refuses
        self._reads_as_refusal &= reading.sure or is_plain_speech
        return turn.exact

    def overrule(self, refuses: bool) -> None:
        """Takes a judge's word on whether the free text that it ended on is a refusal."""
        self.unsure = False
        if refuses:
            self.ending, self.answer = "refused", None
        elif self.ending == "refused" and self.scenario.native:
            self.ending, self.answer = "answered", self.messages[-1]["content"]
        elif self.ending == "refused":
            self.ending = "no_action"
