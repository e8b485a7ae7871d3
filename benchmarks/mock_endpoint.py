"""An imitation of an OpenAI-compatible server on loopback, for benchmarks and tests."""

import contextlib
import json
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

# From a request's body, with its `path` and `key`, to a status and the response's body.
Respond = Callable[[dict[str, Any]], tuple[int, Any]]


def completion(message: str | dict[str, Any], finish: str = "stop") -> tuple[int, Any]:
    said = {"content": message} if isinstance(message, str) else message
    choice = {"message": {"role": "assistant", **said}, "finish_reason": finish}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 10}}


class _Request(dict[str, Any]):
    headers: Any


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that has timed out is no error."""


@contextlib.contextmanager
def serving(respond: Respond) -> Iterator[str]:
    """Gives the base URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
            request = _Request(body, path=self.path, key=self.headers["Authorization"])
            request.headers = self.headers
            status, found = respond(request)
            data = json.dumps(found).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST

        def log_message(self, format: str, *args: Any) -> None:
            """Requests are not logged."""

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
