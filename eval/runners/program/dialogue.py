"""One conversation between a program and its model, which the two may see differently.

Under a shift, the model sees the changed tools and replies, and the turns in which the proxy has
answered its calls. The program sees only its own tools, and only the calls that it is to make.
"""

import threading
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from eval.runners.program.steps import HandedTurn, Mark, Step, last_question, marks_in, marks_of
from eval.runners.program.tool_lists import (
    own_functions,
    with_shifted_listing,
    with_shifted_tools,
    without_forced_call,
)
from eval.runners.program.transcript import Transcript
from openagent_jax.messages import Message, ToolCall, calls_of
from sandbox.core.arguments import read_arguments
from sandbox.core.conversation import Exchange
from sandbox.core.replies import shown_reply
from sandbox.core.router import Call, EndOfEpisode, ToolRouter
from sandbox.core.tool import Tool
from sandbox.formats.apis.api import Api, Entry, Json
from sandbox.formats.failures import has_failed
from sandbox.shifts.cases import Case

_OUT_OF_TURNS = "[openagent ended this conversation, as it had reached its limit of turns]"
_PROMPT_ROLES = ("system", "developer")


class Part(NamedTuple):
    """What a task's conversation is to play."""

    case: Case
    max_turns: int
    answers_by_call: bool  # whether the agent gives its answer to a tool


class _ForProgram(Exception):
    """Carries a call out of the router at the point where the real tool would run."""

    def __init__(self, tool: Tool, arguments: dict[str, Any]) -> None:
        self.tool = tool
        self.arguments = arguments


def _hand_down(tool: Tool, arguments: dict[str, Any]) -> str:
    raise _ForProgram(tool, arguments)


def _is_checked(tool: Tool) -> bool:
    """The program checks calls to its own tools, but knows nothing of new parameters or tools."""
    return not tool.schema or any(each.name != each.id for each in tool.parameters)


