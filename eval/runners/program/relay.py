"""Answers the requests of one run of a program: finds each one's conversation, and forwards it."""

import collections
import hashlib
import json
import re
import threading
import urllib.parse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from eval.costs import Budget
from eval.runners.program.dialogue import Dialogue
from eval.runners.program.proxy import refusal
from eval.runners.program.steps import HandedTurn, Mark, last_question, marks_in
from eval.runners.program.stored_responses import StoredResponses
from eval.runners.program.tool_lists import name_of
from eval.runners.program.unfollowed import Unfollowed
from eval.runners.program.upstream import Answer, Request
from eval.runners.rejections import limit_reached
from eval.runners.urls import remember_keys
from openagent_jax.errors import LostError
from openagent_jax.messages import calls_of
from sandbox.formats.apis import APIS, RESPONSES
from sandbox.formats.apis.api import MALFORMED, Api, Entry, Json, is_function
from sandbox.formats.apis.events import read_events, write_events

# Starts a conversation with this request and history, or gives None if it is not to be followed.
Begin = Callable[[Json, Sequence[Entry]], Dialogue | None]
# Responses that can be given again, by a hash of their request.
Recordings = dict[bytes, Answer]
# These take a conversation with its tools, and ask for no turn.
_ASKS_FOR_NO_TURN = re.compile(r"(count_tokens|countTokens|input_tokens|compact)$")


class Model(Protocol):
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
    return max(reversed(found), key=lambda each: (each[0].shared_ids(ids), not each[1].is_claimed))


