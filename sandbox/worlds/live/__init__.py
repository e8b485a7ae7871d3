"""Users' live tools as a world: Python functions or an MCP server, with a file of tasks."""
