"""`parley mcp`: the API of a running site as MCP tools. It loads no Django and needs no store."""
