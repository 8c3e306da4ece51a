"""The jobs that every door (CLI, hooks, MCP, API) calls."""
