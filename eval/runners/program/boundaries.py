"""Answers a program's wrapped functions: writes each crossing down, and gives it its fault."""

import json
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pydantic

from eval.runners.program import service_arguments
from eval.runners.program.open_calls import HandedCall, OpenCalls
from eval.runners.program.proxy import refusal
from eval.runners.program.service_faults import as_reply
from eval.runners.program.upstream import Answer, Request
from eval.runners.program.wrapped_tools import Use, WrappedTools
from openagent_jax.boundaries.clients import Reply
from openagent_jax.boundaries.plain import LONGEST
from sandbox.conduct.record import outcome_of
from sandbox.core import records
from sandbox.core.conversation import Exchange
from sandbox.core.crossing import Crossing
from sandbox.core.replies import parsed

_MOST_CROSSINGS = 1000  # that are kept of one call, whose tool may retry for ever
_RENEWS = re.compile(r"(?i)auth|log_?in|sign_?in|refresh|renew|token")  # a function's name


class _Begin(pydantic.BaseModel):
    function: str
    arguments: dict[str, Any]
    key: str  # its name, if the user has given that
    reads: bool
    stack: list[str]  # the names of the functions that are running, the innermost first
    thread: str
    inside: int | None  # the id of another crossing


class _End(pydantic.BaseModel):
    id: int
    raised: bool
    status: int | None
    text: str
    form: str = ""


@dataclass
class _Running:
    """A crossing whose function is running."""

    call: HandedCall
    crossing: Crossing
    only_reads: bool
    may_be_struck: bool
    is_outer: bool = False  # whether it has called another wrapped function, which alone counts


class Boundaries:
    """Those of one run. It may be used from many threads."""

    def __init__(self, wrapped: WrappedTools) -> None:
        self.open_calls = OpenCalls(wrapped.uses)
        self.uses: set[Use] = set()
        self._wrapped = wrapped
        self._running: dict[int, _Running] = {}
        self._count = 0
        self._lock = threading.Lock()

    def answer(self, request: Request) -> Answer:
        found: Any
        try:
            with self._lock:
                if request.path == "/begin":
                    found = self._begin(_Begin.model_validate(json.loads(request.body)))
                else:
                    found = self._end(_End.model_validate(json.loads(request.body)))
        except (ValueError, RecursionError):
            return refusal(400, "this is no request of openagent_jax.boundary")
        return Answer(200, {"content-type": "application/json"}, json.dumps(found).encode())

    def _begin(self, begin: _Begin) -> Mapping[str, Any]:
        """With a `reply`, the function is not to run."""
        if begin.inside in self._running:
            self._running[begin.inside].is_outer = True
        arguments = service_arguments.opened(begin.arguments)
        call = self.open_calls.find(begin.stack, records.written(arguments), begin.thread)
        if call is None:
            return {"id": None, "form": "", "reply": None}

        tool = call.pending.name
        forms = self._wrapped.forms(tool)
        only_reads = begin.reads or service_arguments.only_reads(begin.function, arguments)
        is_writing_tool = tool in self._wrapped.writing
        crossing = _crossing(begin, arguments, call, writes=is_writing_tool and not only_reads)
        renews = _note_renewal(call, crossing, service_arguments.secrets_in(arguments, begin.key))
        does_the_job = begin.function in forms and crossing.writes == is_writing_tool
        running = _Running(call, crossing, only_reads, does_the_job and not renews)

        self._count += 1
        reply = None
        text = call.router.before_service(call.pending) if running.may_be_struck else None
        if text is not None:
            _keep(call, replace(crossing, outcome="stopped", fault=text))
            reply = as_reply(text, call.fault_kind)
        else:
            self._running[self._count] = running
            _keep(call, crossing)
        return {"id": self._count, "form": forms.get(begin.function, ""), "reply": reply}

    def _end(self, end: _End) -> Reply | None:
        """Gives what is to stand in place of the function's result."""
        running = self._running.pop(end.id, None)
        if running is None:
            return None
        call = running.call
        kept = call.crossings
        at = next((at for at, each in enumerate(kept) if each is running.crossing), None)
        if at is None:
            return None
        if running.is_outer:
            del kept[at]
            return None

        result = service_arguments.masked_result(end.text)
        crossing = replace(running.crossing, outcome=_outcome(end), result=result)
        _, subject = records.subject_of(call.pending.arguments)
        is_whole_record = bool(end.form and subject) and len(end.text) < LONGEST
        names_record = is_whole_record and subject.casefold() in records.values_of(parsed(end.text))
        reply = None
        if crossing.outcome == "ok":
            tool = call.pending.name
            self.uses.add(Use(tool, crossing.function, running.only_reads, end.form, names_record))
            reply = _in_its_place(running, end.text, names_record)
        elif crossing.outcome == "failed" and call.router.state and running.may_be_struck:
            call.router.state.note_check()  # "already refunded" tells of a write, as a look-up does
        kept[at] = replace(crossing, fault=reply and service_arguments.masked_result(reply.text))
        return reply


def _crossing(begin: _Begin, arguments: dict[str, Any], call: HandedCall, writes: bool) -> Crossing:
    said = json.dumps(call.dialogue.episode.messages, ensure_ascii=False)
    key = service_arguments.key_in(arguments, begin.key)
    shown = service_arguments.without_secrets(arguments, begin.key, said.__contains__)
    read = "".join([said, *(each.result for each in call.crossings if not each.writes)])
    common = service_arguments.request_in(shown, key, read.__contains__)
    request = json.dumps([begin.function, common], sort_keys=True)
    return Crossing(begin.function, shown, request, key, writes)


def _keep(call: HandedCall, crossing: Crossing) -> None:
    del call.crossings[_MOST_CROSSINGS - 1 :]
    call.crossings.append(crossing)


def _note_renewal(call: HandedCall, crossing: Crossing, secrets: set[str]) -> bool:
    """A tool may renew a session by itself. Tells whether this crossing is the one that does."""
    state = call.router.state
    if state is None or state.fault.kind != "expired_auth":
        return False
    renews = bool(_RENEWS.search(crossing.function))
    has_new_secrets = call.secrets.setdefault(crossing.request, secrets) != secrets
    if renews or has_new_secrets:
        state.renew()
    return renews


def _outcome(end: _End) -> str:
    if end.status is not None and end.status < 400 and not end.raised:
        return "ok"
    text = f"{end.status or ''} {end.text}".strip()
    if end.raised and text.startswith("CancelledError"):
        return "unknown"
    return outcome_of(Exchange("", {}, text), has_error=end.raised or end.status is not None)


def _in_its_place(running: _Running, result: str, names_record: bool) -> Reply | None:
    """Tells a fault with state of a crossing that has worked, and gives the fault if it is due."""
    call = running.call
    state = call.router.state
    if state is None:
        return None
    struck = {each.request for each in call.crossings if each.fault is not None}
    if struck and not running.crossing.writes:
        state.note_check()
    # After a fault, a tool may go on to other work, such as raising an alarm, which mends nothing.
    is_other_work = bool(struck) and running.crossing.request not in struck
    swaps = call.fault_kind == "wrong_record"
    if is_other_work or not running.may_be_struck or (swaps and not names_record):
        return None
    # A look-up of writes shows this to the model, which the tool might not have done.
    text = call.router.after_service(call.pending, service_arguments.masked_result(result))
    if text is not None and swaps:  # in the service's own shape
        return Reply(200, records.written(records.of_another(parsed(result))), is_error=False)
    return None if text is None else as_reply(text, call.fault_kind)
