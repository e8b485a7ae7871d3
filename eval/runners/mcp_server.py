"""A session of tasks as an MCP server, on stdio or HTTP."""

import socket
from typing import Any

import anyio
import mcp
import uvicorn
from mcp import types
from mcp.server.lowlevel import Server

from eval.runners.session import TaskSession
from openagent_jax.errors import InputError, RunError
from sandbox.core.tool import CallError


def _server(session: TaskSession) -> Server[Any]:
    turn = anyio.Lock()

    async def list_tools(context: Any, parameters: Any) -> types.ListToolsResult:
        tools = (
            types.Tool(name=s["name"], description=s["description"], input_schema=s["parameters"])
            for s in session.specs()
        )
        return types.ListToolsResult(tools=list(tools))

    async def call_tool(context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            async with turn:
                text = await anyio.to_thread.run_sync(session.call, call.name, call.arguments or {})
            failed = text.startswith('{"error": ')
        except (CallError, InputError, RunError) as error:
            text = str(error)
            failed = True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    return Server("openagent", on_list_tools=list_tools, on_call_tool=call_tool)


def on_stdio(session: TaskSession) -> None:
    async def run() -> None:
        server = _server(session)
        async with mcp.stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(run)


def on_http(session: TaskSession, listening: socket.socket) -> None:
    app = _server(session).streamable_http_app(host=listening.getsockname()[0])
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listening])
