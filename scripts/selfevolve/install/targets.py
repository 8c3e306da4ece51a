"""Every host that can be installed into."""

from __future__ import annotations

from .claude_code import ClaudeCode
from .codex import Codex
from .copilot import Copilot
from .cursor import Cursor
from .gemini import Gemini
from .openclaw import OpenClaw
from .target import Target

NO_HOST = Target()
TARGETS = {
    target.name: target for target in (OpenClaw(), ClaudeCode(), Codex(), Gemini(), Copilot(), Cursor(), NO_HOST)
}
AGENTS = {name: target for name, target in TARGETS.items() if target.headless}
