"""The model's real server, to which the proxy forwards. It is the only place that it reaches."""

import os
import re
import time
import urllib.parse
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import httpx2

from eval.runners.rejections import quoted
from eval.runners.urls import shown
from openagent_jax.errors import LostError
from sandbox.formats.apis import PROVIDERS
from sandbox.formats.apis.api import Provider
from sandbox.remedies.file import Remedies

MAX_BYTES = 100_000_000  # of a request or a response
# These describe one connection or one encoding of a body, so each side has its own.
_NOT_FORWARDED = {"host", "connection", "keep-alive", "upgrade", "expect", "te", "date", "server"}
_NOT_FORWARDED |= {"content-length", "transfer-encoding", "accept-encoding"}


@dataclass(frozen=True)
class Request:
    """A request of the program's."""

    method: str
    provider: str
    path: str  # after the provider's base URL
    query: str
    headers: Mapping[str, str]
    body: bytes
    remedies: Remedies | None = None  # under which its turn is got


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]  # with names in lower case
    body: bytes | Iterator[bytes]  # whole, or as it arrives
    is_paid_for: bool = False  # whether it has been given, and counted, before

    @property
    def is_stream(self) -> bool:
        return self.headers.get("content-type", "").startswith("text/event-stream")

    def whole(self) -> bytes:
        return self.body if isinstance(self.body, bytes) else b"".join(self.body)


def providers_in_use() -> list[Provider]:
    """Some programs take a variable that is set as the sign to use that provider."""
    return [each for each in PROVIDERS.values() if _usual_url(each)]


def _usual_url(provider: Provider) -> str:
    return next(filter(None, map(os.environ.get, provider.variables)), provider.default)


def base_urls(endpoint: str | None) -> dict[str, str]:
    """Where each provider's requests go: to `endpoint`, or where the program would send them."""
    urls = {provider.name: endpoint or _usual_url(provider) for provider in providers_in_use()}
    for url in urls.values():
        shown(url)  # refuses what is no URL
    return urls


class Upstream:
    """It may be used from many threads. It follows no redirect, and retries nothing."""

    is_real = True

    def __init__(self, endpoint: str | None, timeout: float) -> None:
        self._urls = base_urls(endpoint)
        self._timeout = timeout
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=100)
        self._client = httpx2.Client(timeout=httpx2.Timeout(timeout, connect=10), limits=limits)

    def send(self, request: Request) -> Answer:
        """Raises `LostError`, now or while the body is read, if the server does not answer."""
        headers = {k: v for k, v in request.headers.items() if k.lower() not in _NOT_FORWARDED}
        outgoing = self._client.build_request(
            request.method, self._url(request), headers=headers, content=request.body
        )
        try:
            response = self._client.send(outgoing, stream=True)
        except httpx2.HTTPError as error:
            raise self._lost(request, f"{type(error).__name__}: {error}") from None
        if response.has_redirect_location:  # the program would follow it, round the proxy
            response.close()
            raise self._lost(request, "it redirects; give --endpoint the URL that it leads to")
        dropped = {*_NOT_FORWARDED, "content-encoding"}
        kept = {name: value for name, value in response.headers.items() if name not in dropped}
        return Answer(response.status_code, kept, self._body(request, response))

    def said(self, request: Request, message: str) -> str:
        """What the server of this request has said, in a form that may be stored."""
        return f"{shown(self._urls[request.provider])}: {quoted(message)}"

    def close(self) -> None:
        self._client.close()

    def _url(self, request: Request) -> str:
        base = urllib.parse.urlsplit(self._urls[request.provider])
        path = base.path.rstrip("/").removesuffix("/chat/completions")
        path = re.sub(rf"({PROVIDERS[request.provider].repeated})$", "", path)
        query = "&".join(filter(None, (base.query, request.query)))
        return base._replace(path=path + request.path, query=query).geturl()

    def _body(self, request: Request, response: httpx2.Response) -> Iterator[bytes]:
        deadline = time.monotonic() + self._timeout
        size = 0
        try:
            for chunk in response.iter_bytes():
                size += len(chunk)
                if size > MAX_BYTES:
                    raise self._lost(request, f"the response has more than {MAX_BYTES:,} bytes")
                if time.monotonic() > deadline:
                    raise self._lost(request, "the response outlasted program.request_timeout")
                yield chunk
        except httpx2.HTTPError as error:
            raise self._lost(request, f"{type(error).__name__}: {error}") from None
        finally:
            response.close()

    def _lost(self, request: Request, why: str) -> LostError:
        return LostError(self.said(request, why))
