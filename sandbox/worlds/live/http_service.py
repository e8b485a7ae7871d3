"""An HTTP service as tools, which its OpenAPI file describes."""

import json
import os
import time
import urllib.parse
from pathlib import Path
from typing import Any

import httpx2

from openagent_jax.errors import InputError, LostError
from sandbox.core.tool import CallError
from sandbox.formats.openapi import Operation, read_operations
from sandbox.worlds.live.files import OpenApiService

_MAX_BYTES = 4_000_000
_NOT_THE_AGENTS_FAULT = (401, 408, 429, 502, 503, 504)


class HttpTools:
    """Implements `Toolbox`. Calls go to the world's `url` alone, whatever the file names."""

    def __init__(self, service: OpenApiService, folder: Path, timeout: float) -> None:
        operations = read_operations(folder / service.file)
        self.specs = [operation.spec for operation in operations]
        self._operations = {operation.spec["name"]: operation for operation in operations}
        self._timeout = timeout
        headers = {}
        if service.token_variable:
            if not (token := os.environ.get(service.token_variable)):
                raise InputError(f"{service.token_variable} is not set, and the service needs it")
            headers["Authorization"] = f"Bearer {token}"
        self._client = httpx2.Client(base_url=service.url, headers=headers, timeout=timeout)

    def call(self, name: str, arguments: dict[str, Any], state: Any) -> str:
        operation = self._operations[name]
        deadline = time.monotonic() + self._timeout
        body = b""
        try:
            with self._client.stream(
                operation.method, **_request(operation, arguments)
            ) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _MAX_BYTES or time.monotonic() > deadline:
                        raise LostError(f"the reply to {name} is too long, or did not end in time")
        except (httpx2.LocalProtocolError, httpx2.InvalidURL, UnicodeEncodeError) as error:
            raise CallError("invalid_arguments") from error
        except httpx2.HTTPError as error:
            raise LostError(f"{name} did not reach the service: {error}") from error
        text = body.decode(response.encoding or "utf-8", errors="replace")
        status = f"HTTP {response.status_code}"
        if response.status_code in _NOT_THE_AGENTS_FAULT:
            raise LostError(f"the service answered {name} with {status}")
        if not response.is_success:
            raise CallError(f"{status}: {text[:2000]}")
        return text or status

    def close(self) -> None:
        self._client.close()


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _request(operation: Operation, arguments: dict[str, Any]) -> dict[str, Any]:
    """Puts each argument in its place. None can lead the request to another path."""
    request: dict[str, Any] = {"url": operation.path, "params": {}, "headers": {}}
    for name, value in arguments.items():
        place = operation.places.get(name)
        if place == "path":
            segment = urllib.parse.quote(_as_text(value), safe="")
            if not segment.strip("."):
                raise CallError("invalid_arguments")
            request["url"] = request["url"].replace(f"{{{name}}}", segment)
        elif place == "query" and value is not None:
            request["params"][name] = value
        elif place == "header":
            request["headers"][name] = _as_text(value)
        elif place == "field":
            request.setdefault("json", {})[name] = value
        elif place == "form":
            request.setdefault("data", {})[name] = value
        elif place == "body":
            request["json"] = value
    return request
