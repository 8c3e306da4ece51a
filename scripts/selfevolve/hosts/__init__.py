"""Doors for agent hosts: hooks, MCP, installation and health checks."""
