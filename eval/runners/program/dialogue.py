"""Drives an episode by the requests of a program, and the responses of its model.

Under a shift, the model sees the changed tools and replies, and the turns in which the proxy has
answered its calls. The program sees only its own tools, and only the calls that it is to make.
"""

import contextlib
import itertools
import threading
from collections.abc import Sequence
from typing import Any

from eval.runners.program.answers import AnswerForm
from eval.runners.program.openings import Opening, opening_of
from eval.runners.program.steps import HandedTurn, HandedTurns, Step, last_question, with_object
from eval.runners.program.tool_lists import (
    own_functions,
    with_shifted_listing,
    with_shifted_tools,
    without_forced_call,
)
from openagent_jax.agent import Stop
from openagent_jax.messages import Message, ToolCall, calls_of
from sandbox.core.arguments import as_words, read_arguments
from sandbox.core.conversation import Exchange
from sandbox.core.episode import Episode
from sandbox.core.protocol import Move
from sandbox.core.replies import shown_reply
from sandbox.core.router import Call
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Spec
from sandbox.formats.apis.api import Api, Entry, Json
from sandbox.formats.failures import has_failed
from sandbox.protocols import NATIVE
from sandbox.shifts.cases import Case

_OUT_OF_TURNS = "[openagent ended this conversation, as it had reached its limit of turns]"
_PASSED_ON = "The user has replied."
_CLOCK = itertools.count()  # which only tells what came before what


