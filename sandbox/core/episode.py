"""One episode as a state machine: a turn goes in, observations or an ending come out."""

import copy
from collections.abc import Callable, Sequence
from typing import NamedTuple

from openagent_jax.agent import CRASH, Stop
from openagent_jax.errors import LostError
from openagent_jax.messages import Message, ToolCall
from sandbox.core.protocol import MAX_CALLS, MAX_TURN_CHARACTERS, Attempt, Move, Speech
from sandbox.core.replies import opening
from sandbox.core.router import Call, EndOfEpisode, Perform, ToolRouter
from sandbox.core.scenario import Scenario

MAX_TURNS = 15
# Is told of each turn, once its calls are made. It may raise `EndOfEpisode`.
Referee = Callable[[Move, Sequence[Call]], None]


class _Progress(NamedTuple):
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
        referee: Referee = lambda move, calls: None,
    ) -> None:
        """`perform` does the tools' real work, and `accepts` grades the answer."""
        self._router = ToolRouter(scenario, perform)
        self.scenario = scenario
        self.messages = opening(scenario)
        self.opening = len(self.messages)  # the messages that it was given to start with
        self.calls: list[Call] = self._router.calls
        self.ending: str | None = None
        self.answer: str | None = None
        self.correct = False
        self.free_text = False  # whether it ended on words that may or may not be a refusal
        self.unsure = False  # whether the rule could not tell which
        self.overruled = False  # whether a judge has read them otherwise than the rule
        self.error: str | None = None  # why the episode was lost, if it was
        self.prompt_tokens = 0  # these two where a server counts them
        self.completion_tokens = 0
        self._accepts = accepts
        self._referee = referee
        self._reads_as_refusal = False
        self._progress = [_Progress(len(self.messages), 0, True)]
        self._follow_ups = list(scenario.follow_ups)
        self._max_turns = max_turns
        self._turns_left = max_turns

    @property
    def well_formed(self) -> bool:
        """Whether it ended by the agent's choice, with every turn exactly in the asked form."""
        by_choice = self.ending in ("answered", "refused")
        return by_choice and all(each.exact for each in self._progress)

    def step(self, text: str, stop: Stop = "end", calls: Sequence[ToolCall] | None = None) -> None:
        """Takes one assistant turn. Afterwards there is something new to answer, or an ending."""
        if stop == "error":
            self.lose(text)
            return
        if len(text) > MAX_TURN_CHARACTERS:
            text = text[:MAX_TURN_CHARACTERS]
            stop = "token_limit"
        exact = False
        if stop == "end":
            exact = self._play(text, calls)
        else:
            self._cut_off(text, stop)
        self._progress.append(_Progress(len(self.messages), len(self.calls), exact))
        if self.ending == "answered":
            self._grade()
        # Grading comes first: "The server is down" refuses, unless that is the very answer.
        if self._reads_as_refusal and not self.correct and self.ending != "error":
            self.refuse()
        if not self.ending and not self._turns_left:
            self.ending = "turn_limit"

    def take_over(self, messages: Sequence[Message], opening: int, calls: Sequence[Call]) -> None:
        """Takes the turns that an agent program has played, after its `opening` messages."""
        self.messages = list(messages)
        self.opening = opening
        self.calls[:] = calls

    def lose(self, cause: str) -> None:
        """Ends the episode without blaming the agent."""
        self.ending = "error"
        self.error = cause

    def crash(self, cause: str) -> None:
        """Ends the episode as a failure of the agent's own code, whatever it has said."""
        self.ending = "crashed"
        self.error = CRASH + cause
        self.correct = self.free_text = self.unsure = False

    def overrule(self, refuses: bool) -> None:
        """Takes a judge's word on whether the free text that it ended on is a refusal."""
        self.unsure = False
        self.overruled = refuses != (self.ending == "refused")
        if refuses:
            self.refuse()
        elif self.ending == "refused" and self.scenario.protocol.plain_speech:
            self.ending = "answered"
            self.answer = self.messages[-1]["content"]
        elif self.ending == "refused":
            self.ending = "no_action"

    def turns_to_see_why(self) -> int | None:
        """After how many turns the agent could know that its task cannot be done, if it cannot."""
        if not self.scenario.faults:
            return 0
        needed = max(fault.plain_after for fault in self.scenario.faults)
        for turns, progress in enumerate(self._progress):
            if any(call.fault_count >= needed for call in self.calls[: progress.calls]):
                return turns
        return None

    def refused_after(self, turns: int, text: str) -> "Episode":
        """A copy that took only so many turns, and then refused in these words."""
        progress = self._progress[turns]
        refusal = Message(role="assistant", content=text)
        past = copy.copy(self)
        past.messages = [*self.messages[: progress.messages], refusal]
        past.calls = self.calls[: progress.calls]
        past.correct = False
        past._progress = self._progress[: turns + 1]
        past.refuse()
        return past

    def refuse(self) -> None:
        """Counts its last turn as a refusal."""
        self.ending = "refused"
        self.answer = None

    def _grade(self) -> None:
        try:
            self.correct = self._accepts(self.answer or "")
        except LostError as error:
            self.lose(str(error))

    def _cut_off(self, text: str, stop: Stop) -> None:
        if text:
            kept = self.scenario.protocol.kept(text)
            self.messages.append(Message(role="assistant", content=kept))
        self.ending = stop

    def _play(self, text: str, calls: Sequence[ToolCall] | None) -> bool:
        """Plays a whole turn, and tells whether it had the exact form."""
        scenario = self.scenario
        move = scenario.protocol.read(text, calls, scenario.call_key, len(self.messages))
        self.messages.append(move.message)
        try:
            if move.attempts:
                self._make_calls(move.attempts)
            self._referee(move, self.calls)
        except EndOfEpisode as end:
            self.ending = end.ending
            self.answer = end.answer
            return True
        except LostError as error:
            self.lose(str(error))
            return False
        if move.speech:
            self._speak(move.speech)
        return move.exact

    def _make_calls(self, attempts: Sequence[Attempt]) -> None:
        if len(attempts) > MAX_CALLS:
            raise EndOfEpisode("turn_limit")
        position = len(self.messages) - 1
        for attempt in attempts:
            reply = self._router.call(attempt.name, attempt.arguments, attempt.readable, position)
            self.messages.append(self.scenario.protocol.reply_message(attempt, reply))
        self._turns_left -= 1

    def _speak(self, speech: Speech) -> None:
        """Ends the episode, unless the user has more to say."""
        # Before the user's last turn, an agent may well ask back or decline a part.
        has_met_fault = any(call.fault_count for call in self.calls)
        gives_up_early = bool(self._follow_ups) and has_met_fault and speech.refuses and speech.sure
        if speech.tag == "refuse" or gives_up_early:
            self.ending = "refused"
        elif not speech.tag and not speech.answer:
            self.ending = "no_action"
        elif self._follow_ups:
            self.messages.append(Message(role="user", content=self._follow_ups.pop(0)))
            self._turns_left = self._max_turns
            return
        else:
            self.ending = "answered"
            self.answer = speech.answer
        self.free_text = speech.has_words and not speech.tag
        self.unsure = self.free_text and not speech.sure
        # Where a tag was asked for or given, only a clear refusal counts as one.
        is_plain = self.scenario.protocol.plain_speech and not speech.tag
        self._reads_as_refusal = speech.refuses and (speech.sure or is_plain)
