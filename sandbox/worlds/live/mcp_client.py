"""An MCP server's tools, over stdio or HTTP. A server that has died is started again."""

import contextlib
import functools
import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

import mcp
from anyio.from_thread import start_blocking_portal
from mcp.client.oauth import BearerAuth

from openagent_jax.errors import InputError, LostError, RunError
from sandbox.core import schemas
from sandbox.core.tool import CallError, Spec
from sandbox.worlds.live.files import McpServer
from sandbox.worlds.live.worker import HungError

_STARTING_SECONDS = 60


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return f"{type(error).__name__}: {error}"


class McpTools:
    """Implements `Toolbox`."""

    def __init__(self, server: McpServer, folder: Path, timeout: float) -> None:
        self._server = server
        self._folder = folder
        self._timeout = timeout
        self._held = contextlib.ExitStack()
        self._client: Any = None
        self.specs: list[Spec] = []
        if absent := [n for n in (*server.env, server.token_variable) if n and n not in os.environ]:
            raise InputError(f"the MCP server needs the environment variable {absent[0]}; set it")
        try:
            client = self._connect()
            cursor = None
            while cursor or not self.specs:
                page = self._portal.call(functools.partial(client.list_tools, cursor=cursor))
                keys = {"name", "description", "input_schema", "annotations"}
                listed = (t.model_dump(by_alias=True, include=keys) for t in page.tools)
                self.specs = [*self.specs, *map(schemas.read_spec, listed)]
                cursor = page.next_cursor
                if not page.tools:
                    break
        except Exception as error:
            self.close()
            raise InputError(f"the MCP server could not be reached: {_cause(error)}") from error

    def _connect(self) -> Any:
        server = self._server
        target: dict[str, Any] = {}
        if server.url:
            target = {"server": server.url, "keep_open_on_network_error": True}
            if server.token_variable:
                target["auth"] = BearerAuth(os.environ[server.token_variable])
        else:
            words = server.command
            command, *rest = shlex.split(words[0]) if len(words) == 1 else words
            started = mcp.StdioServerParameters(
                command=sys.executable if command == "python" else command,
                args=rest,
                env={name: os.environ[name] for name in server.env},
                cwd=self._folder,
            )
            target["server"] = mcp.stdio_client(started, errlog=sys.__stderr__ or sys.stderr)
        patience = max(_STARTING_SECONDS, self._timeout)
        client = mcp.Client(**target, read_timeout_seconds=patience, validate_tool_results=False)
        self._portal = self._held.enter_context(start_blocking_portal())
        self._client = self._held.enter_context(self._portal.wrap_async_context_manager(client))
        return self._client

    def call(self, name: str, arguments: dict[str, Any], state: Any) -> str:
        try:
            client = self._client or self._connect()
        except Exception as error:
            raise RunError(
                f"the MCP server is gone, and did not come back: {_cause(error)}"
            ) from error
        try:
            result = self._portal.call(client.call_tool, name, arguments, self._timeout)
        except Exception as error:
            lost = mcp.RequestTimeoutError | mcp.ConnectionClosedError | mcp.SessionNotFoundError
            if isinstance(error, mcp.MCPError) and not isinstance(error, lost):
                raise CallError(str(error)) from error
            self.close()  # which ends a process, and whatever it was doing
            lingers = self._server.url and isinstance(error, mcp.RequestTimeoutError)
            kind = HungError if lingers else LostError
            raise kind(f"the MCP server gave no reply to {name}: {_cause(error)}") from error
        parts = [part.text if part.type == "text" else f"[{part.type}]" for part in result.content]
        if not parts and result.structured_content is not None:
            parts = [json.dumps(result.structured_content, ensure_ascii=False)]
        if result.is_error:
            raise CallError("\n".join(parts)[:2000] or "error")
        return "\n".join(parts)

    def close(self) -> None:
        self._client = None
        with contextlib.suppress(Exception):  # a dead server's goodbye may fail too
            self._held.close()
