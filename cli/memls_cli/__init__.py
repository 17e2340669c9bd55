"""The `memls` command and the MCP server."""
