"""The proxy's HTTP server. It listens on loopback, under a path that only its program is told."""

import contextlib
import json
import os
import secrets
import socketserver
import threading
import time
import urllib.parse
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler
from typing import Any

from eval.runners.program.upstream import MAX_BYTES, Answer, Request, providers_in_use
from openagent_jax.boundaries.wrapper import LOOPBACK, VARIABLE
from openagent_jax.errors import LostError
from sandbox.remedies.clients import PROXY

BOUNDARY = "boundary"  # in a provider's place, for a program's wrapped functions


def refusal(status: int, message: str) -> Answer:
    """An error of the proxy's own, in a form that every provider's SDK reads."""
    error = {"type": "api_error", "message": f"openagent: {message}"}
    body = json.dumps({"type": "error", "error": error}).encode()
    return Answer(status, {"content-type": "application/json"}, body)


class Proxy(socketserver.ThreadingTCPServer):
    """Serves one run of a program, with a thread for each connection."""

    daemon_threads = True
    request_queue_size = 1024

    def __init__(self, answer: Callable[[Request], Answer]) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.answer = answer
        self.secret = secrets.token_urlsafe(24)
        self.providers = {provider.name: provider for provider in providers_in_use()}
        self._open_requests = 0
        self._last_active = time.monotonic()
        self._lock = threading.Lock()

    @property
    def base_url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_address[1]}/{self.secret}"

    def environment(self) -> dict[str, str]:
        """The variables that send a program's requests here."""
        base = self.base_url
        found = {PROXY: base}
        providers = self.providers.values()
        unwanted = {name for each in providers for name in each.clashes_with} - set(os.environ)
        for provider in providers:
            for name in set(provider.variables) - unwanted:
                found[name] = f"{base}/{provider.name}{provider.version}"
        direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        if direct != "*":  # or a company's web proxy would be asked for our port
            found["no_proxy"] = found["NO_PROXY"] = ",".join(filter(None, (direct, LOOPBACK)))
        return found

    def boundary_environment(self) -> dict[str, str]:
        """The variable without which a program's wrapped functions are left as they are."""
        return {VARIABLE: f"{self.base_url}/{BOUNDARY}"}

    def idle_seconds(self) -> float:
        """For how long no request has been under way."""
        with self._lock:
            return 0 if self._open_requests else time.monotonic() - self._last_active

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()
            self.server_close()

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        with self._lock:
            self._open_requests += 1
        try:
            yield
        finally:
            with self._lock:
                self._open_requests -= 1
                self._last_active = time.monotonic()


class _Handler(BaseHTTPRequestHandler):
    server: Proxy
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a program may hang up at any time
            super().handle()

    def do_POST(self) -> None:
        request = self._read()
        if isinstance(request, Answer):
            self.close_connection = True  # its body is unread
            self._write(request)
        elif request.provider == BOUNDARY:  # a tool that retries for ever still counts as hung
            self._write(self.server.answer(request))
        else:
            with self.server.active():
                self._write(self.server.answer(request))

    do_GET = do_PUT = do_PATCH = do_DELETE = do_POST

    def _read(self) -> Request | Answer:
        """The request, or the answer to one that is not for us."""
        target, _, query = self.path.partition("?")
        secret, _, rest = target.removeprefix("/").partition("/")
        provider, _, path = rest.partition("/")
        is_ours = secrets.compare_digest(secret.encode(), self.server.secret.encode())
        leaves_base = ".." in urllib.parse.unquote(path).replace("\\", "/").split("/")
        if not is_ours or provider not in (*self.server.providers, BOUNDARY) or leaves_base:
            return refusal(404, "there is nothing at this path")
        length = self.headers.get("Content-Length", "0")
        if "Transfer-Encoding" in self.headers or not length.isdecimal():
            return refusal(411, "a request needs a Content-Length")
        if int(length) > MAX_BYTES:
            return refusal(413, f"a request may have {MAX_BYTES:,} bytes")
        version = "" if provider == BOUNDARY else self.server.providers[provider].version
        path = f"/{path}".removeprefix(version)
        body = self.rfile.read(int(length))
        return Request(self.command, provider, path, query, dict(self.headers), body)

    def _write(self, answer: Answer) -> None:
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        if isinstance(answer.body, bytes):
            self.send_header("Content-Length", str(len(answer.body)))
            self.end_headers()
            self.wfile.write(answer.body)
            return
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        try:
            for chunk in filter(None, answer.body):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
            self.wfile.write(b"0\r\n\r\n")
        except LostError:
            self.close_connection = True  # so the program sees the stream break off, as it has

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""
