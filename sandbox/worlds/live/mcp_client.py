"""An MCP server's tools, over stdio or HTTP. A server that has died is started again."""

import base64
import contextlib
import functools
import json
import re
import shlex
import sys
from pathlib import Path
from typing import Any

import mcp
from anyio.from_thread import start_blocking_portal
from mcp.client.oauth import BearerAuth

from openagent_jax import masking
from openagent_jax.errors import InputError, LostError, RunError
from openagent_jax.tether import tethered
from sandbox.core import schemas
from sandbox.core.tool import CallError, Spec
from sandbox.worlds.live.files import McpServer, token_of, variable
from sandbox.worlds.live.worker import HungError

_STARTING_SECONDS = 60
_MOST_PAGES = 1_000
_MOST_TOOLS = 10_000
_LOST = mcp.RequestTimeoutError | mcp.ConnectionClosedError | mcp.SessionNotFoundError
_TEXT_TYPE = re.compile(r"^text/|[/+](json|xml|yaml)\b")


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return f"{type(error).__name__}: {error}"


def _text_of(part: Any) -> str:
    """What a model that reads only text can get from a part of a result."""
    if part.type == "text":
        return part.text
    if part.type == "resource_link":
        link = part.model_dump(include={"uri", "name", "description"}, exclude_none=True)
        return json.dumps(link, ensure_ascii=False)
    if part.type != "resource":
        return f"[{part.type}]"
    resource = part.resource
    if hasattr(resource, "text"):
        return resource.text
    if _TEXT_TYPE.search(resource.mime_type or ""):
        with contextlib.suppress(ValueError):
            return base64.b64decode(resource.blob).decode()
    return f"[resource {resource.uri}]"


def _reply_of(result: Any) -> str:
    texts = list(filter(None, map(_text_of, result.content)))
    has_text = any(part.type == "text" and part.text.strip() for part in result.content)
    if result.structured_content is not None and not has_text:  # else the text stands for it
        texts.append(json.dumps(result.structured_content, ensure_ascii=False))
    return "\n".join(texts)


class McpTools:
    """Implements `Toolbox`."""

    def __init__(self, server: McpServer, folder: Path, timeout: float) -> None:
        self._server = server
        self._folder = folder
        self._timeout = timeout
        self._held = contextlib.ExitStack()
        self._client: Any = None
        self._token = token_of(server)
        self._environment = {name: variable(name) for name in server.env}
        try:
            self._connect()
            self.specs = self._list_tools()
        except Exception as error:
            self.close()
            raise InputError(f"the MCP server gave no list of tools: {_cause(error)}") from error

    def _list_tools(self) -> list[Spec]:
        """Follows the pages until one has no cursor. A page or a cursor may be empty."""
        tools: dict[str, Any] = {}
        followed: set[str | None] = set()
        cursor = None
        for _ in range(_MOST_PAGES):
            followed.add(cursor)
            try:
                page = self._portal.call(functools.partial(self._client.list_tools, cursor=cursor))
            except mcp.MCPError as error:
                if cursor != "" or isinstance(error, _LOST):
                    raise
                break  # this server writes an empty cursor for none
            known = len(tools)
            tools.update({tool.name: tool for tool in page.tools})
            cursor = page.next_cursor
            goes_round = cursor in followed and len(tools) == known
            if cursor is None or goes_round:
                break
            if len(tools) > _MOST_TOOLS:
                raise ValueError(f"it lists over {_MOST_TOOLS:,}")
        else:
            raise ValueError(f"its list goes on after {_MOST_PAGES:,} pages")
        keys = {"name", "description", "input_schema", "annotations"}
        return [
            schemas.read_spec(t.model_dump(by_alias=True, include=keys)) for t in tools.values()
        ]

    def _connect(self) -> Any:
        server = self._server
        target: dict[str, Any] = {}
        if server.url:
            target = {"server": server.url, "keep_open_on_network_error": True}
            if self._token:
                target["auth"] = BearerAuth(self._token)
        else:
            words = server.command
            if len(words) == 1:
                words = shlex.split(words[0].replace("\N{NO-BREAK SPACE}", " "))
            program, *rest = words
            masking.masked_command(rest)  # so that a token in them is known
            command, *args = tethered([sys.executable if program == "python" else program, *rest])
            started = mcp.StdioServerParameters(
                command=command, args=args, env=self._environment, cwd=self._folder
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
            if isinstance(error, mcp.MCPError) and not isinstance(error, _LOST):
                raise CallError(str(error)) from error
            self.close()  # which ends a process, and whatever it was doing
            lingers = self._server.url and isinstance(error, mcp.RequestTimeoutError)
            kind = HungError if lingers else LostError
            raise kind(f"the MCP server gave no reply to {name}: {_cause(error)}") from error
        if result.is_error:
            raise CallError(_reply_of(result) or "error")
        return _reply_of(result)

    def close(self) -> None:
        self._client = None
        with contextlib.suppress(Exception):  # a dead server's goodbye may fail too
            self._held.close()
