"""The supported hosts. Other packages import from here, and ask a host what it can do and not which it is."""

from __future__ import annotations

from .claude_code import CLAUDE_CODE
from .codex import CODEX
from .copilot import COPILOT
from .gemini import GEMINI
from .interface import Host
from .openclaw import OPENCLAW

__all__ = ["CLAUDE_CODE", "CODEX", "COPILOT", "GEMINI", "HOSTS", "NONE", "OPENCLAW", "Host"]

NONE = Host()
HOSTS: dict[str, Host] = {host.name: host for host in (OPENCLAW, CLAUDE_CODE, CODEX, GEMINI, COPILOT)}
