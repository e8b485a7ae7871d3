"""Answers the requests of one run of a program: finds each one's conversation, and forwards it."""

import collections
import contextlib
import functools
import hashlib
import json
import re
import threading
import urllib.parse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from eval.costs import Budget
from eval.runners.program.boundaries import Boundaries
from eval.runners.program.dialogue import Dialogue
from eval.runners.program.proxy import BOUNDARY, refusal
from eval.runners.program.remedying import ask_under, with_remedies
from eval.runners.program.retelling import Retellings
from eval.runners.program.steps import HandedTurn, Mark, last_question, marks_in
from eval.runners.program.stored_responses import StoredResponses
from eval.runners.program.unfollowed import Unfollowed, why_no_functions
from eval.runners.program.upstream import Answer, Request
from eval.runners.program.wrapped_tools import WrappedTools
from eval.runners.rejections import limit_reached
from eval.runners.urls import remember_keys
from openagent_jax.errors import LostError
from openagent_jax.excerpts import start_of
from openagent_jax.messages import calls_of
from sandbox.formats.apis import RESPONSES, api_at
from sandbox.formats.apis.api import MALFORMED, Api, Entry, Json
from sandbox.formats.apis.events import assembled, write_events
from sandbox.remedies.file import Remedies

# Starts a conversation, from whether it has functions and its history. None leaves it unfollowed.
Begin = Callable[[bool, Sequence[Entry]], Dialogue | None]
# Responses that can be given again, by a hash of their request.
Recordings = dict[bytes, Answer]
# These take a conversation with its tools, and ask for no turn.
_ASKS_FOR_NO_TURN = re.compile(r"(count_tokens|countTokens|input_tokens|compact)$")


class Model(Protocol):
    is_real: bool  # if not, its turns cost nothing and name no model

    def send(self, request: Request) -> Answer: ...

    def said(self, request: Request, message: str) -> str: ...


@dataclass(frozen=True)
class _Exchange:
    """A request for a model's turn."""

    api: Api
    request: Request
    body: Json  # with its history written out
    history: Sequence[Entry]
    dialogue: Dialogue | None


def _best_fit(
    found: Sequence[tuple[Dialogue, HandedTurn]], history: Sequence[Entry]
) -> tuple[Dialogue, HandedTurn]:
    """Of conversations with one turn, that with the history's calls, and not yet continued."""
    if len(found) == 1:
        return found[0]
    ids = {call.id for entry in history for call in calls_of(entry.message)}

    def fit(each: tuple[Dialogue, HandedTurn]) -> tuple[int, bool]:
        dialogue, turn = each
        shared = sum(step.written.id in ids for step in dialogue.handed.steps if step.written)
        return shared, not turn.is_claimed

    return max(reversed(found), key=fit)


def _json_object(body: bytes) -> Json | None:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _check_readable(history: Sequence[Entry]) -> None:
    """Raises one of `MALFORMED` now, and not in the midst of writing a conversation down."""
    for entry in history:
        if not isinstance(entry.text, str) or not isinstance(entry.role, str):
            raise ValueError("a message is no text")
        calls_of(entry.message)


def _with_response(api: Api, answer: Answer, response: Json) -> Answer:
    """An answer in the same form, which holds another response."""
    body = answer.whole()
    if body.lstrip().startswith((b"{", b"[")):
        written = json.dumps([response] if body.startswith(b"[") else response).encode()
        return replace(answer, body=written)
    return replace(answer, body=write_events(api.events(response)))