def _json_object(body: bytes) -> Json | None:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _check_readable(request: Json, history: Sequence[Entry]) -> None:
    """Raises one of `MALFORMED` now, and not in the midst of writing a conversation down."""
    for entry in history:
        if not isinstance(entry.text, str) or not isinstance(entry.role, str):
            raise ValueError("a message is no text")
        calls_of(entry.message)
    for tool in request.get("tools") or ():
        if not isinstance(name_of(tool), str) and is_function(tool):
            raise ValueError("a tool has no name")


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
    ) -> None:
        """A conversation that is not shifted is answered from the `recordings`, if it can be.

        `check_model` gets the model that a request asks for, and may give a reason to stop.
        `on_model` also gets the model that the response names, or "", and may do the same.
        `on_turn` is called when a turn of the model's is written down, before the program gets it.
        """
        self.dialogues: list[Dialogue] = []
        self.recorded: Recordings = {}
        self.models: set[str] = set()  # that the program has asked for
        self.rejections: list[tuple[int, str]] = []
        self.stopped: str | None = None  # why no further request is forwarded
        self._model = model
        self._budget = budget
        self._begin = begin
        self._check_model = check_model
        self._on_turn = on_turn
        self._on_model = on_model
        self._unfollowed = Unfollowed()
        self._recordings = dict(recordings or {})
        self._stored = StoredResponses()
        self._by_mark: dict[Mark, list[tuple[Dialogue, HandedTurn]]] = {}
        self._lock = threading.Lock()

    @property
    def problems(self) -> collections.Counter[str]:
        """Why conversations with tools could not be followed, and how many."""
        return self._unfollowed.causes()

    def answer(self, request: Request) -> Answer:
        remember_keys([*request.headers.items(), *urllib.parse.parse_qsl(request.query)])
        exchange = self._exchange(request)
        dialogue = exchange.dialogue if exchange else None
        try:
            if exchange is None:
                answer = self._send(request)
                return answer if answer.is_stream else replace(answer, body=answer.whole())
            if dialogue is None:
                return self._pass_through(exchange)
            with dialogue.lock:
                shown = dialogue.read(exchange.api, exchange.body, exchange.history)
                dialogue.transcript.stop = "error"  # unless a turn comes of it
                dialogue.transcript.error = "the program ended before its request was answered"
                if dialogue.case:
                    return self._shifted(exchange, dialogue, shown)
            return self._pass_through(exchange)
        except LostError as error:
            self._fail(dialogue, 502, str(error))
            # SDKs repeat a request after a 502, and not after a 402.
            return refusal(402 if self.stopped else 502, str(error))

    def _exchange(self, request: Request) -> _Exchange | None:
        """None for a request that asks for no turn, such as for embeddings, or is unreadable."""
        api = next((api for api in APIS if request.path == api.path), None)
        body = _json_object(request.body)
        if request.method != "POST" or body is None or _ASKS_FOR_NO_TURN.search(request.path):
            return None
        if api is None:
            self._unfollowed.add(
                body, f"it posts to {request.path}, which the proxy does not speak"
            )
            return None
        if isinstance(model := body.get("model"), str):
            self.models.add(model)
            self.stopped = self.stopped or self._check_model(model)
        try:
            if problem := api.obstacle(body):
                self._unfollowed.add(body, problem)
                return None
            with self._lock:
                if api is RESPONSES:
                    body = self._stored.written_out(body)
                history = api.history(body)
                _check_readable(body, history)
                dialogue = self._continued(history)
                if dialogue is None and (dialogue := self._begin(body, history)):
                    self.dialogues.append(dialogue)
        except (*MALFORMED, RecursionError) as error:
            self._unfollowed.add(body, f"it does not have the shape of {api.path} ({error!r:.100})")
            return None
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
        self.stopped = self.stopped or self._budget.why_stop()
        if self.stopped:
            raise LostError(self.stopped)
        return self._model.send(request)

    def _pass_through(self, exchange: _Exchange) -> Answer:
        """The very bytes go up and down, and a stream goes on as it comes."""
        request = exchange.request
        key = hashlib.sha256(request.path.encode() + request.body).digest()
        if not self.stopped and (recorded := self._recordings.pop(key, None)):
            self._observe(exchange, recorded, is_paid=False)
            return recorded
        answer = self._send(request)

        def observe(body: bytes) -> None:
            whole = replace(answer, body=body)
            if self._observe(exchange, whole, is_paid=True):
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
                    yield chunk
        except LostError as error:
            self._fail(exchange.dialogue, 502, str(error))
            raise
        observe(bytes(seen))
        yield bytes(seen[sent:])

    def _observe(self, exchange: _Exchange, answer: Answer, is_paid: bool) -> bool:
        """Writes down a response that goes to the program as it is. Tells whether it is a turn."""
        response = self._response(exchange, answer, is_paid)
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
            body = json.dumps(dialogue.for_model(api, exchange.body, shown)).encode()
            answer = self._send(replace(exchange.request, body=body))
            answer = replace(answer, body=answer.whole())
            response = self._response(exchange, answer, is_paid=True)
            if response is None:
                return answer
            handed = self._take(exchange, dialogue, response)
            if handed is response:
                return answer
            if handed and answer.is_stream:
                return replace(answer, body=write_events(api.events(handed)))
            if handed:
                return replace(answer, body=json.dumps(handed).encode())

    def _response(self, exchange: _Exchange, answer: Answer, is_paid: bool) -> Json | None:
        """The response in an answer, with its tokens counted. A failure is written down instead."""
        api = exchange.api
        body = answer.whole()
        if answer.status != 200:
            message = f"HTTP {answer.status} {body[:4000].decode(errors='replace')}"
            self._fail(
                exchange.dialogue, answer.status, self._model.said(exchange.request, message)
            )
            return None
        try:
            response = api.assemble(read_events(body)) if answer.is_stream else json.loads(body)
            marks_in(api.turn(response), "")  # raises if the turn is unreadable
        except (*MALFORMED, RecursionError) as error:
            message = self._model.said(exchange.request, f"its response holds no turn: {error}")
            self._unfollowed.add(exchange.body, f"a response could not be read ({message})")
            self._fail(exchange.dialogue, 502, message)
            return None
        self._unfollowed.withdraw(exchange.body)
        if is_paid:
            self._budget.spend(*api.usage(response))
            names = (str(each.get("model") or "") for each in (exchange.body, response))
            self.stopped = self._on_model(*names) or self.stopped
        if exchange.dialogue:
            exchange.dialogue.transcript.count(api.usage(response))
        return response

    def _take(self, exchange: _Exchange, dialogue: Dialogue, response: Json) -> Json | None:
        known = len(dialogue.steps)
        asked = last_question(exchange.history)
        handed = dialogue.take(exchange.api, exchange.body, asked, response)
        with self._lock:
            for step in dialogue.steps[known:]:
                for mark in step.marks:
                    self._by_mark.setdefault(mark, []).append((dialogue, step.turn))
        if handed:
            self._remember(exchange, handed)
        self._on_turn(dialogue)
        return handed

    def _remember(self, exchange: _Exchange, response: Json) -> None:
        if exchange.api is RESPONSES and "id" in response:
            with self._lock:
                self._stored.remember(exchange.body, response)

    def _fail(self, dialogue: Dialogue | None, status: int, message: str) -> None:
        self.rejections.append((status, message))
        if dialogue:
            dialogue.transcript.stop = limit_reached(status, message) or "error"
            dialogue.transcript.error = message
            dialogue.transcript.is_rejected = status in (400, 422)
            dialogue.never_began = not dialogue.steps
