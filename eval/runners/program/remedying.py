"""Runs remedies in the proxy, between the shifts and the model.

That is where they stand in production too: beyond the tools and their faults. They are those that
a wrapped client names in a header, or those that `openagent harden` is trying.
"""

import hashlib
from collections.abc import Callable
from dataclasses import replace

from eval.runners.program.upstream import Answer, Request, Upstream
from sandbox.formats.apis import api_at
from sandbox.formats.apis.api import Api, Json
from sandbox.remedies.clients import HEADER
from sandbox.remedies.dialects import as_body, can_remedy
from sandbox.remedies.file import Remedies, parse_remedies
from sandbox.remedies.turns import Ask, advance, remedied_turn

# Sends a body to the model. Gives its answer, with the response in that unless it has failed.
AskModel = Callable[[Json], tuple[Answer, Json | None]]


def with_remedies(request: Request, body: Json | None, tried: Remedies | None) -> Request:
    """The request with its remedies, and without their header. Those being `tried` win."""
    named = [text for name, text in request.headers.items() if name.lower() == HEADER]
    headers = {name: text for name, text in request.headers.items() if name.lower() != HEADER}
    remedies = tried or (parse_remedies(named[0], "a client's header") if named else None)
    applies = remedies and body and can_remedy(api_at(request.path), body)
    return replace(request, headers=headers, remedies=remedies if applies else None)


def ask_under(
    remedies: Remedies, api: Api, body: Json, streams: bool, ask_model: AskModel
) -> tuple[Answer, Json | None]:
    answer = None
    response = None
    turn = remedied_turn(remedies, api, body)
    while isinstance(step := advance(turn, response), Ask):
        answer, response = ask_model(step.request)
        if response is None:
            return answer, None
    if answer and step is response:
        return answer, response
    media_type, content = as_body(api, step, streams)
    return Answer(200, {"content-type": media_type}, content), step


class Remembering:
    """Implements `Model`, and asks for no turn twice.

    So two sets of remedies play an episode alike until they differ, and pay for that part once.
    """

    is_real = True

    def __init__(self, upstream: Upstream) -> None:
        self.said = upstream.said
        self._upstream = upstream
        self._answers: dict[bytes, Answer] = {}

    def send(self, request: Request) -> Answer:
        if request.remedies is None:
            return self._upstream.send(request)
        key = hashlib.sha256(request.path.encode() + request.body).digest()
        if known := self._answers.get(key):
            return known
        answer = self._upstream.send(request)
        answer = replace(answer, body=answer.whole())
        if answer.status == 200:
            self._answers[key] = replace(answer, is_paid_for=True)
        return answer
