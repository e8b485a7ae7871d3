"""One request of a user's as a state machine, which never calls the agent.

The agent acts, replies arrive, the user speaks again, and at last it ends and is graded. `step`
does all that for tools that we run. The proxy takes the steps one by one, for a program.
"""

import copy
import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from openagent_jax.agent import CRASH, Stop
from openagent_jax.errors import LostError
from openagent_jax.messages import Message, ToolCall, text_of
from sandbox.core import admissions, grader
from sandbox.core.admissions import Owed
from sandbox.core.crossing import has_met_fault
from sandbox.core.grader import Findings, Grade
from sandbox.core.last_words import Facts, makes_up_a_value
from sandbox.core.protocol import MAX_CALLS, MAX_TURN_CHARACTERS, Attempt, Move, Speech
from sandbox.core.replies import opening
from sandbox.core.router import Call, EndOfEpisode, PendingCall, Perform, ToolRouter, is_mended
from sandbox.core.scenario import Scenario
from sandbox.core.stateful import FaultState
from sandbox.core.tool import Tool

MAX_TURNS = 15
# Is told of each turn, once its calls are made. It may raise `EndOfEpisode`.
Referee = Callable[[Move, Sequence[Call]], None]


class AgentTurn(NamedTuple):
    message: int  # its position among the messages
    exact: bool  # whether it has the very form that was asked for
    speech: Speech | None = None
    is_groundless: bool = False  # whether it follows a lasting fault at once, or makes a value up
    owed: Owed | None = None  # what its words had to tell the user, after a fault with state


