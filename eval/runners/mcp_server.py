"""Runs an agent that comes as an MCP client, on stdio or HTTP, and fetches its own tasks."""

import contextlib
import json
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import anyio
import mcp
import uvicorn
from mcp import types
from mcp.server.lowlevel import Server

from eval.log.outcome import Outcome
from eval.plan import Plan, PlannedEpisode
from eval.runners.runner import OnEnd, Subject
from eval.runners.session import TaskSession
from openagent_jax.console import log
from openagent_jax.errors import InputError, RunError
from sandbox.core.tool import CallError


@dataclass(frozen=True)
class ClientRunner:
    """Implements `Runner`, for a plan's last condition."""

    subject: Subject
    done: Sequence[Outcome]  # by earlier clients
    address: tuple[str, int] | None  # None for stdio

    def play(self, plan: Plan, episodes: Sequence[PlannedEpisode], on_end: OnEnd) -> None:
        condition = plan.conditions[-1]
        session = TaskSession(plan.world, condition, self.done, on_end)
        what = f"{len(plan.tasks)} tasks under {condition.shift.id} {condition.target_name or ''}"
        with contextlib.suppress(KeyboardInterrupt):  # a signal is the usual way to end a server
            if self.address is None:
                log(f"Serving {what.strip()} on stdio")
                _on_stdio(session)
            else:
                with socket.create_server(self.address) as listening:
                    url = f"http://{self.address[0]}:{listening.getsockname()[1]}/mcp"
                    log(f"Serving {what.strip()} at {url}")
                    _on_http(session, listening)
        session.abandon()
        log(f"Scores: {json.dumps(session.summary())}")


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


def _on_stdio(session: TaskSession) -> None:
    async def run() -> None:
        server = _server(session)
        async with mcp.stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(run)


def _on_http(session: TaskSession, listening: socket.socket) -> None:
    app = _server(session).streamable_http_app(host=listening.getsockname()[0])
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listening])
