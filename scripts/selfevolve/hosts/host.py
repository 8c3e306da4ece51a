"""Facts about the agent hosts. Data only."""

from __future__ import annotations


class Host:
    name = "none"
    title = "no host"
    markers: tuple[str, ...] = ()  # variables that the host sets in its agent's shell
    session_variables: tuple[str, ...] = ()
    home_variable = ""
    home_folder = ""
    instructions = ""  # the file in the host's home that it loads in every project
    loads: tuple[str, ...] = ()  # files of a project or workspace that it loads by itself
    memory_chars = 25_000  # how much of MEMORY.md reaches the model
    memory_lines = 200
    tail_share = 0.0  # the part of that budget which goes to the end of an oversized file


class OpenClaw(Host):
    name = "openclaw"
    title = "OpenClaw"
    markers = ("OPENCLAW_SHELL", "OPENCLAW_CLI")
    home_variable = "OPENCLAW_STATE_DIR"
    home_folder = ".openclaw"
    loads = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md")
    memory_chars = 20_000
    tail_share = 0.25


class ClaudeCode(Host):
    name = "claude-code"
    title = "Claude Code"
    markers = ("CLAUDECODE",)
    session_variables = ("CLAUDE_CODE_SESSION_ID",)
    home_variable = "CLAUDE_CONFIG_DIR"
    home_folder = ".claude"
    instructions = "CLAUDE.md"
    loads = ("CLAUDE.md", "CLAUDE.local.md")


class Codex(Host):
    name = "codex"
    title = "Codex"
    markers = ("CODEX_SESSION_ID", "CODEX_THREAD_ID")
    session_variables = ("CODEX_SESSION_ID", "CODEX_THREAD_ID")
    home_variable = "CODEX_HOME"
    home_folder = ".codex"
    instructions = "AGENTS.md"
    loads = ("AGENTS.md",)


NONE, OPENCLAW, CLAUDE_CODE, CODEX = Host(), OpenClaw(), ClaudeCode(), Codex()
HOSTS = {host.name: host for host in (OPENCLAW, CLAUDE_CODE, CODEX)}