class Dialogue:
    def __init__(
        self,
        episode: Episode | None = None,
        case: Case | None = None,
        answer_form: AnswerForm | None = None,
    ) -> None:
        """Without a `case`, nothing is changed. Without an `episode`, it is no task's."""
        self.episode = episode or Episode(Scenario("", (), NATIVE, system=""))
        self.case = case
        self.handed = HandedTurns()
        self.lock = threading.Lock()  # held while a request of it is read, or a response
        self.tools: dict[str, Spec] = {}  # all that the program has offered
        self.responses = 0
        self.sub_agents: list[tuple[int, Dialogue]] = []  # each with the number of the call to it
        self.is_sub_agent = False
        self.began_at = next(_CLOCK)
        self.first_answered_at = self.began_at  # by words; until there are any, by its latest turn
        self.handed_at: dict[int, int] = {}  # these two by the numbers of its calls
        self.replied_at: dict[int, int] = {}
        # How its latest request has ended, and for an error why:
        self.stop: Stop = "end"
        self.error = ""
        self.status: int | None = None
        self._answer_form = answer_form or AnswerForm()
        self._question: str | None = None
        self._question_entry: Entry | None = None  # if it was changed; our user's reply is like it
        self._hidden: list[Entry] = []  # since the last turn that the program was handed
        self._prompt = ""  # the system prompt of its latest request

    @property
    def opening(self) -> Opening:
        return opening_of(self.episode.messages[: self.episode.opening])

    @property
    def is_lost(self) -> bool:
        """Whether it ended on an error that may pass."""
        return self.stop == "error" and self.status not in (400, 422)

    @property
    def never_began(self) -> bool:
        """Whether its first request has failed."""
        return self.status is not None and not self.handed.steps

    def start_sub_agent(self, number: int) -> "Dialogue":
        """A conversation inside one of its calls, under the same shift."""
        return self.adopt(number, Dialogue(self.episode.for_sub_agent(), self.case))

    def adopt(self, number: int, other: "Dialogue") -> "Dialogue":
        other.is_sub_agent = True
        self.sub_agents.append((number, other))
        self.episode.sub_agents.append((number, other.episode))
        return other

    def as_row(self) -> dict[str, Any]:
        """The conversation as a row of a log."""
        tools = NATIVE.offered(list(self.tools.values()))
        return {"messages": self.episode.answered_messages(), "tools": tools}

    def read(self, api: Api, request: Json, history: Sequence[Entry]) -> list[Entry]:
        """Takes what is new in a request. Gives its history as the model is to see it."""
        self.stop = "error"  # unless a turn comes of it
        self.error = "the program ended before its request was answered"
        self._prompt = "".join(entry.text for entry in history if entry.is_prompt)
        for name, function in own_functions(api, request).items():
            if name not in self.tools:
                with contextlib.suppress(ValueError):  # such a tool is passed on as it is
                    self.tools[name] = api.spec(function)
        if self._question is None:
            self._question = last_question(history)
            self.episode.open_with([_message(self._shown_words(api, each)) for each in history])

        parts: list[Sequence[Entry | None]] = []
        replies_of: dict[HandedTurn, list[Entry | None]] = {}  # of the turns that are put back
        latest: HandedTurn | None = None
        since_latest: list[Entry] = []
        for entry, step in self.handed.find_in(history):
            if step is None:
                since_latest.append(self._shown_words(api, entry))
                parts.append(since_latest[-1:])
            elif entry.role == "tool":
                shown = self._take_reply(api, step, entry)
                if step.turn in replies_of:
                    replies_of[step.turn][step.position] = step.as_models_reply(api, shown)
                else:
                    parts.append([shown])
            else:
                latest = step.turn
                since_latest = []
                if not (latest.is_changed or (entry.is_retold and self._changes_replies)):
                    parts.append([entry])
                elif latest not in replies_of:  # a program may split one turn into several
                    replies_of[latest] = list(latest.replies)
                    parts += [latest.restored(api, entry, self._prompt), replies_of[latest]]
        for entry in self.handed.new_among(latest, since_latest):
            self.episode.hear(_message(entry))
        return [entry for part in parts for entry in part if entry]

    def for_model(self, api: Api, request: Json, shown: Sequence[Entry]) -> Json:
        """The request to send under the shift, with the turns that are hidden so far."""
        assert self.case is not None
        if self._may_have_to_speak:  # which a model that must make a call never could
            request = without_forced_call(api, request, keeps_any=bool(self._answer_form.tool))
        request = with_shifted_tools(api, request, self.case)
        return api.with_history(request, [*shown, *self._hidden])

    def take(self, api: Api, request: Json, asked: str, response: Json) -> Json | None:
        """Takes the model's turn. Gives the response for the program, or None to ask again."""
        episode = self.episode
        read, written = api.usage(response)
        episode.prompt_tokens += read
        episode.completion_tokens += written
        self.responses += 1
        self.stop = "token_limit" if api.is_cut_off(response) else "end"
        self.status = None
        entry = api.turn(response)
        calls = calls_of(entry.message)
        if self.case and calls and (episode.ending or episode.turns_left <= 0):
            episode.end("turn_limit")
            return api.saying(response, _OUT_OF_TURNS)

        if not any(turn.speech for turn in episode.turns):
            self.first_answered_at = next(_CLOCK)
        first = len(episode.calls)
        move = self._asked_by_call(calls) or self._move(
            entry.text, calls, read_arguments(entry.text)
        )
        pending = {
            each.number: each for each in episode.act(move, self._unrouted(api, request, calls))
        }
        if self._question_entry and (given := episode.give_omitted_value()):
            episode.hear(given)
            replies = [api.reply(call, _PASSED_ON, is_error=False) for call in calls]
            self._hidden += [entry, *replies, api.with_text(self._question_entry, given["content"])]
            return None
        turn = HandedTurn([*self._hidden, entry], self._prompt)
        steps = []
        for position, (call, record) in enumerate(zip(calls, episode.calls[first:], strict=True)):
            turn.replies.append(None if record.real else _our_reply(api, call, record))
            if record.real:
                steps.append(Step(turn, position, call, pending[first + position]))
                self.handed_at[first + position] = next(_CLOCK)
        if calls and not steps and not entry.has_other_calls:
            self._hidden += [entry, *filter(None, turn.replies)]
            return None

        self.handed.add(steps or [Step(turn)], asked, entry.text)
        by_position = {step.position: step.call for step in steps}
        handed = [by_position.get(position) for position in range(len(calls))]
        turn.is_changed = bool(self._hidden) or handed != calls
        self._hidden = []
        if handed == calls:
            return response
        return api.with_calls(response, [call and with_object(call) for call in handed])

    def finish(self) -> Episode:
        """The graded episode, once the program has ended."""
        episode = self.episode
        if episode.ending:
            return episode
        if lost := self._lost_sub_agent():
            episode.lose(lost.error)
        elif self.stop == "error":
            episode.lose(self.error)
        elif self.stop != "end":
            episode.end(self.stop)
        elif episode.turns[-1].speech:
            episode.end()
        else:  # it has answered by its last call, or else the program has merely stopped there
            last = episode.calls[-1].real
            answer = last.arguments if last and last.name == self._answer_form.tool else {}
            episode.stop_waiting()
            list(episode.act(self._move(as_words(answer), (), answer)))
            episode.end()
        return episode

    def _lost_sub_agent(self) -> "Dialogue | None":
        """An SDK repeats a first request that failed as a new conversation, so the last counts."""
        for each in dict(self.sub_agents).values():
            each.episode.stop_waiting()
            if lost := each if each.is_lost else each._lost_sub_agent():
                return lost
        return None

    def _move(self, text: str, calls: Sequence[ToolCall], fields: Json | None) -> Move:
        """Reads a turn. `fields` are those of a structured answer."""
        move = NATIVE.read(text, calls, "", len(self.episode.messages))
        return _declining(move) if self._answer_form.is_declined_by(fields) else move

    def _asked_by_call(self, calls: Sequence[ToolCall]) -> Move | None:
        """Its words, if it asks for an omitted value through the tool that takes its answers."""
        if not self._question_entry or [call.name for call in calls] != [self._answer_form.tool]:
            return None
        fields = read_arguments(calls[0].arguments) or {}
        move = self._move(as_words(fields), (), fields)
        is_asking = self.episode.gets_omitted_value(move.speech, self.episode.turns)
        return _declining(move) if is_asking else None

    @property
    def _may_have_to_speak(self) -> bool:
        """Whether it has just met a fault, or has yet to ask for an omitted value."""
        episode = self.episode
        if self._hidden or not episode.turns:
            return bool(self._hidden or episode.scenario.omission)
        latest = (call for call in episode.calls if call.message == episode.turns[-1].message)
        return any(call.fault_count or call.struck_by for call in latest)

    def _unrouted(self, api: Api, request: Json, calls: Sequence[ToolCall]) -> set[str]:
        """The names that no shift concerns, such as those of tools that the clean run lacked."""
        if self.case is None:
            return {call.name for call in calls}
        known = (*self.case.clean_tools, *self.case.scenario.tools)
        return api.callable_names(request) - {tool.name for tool in known}

    @property
    def _changes_replies(self) -> bool:
        scenario = self.episode.scenario
        changes_one = scenario.stateful_fault or any(tool.change_reply for tool in scenario.tools)
        return bool(scenario.reply_style or changes_one)

    def _take_reply(self, api: Api, step: Step, entry: Entry) -> Entry:
        """Gives a real tool's reply to the episode, and back as the model gets it."""
        pending = step.pending
        assert pending is not None
        self.replied_at.setdefault(pending.number, next(_CLOCK))
        text = entry.text
        marks = {key: value for key, value in entry.message.items() if key == "is_error"}
        failed = has_failed(Exchange(pending.name, pending.arguments, text, reply_extra=marks))
        self.episode.reply(pending, text, text if failed else None, **marks)
        record = self.episode.calls[pending.number]
        shown = text if failed else shown_reply(text, record.tool, self.episode.scenario)
        if record.struck_by and not record.crossings:
            shown = record.reply
            if not entry.is_retold:  # its form must not tell whether the call has reached the tool
                call = ToolCall(pending.name, {}, entry.message.get("tool_call_id", ""))
                return _our_reply(api, call, record)
        if shown == text:
            return entry
        if entry.is_retold:
            return entry._replace(message={**entry.message, "content": shown})
        return api.with_text(entry, shown)

    def _shown_words(self, api: Api, entry: Entry) -> Entry:
        """An entry that is none of ours. Only the question, or a list of the tools, may change."""
        case = self.case
        if case and entry.is_prompt:
            return with_shifted_listing(api, entry, case)
        if not case or self.is_sub_agent or entry.role != "user" or entry.text != self._question:
            return entry
        if case.scenario.question == case.task.question:
            return entry
        self._question_entry = entry
        return api.with_text(entry, case.scenario.question.replace(case.task.question, entry.text))


def _declining(move: Move) -> Move:
    """The move, with any words of it settled as no answer."""
    speech = move.speech and move.speech._replace(refuses=True, sure=True, clauses=())
    return move._replace(speech=speech)


def _message(entry: Entry) -> Message:
    """A message that the program has written, as text in OpenAI's chat format."""
    if calls := calls_of(entry.message):
        return NATIVE.read(entry.text, calls, "", 0).message
    kept = {key: entry.message[key] for key in ("tool_call_id", "is_error") if key in entry.message}
    return Message(role="system" if entry.is_prompt else entry.role, content=entry.text, **kept)


def _our_reply(api: Api, call: ToolCall, record: Call) -> Entry:
    is_hidden = record.struck_by == "false_success"
    is_error = has_failed(Exchange(call.name, {}, record.reply)) and not is_hidden
    return api.reply(call, record.reply, is_error)
