"""Every host that can be installed into."""

from __future__ import annotations

import os

from .claude_code import ClaudeCode
from .codex import Codex
from .cursor import Cursor
from .openclaw import OpenClaw
from .target import Target


class Gemini(Target):
    name = "gemini"
    title = "Gemini CLI (untested)"

    @property
    def home(self) -> str:
        return os.path.realpath(os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini"))


NO_HOST = Target()
TARGETS = {target.name: target for target in (OpenClaw(), ClaudeCode(), Codex(), Cursor(), Gemini(), NO_HOST)}
AGENTS = {name: target for name, target in TARGETS.items() if target.headless}
