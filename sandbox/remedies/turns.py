"""Gets one turn of the model's under remedies. This is their only implementation.

It sends nothing: it yields each request, and is sent the response. So the same code serves a
client, an `async` one, a function, an evaluation and the proxy.
"""

import contextlib
from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

from openagent_jax.messages import ToolCall, calls_of
from sandbox.formats.apis.api import MALFORMED, Api, Entry, Json, name_of
from sandbox.remedies import dialects, writes
from sandbox.remedies.calls import with_object
from sandbox.remedies.file import Remedies
from sandbox.remedies.notes import with_notes
from sandbox.remedies.retries import retries_in
from sandbox.remedies.stand_ins import Tools

_HELD = {
    "done": (
        "Not sent, as this very call was made above. Tell the user its result. Call it again only "
        "if its reply says that it did not work, or if the user asked for it more than once."
    ),
    "unconfirmed": (
        "Not sent, as the earlier call may have taken effect. Do not call it again. Tell the user "
        "that you cannot confirm whether it went through."
    ),
}
_CANNOT_CONFIRM = (
    "I could not confirm whether that went through, so I have not tried it again. Please check "
    "before asking me to repeat it."
)


class Ask(NamedTuple):
    request: Json
    is_final: bool  # if so, its response is the turn, and may be streamed on as it comes


Turn = Generator[Ask, Json, Json]
Step = TypeVar("Step")
Sent = TypeVar("Sent")
Result = TypeVar("Result")


def advance(steps: Generator[Step, Sent, Result], sent: Sent | None) -> Step | Result:
    """What a generator yields next, or else what it returns. At first it is sent None."""
    try:
        return next(steps) if sent is None else steps.send(sent)
    except StopIteration as end:
        return end.value


def remedied_turn(remedies: Remedies, api: Api, request: Json) -> Turn:
    """Gives the response for the caller. What cannot be read is left for the server to judge."""
    try:
        history = api.history(request)
        tools = _tools(api, request)
        if remedies.retry_reads or remedies.call_stand_ins:
            history, due = retries_in(remedies, api, history, tools)
            if due := [call for call in due if _may_call(api, request, call)]:
                return dialects.calling(api, request, due)
        shown = with_notes(remedies, api, history, tools) if remedies.notes else history
        first = _asking(remedies, api, request, shown)
        may_repeat = remedies.hold_repeated_writes and writes.writes_so_far(history, remedies.reads)
    except (*MALFORMED, RecursionError):
        return (yield Ask(request, is_final=True))
    response = yield Ask(first, is_final=not may_repeat)
    if not may_repeat:
        return response

    def earlier(call: ToolCall) -> writes.Earlier | None:
        return None if call.name in remedies.reads else writes.earlier_write(call, history, tools)

    calls = _calls_in(api, response)
    repeats = list(map(earlier, calls))
    if not any(repeats):
        return response
    turn = api.turn(response)
    replies = [_held_reply(api, *each) for each in zip(calls, repeats, strict=True)]
    again = _asking(remedies, api, request, [*shown, turn, *replies])
    second = dialects.with_usage_of(api, (yield Ask(again, is_final=False)), [response])
    # A model that insists on a write which it knows to be done is following its user.
    calls = _calls_in(api, second)
    passed = [None if earlier(call) == "unconfirmed" else call for call in calls]
    if all(passed):
        return second
    return api.with_calls(second, passed) if any(passed) else api.saying(second, _CANNOT_CONFIRM)


def _tools(api: Api, request: Json) -> Tools:
    tools = {}
    for function in api.functions(request.get("tools")):
        with contextlib.suppress(ValueError):  # such a tool is named in no note
            tools[name_of(function)] = api.spec(function)
    return tools


def _may_call(api: Api, request: Json, call: ToolCall) -> bool:
    if request.get("tool_choice") in ("none", {"type": "none"}):
        return False
    choice = api.choice(request)
    allowed = api.callable_names(request) if choice.allowed is None else choice.allowed
    return call.name in allowed and choice.forced in (None, call.name)


def _asking(remedies: Remedies, api: Api, request: Json, history: Sequence[Entry]) -> Json:
    if history != api.history(request):
        request = api.with_history(request, history)
    if remedies.prompt and request.get("tools"):
        request = dialects.with_prompt(api, request, "\n".join(remedies.prompt))
    return request


def _calls_in(api: Api, response: Json) -> list[ToolCall]:
    return list(map(with_object, calls_of(api.turn(response).message)))


def _held_reply(api: Api, call: ToolCall, earlier: writes.Earlier | None) -> Entry:
    beside = "Not sent yet, as another call of this turn was held back. Make this call again."
    return api.reply(call, _HELD[earlier] if earlier else beside, is_error=False)
