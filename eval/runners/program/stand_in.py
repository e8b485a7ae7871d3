"""Answers in a model's place in a dry run, so that nothing is paid for and no tool is called."""

import json

from eval.runners.program.proxy import refusal
from eval.runners.program.upstream import Answer, Request
from sandbox.formats.apis import api_at
from sandbox.formats.apis.events import write_events

_WORDS = "This is a dry run, so no model was asked."
# Enough of a response for the SDKs of every API.
_EMPTY = {
    "id": "dry_run",
    "type": "message",
    "role": "assistant",
    "model": "none",
    "status": "completed",
    "created": 0,
    "created_at": 0,
    "usage": dict.fromkeys(
        ("input_tokens", "output_tokens", "prompt_tokens", "completion_tokens"), 0
    ),
}


class StandIn:
    """Implements `Model`."""

    is_real = False

    def send(self, request: Request) -> Answer:
        api = api_at(request.path)
        if api is None or request.method != "POST":
            return refusal(400, "a dry run forwards nothing")
        response = api.saying(_EMPTY, _WORDS)
        if api.is_streamed(request.path, json.loads(request.body)):
            events = write_events(api.events(response))
            return Answer(200, {"content-type": "text/event-stream"}, events)
        return Answer(200, {"content-type": "application/json"}, json.dumps(response).encode())

    def said(self, request: Request, message: str) -> str:
        return message
