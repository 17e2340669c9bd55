"""The MCP server: the engine's operations as tools for agents."""
