"""What to tell the agent at each live event."""

from __future__ import annotations

import os

from ..capture import trace
from ..capture.events import AFTER, BEFORE, COMPACTED, PROMPT, START, Event
from ..capture.notebook import Notebook, replace
from ..store.dates import shift
from ..store.files import read_text
from ..store.hosts import OPENCLAW
from ..store.workspace import Workspace
from .observe import CLOSE, OPEN, Observation

START_CHARS, TURN_CHARS = 4000, 1500
MAX_ASKS = 3
_WRAPPING = len(OPEN) + len(CLOSE) + 2
_STANDING_TITLE = "From the user's memory files:"


class Delivery:
    """Constructing it captures the event. Each text is '' if there is nothing to say."""

    def __init__(self, workspace: Workspace, event: Event) -> None:
        self.workspace, self.event = workspace, event
        self.standing = ""  # holds for the whole session
        self.context = ""
        self.denial = ""
        self.faults: list[Exception] = []
        self._keep_session()
        if not event.public:
            self._respond()

    def _keep_session(self) -> None:
        """OpenClaw tells neither its agent's shell nor its subagents which session they belong to."""
        event, path = self.event, self.workspace.state("session")
        if self.workspace.host is OPENCLAW and event.kind in (PROMPT, BEFORE, AFTER):
            current = read_text(path).strip()
            event.session = event.session or current or event.agent
            if event.session != current and event.kind != AFTER:
                with Notebook(self.workspace) as notebook:
                    if not notebook.fault:
                        replace(path, event.session)
        event.session = event.session or self.workspace.today

    def _respond(self) -> None:
        event, workspace = self.event, self.workspace
        # OpenClaw cannot inject at the start of a session, and keeps what is injected for one turn only.
        starts = event.kind == PROMPT if workspace.host is OPENCLAW else event.kind in (START, COMPACTED)
        with Notebook(workspace) as notebook:
            seen = Observation(notebook, event, workspace.host.name)
            lines = [self._hint(seen), self._ask(seen), self._once_a_day(seen) if starts and not notebook.fault else ""]
        self.faults += filter(None, [notebook.fault])
        # A denial that could not be noted would be repeated for ever.
        self.denial = "" if notebook.fault else _wrap([seen.denial])
        if starts and not notebook.fault:
            self._tidy()
        if starts:
            self.standing = self._standing(START_CHARS - _cost(lines) - _WRAPPING)
        if not self.denial and not seen.session.job:
            lines += self._lessons(seen, TURN_CHARS - _cost(lines))
        self.context = _wrap(lines)

    def _hint(self, seen: Observation) -> str:
        key, text = seen.hint
        if not text or not seen.session.first_time("shown", f"hint {key}"):
            return ""
        seen.note("hint", key=key)
        return text

    def _ask(self, seen: Observation) -> str:
        if seen.signal not in ("correction", "preference") or seen.session.asks >= MAX_ASKS:
            return ""
        seen.session.asks += 1
        fields = ("--category", seen.signal, "--summary", "…", "--action", "…", "--apply-when", "…")
        command = self._command("record", "learning", *fields)
        return f"This reads like a {seen.signal}. If it will matter again, record it: {command}"

    def _once_a_day(self, seen: Observation) -> str:
        workspace, path = self.workspace, self.workspace.state("worksheet.md")
        if seen.event.agent or seen.session.job or not os.path.exists(path):
            return ""
        if read_text(workspace.state("reminded")) == workspace.today:
            return ""
        replace(workspace.state("reminded"), workspace.today)
        return f"A short memory worksheet is waiting in {path}. Do it when the user's task is done."

    def _tidy(self) -> None:
        """Prompts must expire even where `daily` never runs."""
        days = trace.days(self.workspace)
        if days and days[0] <= shift(self.workspace.today, -trace.KEPT_DAYS):
            from .retention import prune_sessions

            prune_sessions(self.workspace)

    def _standing(self, budget: int) -> str:
        from .standing import standing_lines

        loaded = os.path.realpath(self.event.base) if self.event.base else ""
        lines = standing_lines(self.workspace, loaded, budget - _cost([_STANDING_TITLE]))
        return _wrap([_STANDING_TITLE, *lines]) if lines else ""

    def _lessons(self, seen: Observation, budget: int) -> list[str]:
        return []

    def _command(self, *words: str) -> str:
        from ..store.assets import command

        workspace = self.workspace
        return command(*words, *(("--workspace", workspace.root) if workspace.kind == "named" else ()))


def _cost(lines: list[str]) -> int:
    return _WRAPPING + sum(len(line) + 1 for line in lines if line)


def _wrap(lines: list[str]) -> str:
    """Quoted text cannot close the wrapping."""
    body = "\n".join(filter(None, lines)).replace(CLOSE, "(/self-evolve)").replace(OPEN, "(self-evolve)")
    return f"{OPEN}\n{body}\n{CLOSE}" if body else ""
