"""The same help desk as an MCP server: `python server.py` on stdio, or with a port for HTTP."""

import sys
from typing import Any

import helpdesk
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server, state = MCPServer("helpdesk", log_level="CRITICAL"), helpdesk.reset()
reads = server.tool(annotations=ToolAnnotations(read_only_hint=True))
reads(helpdesk.find_customer)
server.tool()(helpdesk.transfer_to_human)


@reads
def list_tickets(customer_id: str) -> dict[str, list[str]]:
    """List the ids of a customer's tickets."""
    return helpdesk.list_tickets(state, customer_id)


@reads
def get_ticket(ticket_id: str) -> dict[str, Any]:
    """Get a ticket's subject, owner and status."""
    return helpdesk.get_ticket(state, ticket_id)


@server.tool()
def close_ticket(ticket_id: str) -> dict[str, str]:
    """Close a ticket."""
    return helpdesk.close_ticket(state, ticket_id)


@server.tool()
def reset() -> None:
    """The world file names this as its `reset`, so the agent never sees it."""
    state.update(helpdesk.reset())


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run("streamable-http", port=int(sys.argv[1]))
    else:
        server.run()