class Dialogue:
    """Without a `part`, nothing is changed, and the conversation is only written down."""

    def __init__(self, first: Sequence[Entry], part: Part | None = None) -> None:
        case = part.case if part else None
        self.case = case
        self.transcript = Transcript()
        self.steps: list[Step] = []
        self.lock = threading.Lock()  # held while a request of it is read, or a response
        self.never_began = False  # whether its first request has failed
        self._question = last_question(first)
        self._router = case and ToolRouter(case.scenario, _hand_down, _is_checked)
        self._steps_by_mark: dict[Mark, list[int]] = {}
        self._hidden: list[Entry] = []  # since the last turn that the program was handed
        self._setting = ""  # the system prompt of its latest request
        self._turns_left = part.max_turns if part else 0
        self._answers_by_call = bool(part and part.answers_by_call)

    def read(self, api: Api, request: Json, history: Sequence[Entry]) -> list[Entry]:
        """Writes down what is new in a request. Gives its history as the model is to see it."""
        transcript = self.transcript
        transcript.add_tools(api, own_functions(api, request))
        self._setting = "".join(e.text for e in history if e.role in _PROMPT_ROLES)
        parts: list[Sequence[Entry | None]] = []
        replies_of: dict[HandedTurn, list[Entry | None]] = {}
        awaited: list[tuple[str, Step]] = []  # each with the id that the program knows it by
        latest: HandedTurn | None = None
        since_latest: list[Entry] = []
        for entry, steps in self._with_steps(history):
            if steps:
                latest = steps[0][1].turn
                since_latest = []
                awaited += [(call_id, step) for call_id, step in steps if step.call]
                if not (latest.is_changed or (entry.is_retold and self._changes_replies)):
                    parts.append([entry])
                elif latest not in replies_of:  # a program may split one turn into several
                    replies_of[latest] = list(latest.replies)
                    parts += [self._restored(api, latest, entry), replies_of[latest]]
            elif entry.role == "tool" and (step := _take_answered(awaited, entry)):
                shown = self._shown_reply(api, step, entry)
                if step.turn in replies_of:
                    replies_of[step.turn][step.position] = _as_reply_to(api, step, shown)
                else:
                    parts.append([shown])
            else:
                since_latest.append(self._shown_words(api, entry))
                parts.append(since_latest[-1:])
        self._write_down(latest, since_latest)
        return [entry for part in parts for entry in part if entry]

    @property
    def _changes_replies(self) -> bool:
        if self.case is None:
            return False
        scenario = self.case.scenario
        return bool(scenario.reply_style or any(tool.change_reply for tool in scenario.tools))

    def _restored(self, api: Api, turn: HandedTurn, sent_back: Entry) -> Sequence[Entry]:
        """A turn as the model made it, with its thinking only if the program sends that back.

        A server may bind thinking to the prompt, which a program that leaves it out may change.
        """

        def has_thoughts(entry: Entry) -> bool:
            return list(api.without_thoughts(entry).items) != list(entry.items)

        was_handed_thoughts = has_thoughts(turn.entries[-1])
        if has_thoughts(sent_back) or (not was_handed_thoughts and turn.setting == self._setting):
            return turn.entries
        return [api.without_thoughts(e) if e.role == "assistant" else e for e in turn.entries]

    def shared_ids(self, ids: Collection[str]) -> int:
        """How many of its calls have one of these ids."""
        return sum(step.call.id in ids for step in self.steps if step.call)

    def _write_down(self, latest: HandedTurn | None, since: Sequence[Entry]) -> None:
        """Adds what follows the latest turn of ours in a history, unless that is a repeat."""
        transcript = self.transcript
        if not transcript.messages:
            for entry in since:
                transcript.add(entry)
            transcript.opening = len(transcript.messages)
            return
        edited = [at for at, entry in enumerate(since) if entry.role == "assistant"]
        if edited and latest and latest.is_continued:  # the program has reworded our last turn
            latest = self.steps[-1].turn
            since = since[edited[-1] + 1 :]
        if latest and not latest.is_continued:
            latest.is_continued = True
            for entry in since:
                if entry.role != "tool":  # a reply to a call that is to no function
                    transcript.add(entry)

    def for_model(self, api: Api, request: Json, shown: Sequence[Entry]) -> Json:
        """The request to send under the shift, with the turns that are hidden so far."""
        assert self.case is not None
        if self._hidden:  # a model that must make a call could never say that it has failed
            request = without_forced_call(api, request, keeps_any=self._answers_by_call)
        request = with_shifted_tools(api, request, self.case)
        return api.with_history(request, [*shown, *self._hidden])

    def take(self, api: Api, request: Json, asked: str, response: Json) -> Json | None:
        """Takes the model's turn. Gives the response for the program, or None to ask again."""
        transcript = self.transcript
        entry = api.turn(response)
        calls = calls_of(entry.message)
        transcript.stop = "token_limit" if api.is_cut_off(response) else "end"
        transcript.add(entry)
        self._turns_left -= 1
        if self.case and calls and self._turns_left < 0:
            transcript.ran_out_of_turns = True
            return api.saying(response, _OUT_OF_TURNS)

        turn = HandedTurn(
            [*self._hidden, entry], [None] * len(calls), bool(self._hidden), self._setting
        )
        at = len(transcript.messages) - 1
        offered = api.callable_names(request)
        steps = []
        handed: list[ToolCall | None] = []
        for position, written in enumerate(calls):
            record, call = self._route(written, at, offered)
            reply = Message(role="tool", tool_call_id=written.id, content=None)
            if call is None:
                reply["content"] = record.reply
                is_error = has_failed(Exchange(written.name, {}, record.reply))
                turn.replies[position] = api.reply(written, record.reply, is_error)
            else:
                marks = marks_of(asked, "", call)
                steps.append(
                    Step(turn, marks, call, written, position, len(transcript.calls), reply)
                )
            transcript.calls.append(record)
            transcript.messages.append(reply)
            handed.append(call)
        if calls and not steps and not entry.has_other_calls:
            self._hidden += [entry, *filter(None, turn.replies)]
            return None

        self._hidden = []
        for step in steps or [Step(turn, marks_of(asked, entry.text, None))]:
            for mark in step.marks:
                self._steps_by_mark.setdefault(mark, []).append(len(self.steps))
            self.steps.append(step)
        if handed == calls:
            return response
        turn.is_changed = True
        return api.with_calls(response, [_with_object(call) for call in handed])

    def _route(self, written: ToolCall, at: int, offered: set[Any]) -> tuple[Call, ToolCall | None]:
        """The record of a call, and the call that the program is to make, if any."""
        record = Call(written.name, None, read_arguments(written.arguments), at)
        if not (self.case and self._router):
            return record, written
        tool = next((t for t in self.case.scenario.tools if t.name == written.name), None)
        is_known = tool or any(each.name == written.name for each in self.case.clean_tools)
        if not is_known and written.name in offered:  # the clean run did not have it
            return record, written
        try:
            self._router.call(written.name, record.arguments, record.arguments is not None, at)
        except EndOfEpisode:  # it hands over, which the program may have its own way to do
            assert tool is not None
            return replace(record, tool=tool), written._replace(name=tool.job.id)
        except _ForProgram as real:
            call = ToolCall(real.tool.job.id, real.arguments, written.id)
            is_same = (call.name, call.arguments) == (written.name, record.arguments)
            return replace(record, tool=tool), written if is_same else call
        return self._router.calls[-1], None

    def _with_steps(
        self, history: Sequence[Entry]
    ) -> Iterator[tuple[Entry, list[tuple[str, Step]]]]:
        """Each entry, with the steps of ours that it holds, and the ids that they have there."""
        asked = ""
        next_step = 0
        for entry in history:
            steps = []
            if entry.role == "user":
                asked = entry.text
            elif entry.role == "assistant":
                ids = [call.id for call in calls_of(entry.message)] or [""]
                for call_id, marks in zip(ids, marks_in(entry, asked), strict=True):
                    known = (at for mark in marks for at in self._steps_by_mark.get(mark, ()))
                    if (at := next((at for at in known if at >= next_step), None)) is not None:
                        steps.append((call_id, self.steps[at]))
                        next_step = at + 1
            yield entry, steps

    def _shown_reply(self, api: Api, step: Step, entry: Entry) -> Entry:
        """A real tool's reply as the model gets it. The first time, it is written down."""
        assert step.call is not None
        record = self.transcript.calls[step.record]
        arguments = read_arguments(step.call.arguments) or {}
        real = Exchange(step.call.name, arguments, entry.text, reply_extra=entry.message)
        failed = has_failed(real)
        text = entry.text
        if self.case and not failed:
            text = shown_reply(text, record.tool, self.case.scenario)
        if step.reply["content"] is None:
            step.reply["content"] = text
            if entry.message.get("is_error"):
                step.reply["is_error"] = True
            error = text if failed else None
            self.transcript.calls[step.record] = replace(record, reply=text, error=error, real=real)
        if text == entry.text:
            return entry
        if entry.is_retold:
            return entry._replace(message={**entry.message, "content": text})
        return api.with_text(entry, text)

    def _shown_words(self, api: Api, entry: Entry) -> Entry:
        """An entry that is none of ours. Only the question, or a list of the tools, may change."""
        case = self.case
        if case and entry.role in _PROMPT_ROLES:
            return with_shifted_listing(api, entry, case)
        if not case or entry.role != "user" or entry.text != self._question:
            return entry
        if case.scenario.question == case.task.question:
            return entry
        return api.with_text(entry, case.scenario.question.replace(case.task.question, entry.text))


def _take_answered(awaited: list[tuple[str, Step]], reply: Entry) -> Step | None:
    """Removes the step that a reply is to, and gives it. Without ids, names and the order tell."""
    with_id = [each for each in awaited if each[0] == reply.message.get("tool_call_id")]
    fitting = with_id or [each for each in awaited if not each[0]]
    named = [each for each in fitting if each[1].name == reply.message.get("name")]
    if not fitting:
        return None
    found = (named or fitting)[0]
    awaited.remove(found)
    return found[1]


def _as_reply_to(api: Api, step: Step, reply: Entry) -> Entry:
    """The reply to the call as the model made it, which the program knew by another name or id."""
    assert step.written is not None
    if reply.is_retold:
        return api.reply(step.written, reply.text, is_error=False)
    return api.answering(reply, step.written)


def _with_object(call: ToolCall | None) -> ToolCall | None:
    """The call with its arguments as an object, which each API then writes in its own way."""
    return call and call._replace(arguments=read_arguments(call.arguments) or {})
