"""An HTTP service as tools, which its OpenAPI file describes."""

import time
from pathlib import Path
from typing import Any

import httpx2

from openagent_jax.errors import LostError
from sandbox.core.tool import CallError
from sandbox.formats.openapi import read_operations
from sandbox.worlds.live.files import OpenApiService, token_of
from sandbox.worlds.live.http_requests import request_of

_MAX_BYTES = 4_000_000
_NOT_THE_AGENTS_FAULT = (401, 408, 429, 502, 503, 504)


class HttpTools:
    """Implements `Toolbox`. Calls go to the world's `url` alone, whatever the file names."""

    def __init__(self, service: OpenApiService, folder: Path, timeout: float) -> None:
        operations = read_operations(folder / service.file)
        self.specs = [{**operation.spec, "name": operation.id} for operation in operations]
        self._operations = {operation.id: operation for operation in operations}
        self._timeout = timeout
        token = token_of(service)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._client = httpx2.Client(base_url=service.url, headers=headers, timeout=timeout)

    def call(self, name: str, arguments: dict[str, Any], state: Any) -> str:
        operation = self._operations[name]
        deadline = time.monotonic() + self._timeout
        body = bytearray()
        try:
            with self._client.stream(**request_of(operation, arguments)) as response:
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
            raise CallError(f"{status}: {text}")
        return text or status

    def close(self) -> None:
        self._client.close()
