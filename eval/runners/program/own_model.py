"""Asks a program's model a question of ours, by the API, server and key that the program used."""

import json
from dataclasses import replace

from eval.costs import Budget
from eval.runners.program.upstream import Request, Upstream
from openagent_jax.errors import LostError
from sandbox.formats.apis import GEMINI, RESPONSES, api_at
from sandbox.formats.apis.api import MALFORMED, Api, Json
from sandbox.formats.apis.events import assembled

# What a server may insist on, and what says where a request may go or be kept. All else is left
# out, since it may hold the program's prompt, force a format, or set a server's own tools to work.
_KEPT_FIELDS = (
    *("model", "temperature", "max_tokens", "max_completion_tokens", "max_output_tokens"),
    *("reasoning", "reasoning_effort", "thinking", "chat_template_kwargs", "anthropic_version"),
    *("store", "provider", "inference_geo", "user"),
)


class OwnModel:
    """Implements `ServedModel`. It stays with the first model that gave the program a turn."""

    def __init__(self, upstream: Upstream, budget: Budget) -> None:
        self.name = "the program's model"
        self.budget = budget
        self._upstream = upstream
        self._pattern: Request | None = None

    def follow(self, request: Request) -> None:
        """Takes a request that got a turn. A later one may have a fresher key."""
        name = _api_of(request).model(request.path, json.loads(request.body)) or self.name
        if self._pattern is None or (name, request.path) == (self.name, self._pattern.path):
            self._pattern = request
            self.name = name

    def ask(self, prompt: str) -> str:
        if self._pattern is None:
            raise LostError("it has given the program no turn")
        api = _api_of(self._pattern)
        request = _with_prompt(api, self._pattern, prompt)
        answer = self._upstream.send(request)
        body = answer.whole()
        if answer.status != 200:
            said = f"HTTP {answer.status} {body[:4000].decode(errors='replace')}"
            raise LostError(self._upstream.said(request, said))
        try:
            response = assembled(api, body)
            self.budget.spend(*api.usage(response))
            return api.turn(response).text
        except (*MALFORMED, RecursionError):
            self.budget.miss("a response could not be read")
            raise LostError(self._upstream.said(request, "its response holds no turn")) from None


def _api_of(request: Request) -> Api:
    api = api_at(request.path)
    assert api is not None, "it has got a turn"
    return api


def _with_prompt(api: Api, pattern: Request, prompt: str) -> Request:
    fields = json.loads(pattern.body)
    body: Json = {key: fields[key] for key in _KEPT_FIELDS if key in fields}
    if api is GEMINI:
        body["contents"] = [{"role": "user", "parts": [{"text": prompt}]}]
    else:
        body["input" if api is RESPONSES else "messages"] = [{"role": "user", "content": prompt}]
    # With the same idempotency key, a server would give the program's response again.
    headers = {k: v for k, v in pattern.headers.items() if "idempotency" not in k.lower()}
    return replace(pattern, headers=headers, body=json.dumps(body).encode(), remedies=None)