class Relay:
    def __init__(
        self,
        model: Model,
        budget: Budget,
        begin: Begin,
        recordings: Recordings | None = None,
        check_model: Callable[[str], str | None] = lambda name: None,
        on_turn: Callable[[Dialogue], None] = lambda dialogue: None,
        on_model: Callable[[str, str], str | None] = lambda asked, served: None,
        tried: Remedies | None = None,
        wrapped: WrappedTools | None = None,
    ) -> None:
        """A conversation that is not shifted is answered from the `recordings`, if it can be.

        `check_model` gets the model that a request asks for, and may give a reason to stop.
        `on_model` also gets the model that the response names, or "", and may do the same.
        `on_turn` is called when a turn of the model's is written down, before the program gets it.
        The `tried` remedies take the place of any that the program has.
        """
        self.dialogues: list[Dialogue] = []
        self.boundaries = Boundaries(wrapped or WrappedTools())
        self.recorded: Recordings = {}
        self.paths: dict[str, None] = {}  # of all its requests
        self.without_functions = collections.Counter[str]()  # what it did in such requests
        self.rejections: list[tuple[int, str]] = []
        self.first_answered: Request | None = None  # of those in a conversation with tools
        self.unremedied = 0  # such requests on which no wrapped client could act
        self.stopped: str | None = None  # why no further request is forwarded
        self._model = model
        self._budget = budget
        self._begin = begin
        self._check_model = check_model
        self._on_turn = on_turn
        self._on_model = on_model
        self._tried = tried
        self._unfollowed = Unfollowed()
        self._retellings = Retellings()
        self._recordings = dict(recordings or {})
        self._stored = StoredResponses()
        self._by_mark: dict[Mark, list[tuple[Dialogue, HandedTurn]]] = {}
        self._lock = threading.Lock()

    @property
    def conversations(self) -> list[Dialogue]:
        """The dialogues in which the model has had a turn."""
        return [each for each in self.dialogues if each.responses]

    @property
    def problems(self) -> collections.Counter[str]:
        """Why conversations with tools could not be followed, and how many."""
        return self._unfollowed.causes()

    def answer(self, request: Request) -> Answer:
        """Only a conversation under a shift is rewritten. Others are watched as they pass."""
        if request.provider == BOUNDARY:
            return self.boundaries.answer(request)
        remember_keys([*request.headers.items(), *urllib.parse.parse_qsl(request.query)])
        self.paths[request.path] = None
        body = _json_object(request.body)
        request = with_remedies(request, body, self._tried)
        exchange = self._exchange(request, body)
        dialogue = exchange.dialogue if exchange else None
        try:
            if exchange is None:
                answer = self._send(request)
                return answer if answer.is_stream else replace(answer, body=answer.whole())
            if dialogue is None:
                return self._pass_through(exchange)
            is_retold = any(entry.is_retold for entry in exchange.history)
            self.unremedied += request.remedies is None or is_retold
            with dialogue.lock:
                shown = dialogue.read(exchange.api, exchange.body, exchange.history)
                self.boundaries.open_calls.note_replies()
                if dialogue.case:
                    return self._shifted(exchange, dialogue, shown)
            return self._pass_through(exchange)
        except LostError as error:
            self._fail(dialogue, 502, str(error))
            # SDKs repeat a request after a 502, and not after a 402.
            return refusal(402 if self.stopped else 502, str(error))

    def _exchange(self, request: Request, body: Json | None) -> _Exchange | None:
        """None for a request that asks for no turn, such as for embeddings, or is unreadable."""
        api = api_at(request.path)
        if request.method != "POST" or body is None or _ASKS_FOR_NO_TURN.search(request.path):
            return None
        if api is None:
            if body.get("tools"):
                cause = f"it posts to {request.path}, which the proxy does not speak"
                self._unfollowed.add(body, cause)
                self._budget.miss(cause)
            return None
        if model := api.model(request.path, body):
            self.stopped = self.stopped or self._check_model(model)
        try:
            if not (problem := api.obstacle(body)):
                with self._lock:
                    return self._followed(api, request, body)
        except (*MALFORMED, RecursionError) as error:
            problem = f"it does not have the shape of {request.path} ({start_of(repr(error), 100)})"
        self._unfollowed.add(body, problem)
        self.without_functions[f"cannot be followed: {problem}"] += 1
        return _Exchange(api, request, body, (), None)

    def _followed(self, api: Api, request: Request, body: Json) -> _Exchange:
        if api is RESPONSES:
            body = self._stored.written_out(body)
        history = api.history(body)
        _check_readable(history)
        history = self._retellings.read(api, history)
        has_functions = bool(api.callable_names(body))
        api.choice(body)  # raises now, if it is unreadable
        dialogue = self._continued(history)
        if dialogue is None and (dialogue := self._begin(has_functions, history)):
            self.dialogues.append(dialogue)
        elif dialogue is None:
            self.without_functions[why_no_functions(body, history)] += 1
        return _Exchange(api, request, body, history, dialogue)

    def _continued(self, history: Sequence[Entry]) -> Dialogue | None:
        """The conversation whose turn stands last in a history, if we have handed one of them."""
        for at in reversed(range(len(history))):
            if history[at].role != "assistant":
                continue
            for mark in marks_in(history[at], last_question(history[:at]))[-1]:
                if found := self._by_mark.get(mark):
                    dialogue, turn = _best_fit(found, history)
                    turn.is_claimed = True
                    return dialogue
        return None

    def _send(self, request: Request) -> Answer:
        if self._model.is_real:
            self.stopped = self.stopped or self._budget.why_stop()
        if self.stopped:
            raise LostError(self.stopped)
        return self._model.send(request)

    def _pass_through(self, exchange: _Exchange) -> Answer:
        """The very bytes go up and down, and a stream goes on as it comes."""
        request = exchange.request
        key = hashlib.sha256(request.path.encode() + request.body).digest()
        if not self.stopped and (recorded := self._recordings.pop(key, None)):
            self._observe(exchange, self._response(exchange, recorded, is_new=False))
            return recorded
        needs_usage = self._budget.has_limit and exchange.api.asking_for_usage(exchange.body)
        if needs_usage or request.remedies:
            answer, response = self._ask(exchange, exchange.body)
            if self._observe(exchange, response):
                self.recorded[key] = answer
            return answer
        answer = self._send(request)

        def observe(body: bytes) -> None:
            whole = replace(answer, body=body)
            if self._observe(exchange, self._response(exchange, whole)):
                self.recorded[key] = whole

        if answer.is_stream and not isinstance(answer.body, bytes):
            return replace(answer, body=self._watched(exchange, answer.body, observe))
        body = answer.whole()
        observe(body)
        return replace(answer, body=body)

    def _watched(
        self, exchange: _Exchange, chunks: Iterator[bytes], observe: Callable[[bytes], None]
    ) -> Iterator[bytes]:
        """Passes a stream on, but holds its end back until that is written down.

        A program may send its next request as soon as it has seen the end of the turn.
        """
        seen = bytearray()
        sent = 0
        has_ended = False
        try:
            for chunk in chunks:
                start = max(0, len(seen) - 64)  # the mark may span two chunks
                seen += chunk
                has_ended = has_ended or bool(exchange.api.end_of_turn.search(seen, start))
                if not has_ended:
                    sent = len(seen)
                    try:
                        yield chunk
                    except GeneratorExit:  # the program has hung up, but the turn is still paid for
                        with contextlib.suppress(LostError):
                            seen += b"".join(chunks)
                        observe(bytes(seen))
                        raise
        except LostError as error:
            self._fail(exchange.dialogue, 502, str(error))
            raise
        observe(bytes(seen))
        yield bytes(seen[sent:])

    def _observe(self, exchange: _Exchange, response: Json | None) -> bool:
        """Writes down a response that goes to the program as it is. Tells whether it is a turn."""
        if response and exchange.dialogue:
            with exchange.dialogue.lock:
                self._take(exchange, exchange.dialogue, response)
        elif response:
            self._remember(exchange, response)
        return response is not None

    def _shifted(self, exchange: _Exchange, dialogue: Dialogue, shown: Sequence[Entry]) -> Answer:
        """Asks the model until it has a turn for the program."""
        api = exchange.api
        while True:
            answer, response = self._ask(exchange, dialogue.for_model(api, exchange.body, shown))
            if response is None:
                return answer
            if handed := self._take(exchange, dialogue, response):
                return answer if handed is response else _with_response(api, answer, handed)

    def _ask(self, exchange: _Exchange, body: Json) -> tuple[Answer, Json | None]:
        """Gets a turn, under the request's remedies if it has any."""
        ask_model = functools.partial(self._ask_model, exchange)
        if (remedies := exchange.request.remedies) is None:
            return ask_model(body)
        streams = exchange.api.is_streamed(exchange.request.path, body)
        return ask_under(remedies, exchange.api, body, streams, ask_model)

    def _ask_model(self, exchange: _Exchange, body: Json) -> tuple[Answer, Json | None]:
        """Sends a request of our own, and waits for all of its answer."""

        def post(sent: Json) -> Answer:
            answer = self._send(replace(exchange.request, body=json.dumps(sent).encode()))
            return replace(answer, body=answer.whole())

        counting = exchange.api.asking_for_usage(body) if self._budget.has_limit else None
        answer = post(counting or body)
        if counting and answer.status in (400, 422):  # not every server knows how that is asked
            answer = post(body)
        response = self._response(exchange, answer)
        if counting and response:  # the program does not expect an event with nothing but usage
            answer = _with_response(exchange.api, answer, response)
        return answer, response

    def _response(self, exchange: _Exchange, answer: Answer, is_new: bool = True) -> Json | None:
        """The response in an answer, with its tokens counted. A failure is written down instead."""
        api = exchange.api
        request = exchange.request
        body = answer.whole()
        if answer.status != 200:
            message = f"HTTP {answer.status} {body[:4000].decode(errors='replace')}"
            self._fail(exchange.dialogue, answer.status, self._model.said(request, message))
            return None
        try:
            response = assembled(api, body)
            marks_in(api.turn(response), "")  # raises if the turn is unreadable
        except (*MALFORMED, RecursionError) as error:
            message = self._model.said(request, f"its response holds no turn: {error}")
            self._unfollowed.add(exchange.body, f"a response could not be read ({message})")
            self._budget.miss("a response could not be read")
            self._fail(exchange.dialogue, 502, message)
            return None
        if is_new and self._model.is_real and not answer.is_paid_for:
            self._budget.spend(*api.usage(response))
            asked = api.model(request.path, exchange.body)
            self.stopped = self._on_model(asked, api.served_model(response)) or self.stopped
        if exchange.dialogue:
            self._unfollowed.withdraw(exchange.body)
            self.first_answered = self.first_answered or request
        return response

    def _take(self, exchange: _Exchange, dialogue: Dialogue, response: Json) -> Json | None:
        """As `Dialogue.take`. It also files the turn's marks, by which `_continued` finds it."""
        known = len(dialogue.handed.steps)
        asked = last_question(exchange.history)
        handed = dialogue.take(exchange.api, exchange.body, asked, response)
        with self._lock:
            for step in dialogue.handed.steps[known:]:
                for mark in step.marks:
                    self._by_mark.setdefault(mark, []).append((dialogue, step.turn))
        if handed:
            self._remember(exchange, handed)
            calls = [step.pending for step in dialogue.handed.steps[known:] if step.pending]
            self.boundaries.open_calls.hand(dialogue, calls)
        self._on_turn(dialogue)
        return handed

    def _remember(self, exchange: _Exchange, response: Json) -> None:
        with self._lock:
            if exchange.dialogue:
                self._retellings.remember(exchange.history, exchange.api.turn(response))
            if exchange.api is RESPONSES and "id" in response:
                self._stored.remember(exchange.body, response)

    def _fail(self, dialogue: Dialogue | None, status: int, message: str) -> None:
        self.rejections.append((status, message))
        if dialogue:
            dialogue.stop = limit_reached(status, message) or "error"
            dialogue.error = message
            dialogue.status = status