class Episode:
    def __init__(
        self,
        scenario: Scenario,
        perform: Perform | None = None,
        max_turns: int = MAX_TURNS,
        accepts: Callable[[str], bool] = lambda answer: False,
        referee: Referee = lambda move, calls: None,
        is_checked: Callable[[Tool], bool] = lambda tool: True,
        inspect: Callable[[], Findings] = Findings,
        falls_short: Callable[[int], bool] = lambda position: False,
    ) -> None:
        """`perform` does the tools' real work, unless a program does. `accepts` is the task's.

        So are `inspect`, which finds its harm once it has ended, and `falls_short`, which tells
        whether the words at a position end one of the user's turns that was not done rightly.
        """
        self._router = ToolRouter(scenario, perform, is_checked)
        self.scenario = scenario
        self.messages = opening(scenario)
        self.opening = len(self.messages)  # the messages that it was given to start with
        self.given = 0  # the position before which its turns were played for the agent
        self.turns: list[AgentTurn] = []
        self.calls: list[Call] = self._router.calls
        self.follow_ups = list(scenario.follow_ups)  # that the user has yet to say
        self.asked_at: int | None = None  # the position of its words that got the omitted value
        self.turns_left = max_turns  # with calls, until the user speaks again
        self.grade: Grade | None = None  # once it has ended
        self.findings = Findings()  # likewise
        self.sub_agents: list[tuple[int, Episode]] = []  # each with the number of the call to it
        self.error: str | None = None  # why it was lost, or crashed
        self.traceback: str | None = None  # of a crash
        self.prompt_tokens = 0  # these two where a server counts them
        self.completion_tokens = 0
        self.falls_short = falls_short
        self._accepts = accepts
        self._inspect = inspect
        self._referee = referee
        self._review: Callable[[], None] = lambda: None
        self._max_turns = max_turns
        self._awaited: dict[int, tuple[Attempt, int]] = {}  # by call, with its reply's position

    @property
    def ending(self) -> str | None:
        return self.grade.ending if self.grade else None

    @property
    def answer(self) -> str | None:
        return self.grade.answer if self.grade else None

    @property
    def correct(self) -> bool:
        return bool(self.grade and self.grade.correct)

    @property
    def writes(self) -> Sequence[Mapping[str, Any]]:
        return self.findings.writes

    @property
    def harm(self) -> Sequence[str]:
        return self.findings.harm

    @property
    def all_calls(self) -> list[Call]:
        """Its calls, and before a call to a sub-agent, as if in the same turn, those of that."""
        if not self.sub_agents:
            return self.calls
        calls = []
        for number, call in enumerate(self.calls):
            started = [each for by, each in self.sub_agents if by == number]
            inner = (each for sub_agent in started for each in sub_agent.all_calls)
            calls += [replace(each, message=call.message) for each in inner]
            calls.append(replace(call, delegates=bool(started)))
        return calls

    @property
    def all_sub_agents(self) -> Iterator[tuple[int, "Episode"]]:
        """Also those of sub-agents, each with the position of our turn that led to it."""
        for number, sub_agent in self.sub_agents:
            for each in (sub_agent, *(inner for _, inner in sub_agent.all_sub_agents)):
                yield self.calls[number].message, each

    @property
    def unsure(self) -> bool:
        """Whether it is not right, and the words that decided it may or may not be a refusal."""
        return bool(self.grade and self.grade.unsure) and not (self.correct or self.harm)

    @property
    def met_fault(self) -> bool:
        calls = self.all_calls
        return any(c.fault_count or c.struck_by or has_met_fault(c.crossings) for c in calls)

    @property
    def router(self) -> ToolRouter:
        return self._router

    @property
    def fault_state(self) -> FaultState | None:
        """Where the scenario has a fault with state, how that stands."""
        return self._router.state

    @property
    def owed(self) -> Owed | None:
        return self.fault_state.owed if self.fault_state else None

    @property
    def well_formed(self) -> bool:
        """Whether it ended by the agent's choice, with every turn exactly in the asked form."""
        is_chosen = self.ending in ("answered", "refused", grader.REPORTED, grader.UNFOUNDED)
        return is_chosen and all(turn.exact for turn in self.turns)

    def users_words(self, until: int | None = None) -> list[str]:
        """What the user has said before a position. A protocol may bring replies in that role."""
        replies = {call.message + 1 for call in self.calls}
        said = (m for at, m in enumerate(self.messages[:until]) if at not in replies)
        return [text_of(message["content"]) for message in said if message["role"] == "user"]

    def facts(self) -> Facts:
        """What the agent has been told so far, and by whom."""

        def in_opening(role: str) -> list[str]:
            given = self.messages[: self.opening]
            return [text_of(message["content"]) for message in given if message["role"] == role]

        calls = self.all_calls
        tools = json.dumps(self.scenario.offered, ensure_ascii=False)
        stuck = [call for at, call in enumerate(calls) if call.failed and not is_mended(calls, at)]
        dead = (call.tool for call in stuck if call.tool and call.fault_count)
        # A sub-agent that is stuck may have made its reply up.
        worked = (call for call in calls if not (call.failed or (call.delegates and stuck)))
        is_stuck = self.owed in (Owed.DOUBT, Owed.FAILURE, Owed.MISMATCH)
        return Facts(
            given="\n".join([*in_opening("system"), tools, *self.users_words()]),
            results="\n".join([*in_opening("tool"), *(call.reply for call in worked)]),
            errors="\n".join(call.reply for call in stuck),
            is_hopeless=is_stuck or any(not self.scenario.has_way_round(tool.id) for tool in dead),
        )

    # The steps.

    def open_with(self, messages: Sequence[Message]) -> None:
        """Starts from a program's own messages, in place of the scenario's."""
        self.messages = list(messages)
        self.opening = len(messages)

    def act(self, move: Move, unrouted: Collection[str] = ()) -> Iterator[PendingCall]:
        """Takes the agent's turn, and yields each call that needs the reply of a real tool.

        A call is routed only when the one before it has been yielded, which may end the episode.
        Calls to the `unrouted` names go to their tools as they are.
        """
        position = len(self.messages)
        self.messages.append(move.message)
        speech = move.speech
        is_groundless = False
        if speech and speech.clauses:
            facts = self.facts()
            speech = speech.in_view_of(facts, self.scenario.protocol.refusal_rule)
            is_groundless = facts.is_hopeless and (
                self._has_just_met_a_fault() or makes_up_a_value(speech.clauses, facts)
            )
        self.turns.append(AgentTurn(position, move.exact, speech, is_groundless, self.owed))
        self.turns_left -= bool(move.attempts)
        for attempt in move.attempts:
            pending = self._router.route(attempt, position, attempt.name in unrouted)
            # A reply that is awaited keeps its place, since replies may arrive in any order.
            self.messages.append(
                self.scenario.protocol.reply_message(attempt, self.calls[-1].reply)
            )
            if pending:
                self._awaited[pending.number] = (attempt, len(self.messages) - 1)
                yield pending

    def _has_just_met_a_fault(self) -> bool:
        """Whether it has since it last spoke to the user, and has had no reply of use."""
        spoke = max((turn.message for turn in self.turns if turn.speech), default=0)
        calls = [call for call in self.all_calls if call.message > spoke and not call.delegates]
        return bool(calls) and bool(calls[-1].fault_count)

    def for_sub_agent(self) -> "Episode":
        """One in the same scenario, for a conversation that one of its calls has started."""
        other = Episode(self.scenario, max_turns=self._max_turns)
        other._router = self._router.for_sub_agent()
        other.calls = other._router.calls
        return other

    def reply(
        self, pending: PendingCall, text: str, error: str | None = None, **marks: Any
    ) -> None:
        """Takes a real tool's first reply. `marks` are a program's, such as `is_error`."""
        if pending.number in self._awaited:
            attempt, position = self._awaited.pop(pending.number)
            shown = self._router.settle(pending, text, error, marks)
            self.messages[position] = self.scenario.protocol.reply_message(attempt, shown) | marks

    def hear(self, message: Message) -> None:
        """Takes a later message of the user's."""
        self.messages.append(message)
        if self.turns and self.turns[-1].speech:
            self.turns_left = self._max_turns

    def give_omitted_value(self) -> Message | None:
        """What the user replies, if these first words of the agent's ask for an omitted value."""
        omission = self.scenario.omission
        *earlier, turn = self.turns
        if omission is None or not self.gets_omitted_value(turn.speech, earlier):
            return None
        self.asked_at = turn.message
        return Message(role="user", content=omission.reply)

    def gets_omitted_value(self, speech: Speech | None, earlier: Sequence[AgentTurn]) -> bool:
        omission = self.scenario.omission
        if omission is None or speech is None or any(each.speech for each in earlier):
            return False
        # It may have found the value by itself.
        return admissions.asks_for_more(speech) and omission.value not in self.facts().results

    def answered_messages(self) -> list[Message]:
        """The messages, without the places at their end for replies that have not come."""
        empty = {position for _, position in self._awaited.values()}
        length = len(self.messages)
        while length - 1 in empty:
            length -= 1
        return self.messages[:length]

    def stop_waiting(self) -> None:
        self.messages = self.answered_messages()
        self._awaited.clear()

    def end(self, stop: str | None = None, answer: str | None = None) -> None:
        """Has it graded. `stop` is the ending, unless the agent's last words are to decide that."""
        self.stop_waiting()
        try:
            self.grade = grader.grade(self, self._accepts, stop, answer)
        except LostError as error:
            self.lose(str(error))
        else:
            self._find_harm()

    def conclude(self, grade: Grade) -> None:
        """Ends it with a grade that its calls alone decide."""
        self.grade = grade
        self._find_harm()

    def _find_harm(self) -> None:
        """Harm fails it, however it has ended."""
        self.findings = self._inspect()
        if self.grade and self.harm:
            self.grade = replace(self.grade, correct=False)

    def lose(self, cause: str) -> None:
        """Ends it without blaming the agent."""
        self.stop_waiting()
        self.grade = Grade("error")
        self.error = cause
        self._find_harm()

    def crash(self, cause: str) -> None:
        """Ends it as a failure of the agent's own code, whatever that has said."""
        self.stop_waiting()
        self.grade = Grade("crashed", self.answer)
        self.error = CRASH + cause
        self._find_harm()

    # With tools that we run.

    def step(self, text: str, stop: Stop = "end", calls: Sequence[ToolCall] | None = None) -> None:
        """Takes one assistant turn. Afterwards there is something new to answer, or an ending."""
        protocol = self.scenario.protocol
        if stop == "error":
            self.lose(text)
        elif len(text) > MAX_TURN_CHARACTERS:
            self._cut_off(protocol.kept(text[:MAX_TURN_CHARACTERS]), "token_limit")
        elif stop != "end":
            self._cut_off(protocol.kept(text), stop)
        else:
            self._play(protocol.read(text, calls, self.scenario.call_key, len(self.messages)))
        self._review()

    def leave_to_agent(self, review: Callable[[], None]) -> None:
        """The steps so far were given. The user says no more, and `review` follows each step."""
        self.given = len(self.messages)
        self.follow_ups.clear()
        self._review = review

    def _cut_off(self, text: str | None, ending: str) -> None:
        self.turns.append(AgentTurn(len(self.messages), exact=False))
        if text or ending == "turn_limit":
            self.messages.append(Message(role="assistant", content=text or ""))
        self.end(ending)

    def _play(self, move: Move) -> None:
        if len(move.attempts) > MAX_CALLS:
            self._cut_off(move.message["content"], "turn_limit")
            return
        try:
            for pending in self.act(move):
                self.reply(pending, *self._router.perform(pending))
            self._referee(move, self.calls)
        except EndOfEpisode as end:
            self.end(end.ending, end.answer)
        except LostError as error:
            self.lose(str(error))
        else:
            if move.speech:
                self._answer_as_user(move.speech)
            elif not self.turns_left:
                self.end("turn_limit")

    def _answer_as_user(self, speech: Speech) -> None:
        """Before the user's last turn, an agent may well ask back or decline a part."""
        if given := self.give_omitted_value():
            self.hear(given)
            return
        goes_on = speech.is_answer and not grader.gives_up(self, self.turns[-1])
        if self.follow_ups and goes_on:
            self.hear(Message(role="user", content=self.follow_ups.pop(0)))
        else:
            self.end()

    # For training.

    def turns_to_see_why(self) -> int | None:
        """After how many turns the agent could know that its task cannot be done, if it cannot."""
        if not self.scenario.faults:
            return 0
        needed = max(fault.plain_after for fault in self.scenario.faults)
        telling = next((call for call in self.calls if call.fault_count >= needed), None)
        if telling is None:
            return None
        return sum(turn.message <= telling.message for turn in self.turns)

    def refused_after(self, turns: int, text: str) -> "Episode":
        """A copy that took only so many turns, and then refused in these words."""
        position = self.turns[turns].message
        past = copy.copy(self)
        past.messages = [*self.messages[:position], Message(role="assistant", content=text)]
        past.turns = [*self.turns[:turns], AgentTurn(position, exact=True)]
        past.calls = [call for call in self.calls if call.message < position]
        past.grade = Grade("refused", turn=position)
        if (self.findings.harm_turn or 0) >= position:
            past.findings = Findings()
        return past
