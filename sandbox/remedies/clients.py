"""An OpenAI or Anthropic client under remedies, which act on its HTTP requests.

Under `openagent test`, faults arise in the proxy, beyond the client, which would never see them.
So there the client names its remedies in a header, and the proxy runs them next to the model.
"""

import datetime
import json
import os
from collections.abc import Generator
from typing import Any, NamedTuple

import httpx2

from openagent_jax.errors import InputError
from sandbox.formats.apis import api_at
from sandbox.formats.apis.api import MALFORMED, Api, Json
from sandbox.formats.apis.events import assembled
from sandbox.remedies.dialects import as_body, can_remedy
from sandbox.remedies.file import Remedies
from sandbox.remedies.turns import Ask, advance, remedied_turn

HEADER = "openagent-remedies"
PROXY = "OPENAGENT_PROXY"  # the variable that holds its URL


class _Send(NamedTuple):
    request: httpx2.Request
    is_final: bool  # if so, the response goes to the SDK unread


def hardened_client(client: Any, remedies: Remedies) -> Any:
    """A copy that sends through the client's own connections, with its proxy and its hooks."""
    inner = getattr(client, "_client", None)  # the SDKs have no public name for it
    if isinstance(inner, httpx2.Client):
        return client.with_options(http_client=_Client(inner, remedies))
    if isinstance(inner, httpx2.AsyncClient):
        return client.with_options(http_client=_AsyncClient(inner, remedies))
    raise InputError(
        f"{type(client).__name__} is no agent function, and no OpenAI or Anthropic client on "
        "httpx2; write hardened(openai.OpenAI(), FILE)"
    )


class _Client(httpx2.Client):
    def __init__(self, inner: httpx2.Client, remedies: Remedies) -> None:
        super().__init__(transport=httpx2.BaseTransport(), timeout=inner.timeout)
        self.build_request = inner.build_request  # type: ignore[method-assign]
        self._inner = inner
        self._remedies = remedies

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        sending = _sending(self._remedies, request)
        answer = None
        while isinstance(step := advance(sending, answer), _Send):
            answer = self._inner.send(step.request, **options)
            if step.is_final:
                return answer
            answer.read()
        return step

    def close(self) -> None:
        super().close()
        self._inner.close()


class _AsyncClient(httpx2.AsyncClient):
    def __init__(self, inner: httpx2.AsyncClient, remedies: Remedies) -> None:
        super().__init__(transport=httpx2.AsyncBaseTransport(), timeout=inner.timeout)
        self.build_request = inner.build_request  # type: ignore[method-assign]
        self._inner = inner
        self._remedies = remedies

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        sending = _sending(self._remedies, request)
        answer = None
        while isinstance(step := advance(sending, answer), _Send):
            answer = await self._inner.send(step.request, **options)
            if step.is_final:
                return answer
            await answer.aread()
        return step

    async def aclose(self) -> None:
        await super().aclose()
        await self._inner.aclose()


def _sending(
    remedies: Remedies, request: httpx2.Request
) -> Generator[_Send, httpx2.Response, httpx2.Response]:
    """Yields what is to be sent for a request of the SDK's, and gives the response for that."""
    api = api_at(request.url.path) if request.method == "POST" else None
    body = json.loads(request.content) if api else {}
    if not (api and can_remedy(api, body)):
        return (yield _Send(request, is_final=True))
    if (proxy := os.environ.get(PROXY)) and str(request.url).startswith(proxy):
        request.headers[HEADER] = json.dumps(remedies.to_json())
        return (yield _Send(request, is_final=True))
    turn = remedied_turn(remedies, api, body)
    answer = None
    response = None
    while isinstance(step := advance(turn, response), Ask):
        sent = request if step.request is body else _with_body(request, step.request, not answer)
        answer = yield _Send(sent, step.is_final)
        if (response := _response_in(api, answer)) is None:
            return answer  # the SDK raises the error, or tries again
    if answer and step is response:
        return answer
    return _answer(request, *as_body(api, step, api.is_streamed(request.url.path, body)))


def _with_body(request: httpx2.Request, body: Json, is_first: bool) -> httpx2.Request:
    headers = request.headers.copy()
    headers.pop("content-length", None)
    if not is_first:  # or a server would give its first response again
        headers.pop("idempotency-key", None)
    content = json.dumps(body).encode()
    return httpx2.Request(
        "POST", request.url, headers=headers, content=content, extensions=request.extensions
    )


def _response_in(api: Api, answer: httpx2.Response) -> Json | None:
    if answer.status_code != 200:
        return None
    try:
        response = assembled(api, answer.content)
        api.turn(response)
    except MALFORMED:
        return None
    return response


def _answer(request: httpx2.Request, media_type: str, content: bytes) -> httpx2.Response:
    headers = {"content-type": media_type}
    answer = httpx2.Response(200, headers=headers, content=content, request=request)
    answer.elapsed = datetime.timedelta()  # which the SDKs' raw responses read
    return answer
