"""What to tell the agent at each live event."""

from __future__ import annotations

import os

from ..base.dates import shift
from ..base.errors import Refusal
from ..base.files import read_text
from ..hosts.events import AFTER, BEFORE, MACHINE, PROMPT, STOP, Event, Reply
from ..search.recall import lessons_for_command, relevant_lessons
from ..store.entry import Entry
from ..store.locate import home_of
from ..store.tasks import SESSION_FILE, kept_session
from ..store.usage import log_use
from ..store.workspace import Workspace
from . import trace
from .observe import CLOSE, OPEN, Observation
from .state import HOOK_PATIENCE, CaptureState, replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

START_CHARS, TURN_CHARS = 4000, 1500
MAX_ASKS = 3
_WRAPPING = len(OPEN) + len(CLOSE) + 2
_INDEXING_SECONDS = 0.4
_LESSONS_TITLE = "Lessons from earlier sessions that may apply:"
_STANDING_TITLE = "From the user's memory files:"


def deliver(workspace: Workspace, event: Event) -> Reply:
    """Learn from a live event, and say what the agent should hear."""
    if event.kind == STOP:
        return Reply()
    delivery = Delivery(workspace, event)
    reply = Reply(delivery.standing, delivery.context, delivery.denial)
    reply.faults = delivery.faults
    return reply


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
        event = self.event
        if self.workspace.host.hooks_keep_session and event.kind in (PROMPT, BEFORE, AFTER):
            event.session = event.session or kept_session(self.workspace) or event.agent
            if event.kind != AFTER:
                self._attempt(lambda: self._write(SESSION_FILE, event.session))
        event.session = event.session or self.workspace.today

    def _respond(self) -> None:
        event, workspace = self.event, self.workspace
        # OpenClaw cannot inject at the start of a session, and keeps what is injected for one turn only.
        starts = event.kind in workspace.host.standing_at
        with CaptureState(workspace) as state:
            seen = Observation(state, event, workspace.host.name)
            lines = [self._hint(seen), self._ask(seen), self._once_a_day(seen) if starts and not state.fault else ""]
        self.faults += filter(None, [state.fault])
        # A denial that could not be noted would be repeated for ever.
        self.denial = "" if state.fault else _wrap([seen.denial])
        if starts:
            self._attempt(self._tidy)
            self._attempt(workspace.note_remote)
            self.standing = self._attempt(lambda: self._standing(START_CHARS - _cost(lines))) or ""
        if not self.denial and not seen.session.job:
            lines.append(self._attempt(lambda: self._lessons(seen, TURN_CHARS - _cost(lines))) or "")
        self.context = _wrap(lines)

    def _attempt(self, part: Callable[[], str | None]) -> str | None:
        """One unreadable file does not silence the rest."""
        try:
            return part()
        except (OSError, Refusal) as error:
            self.faults.append(error)
            return None

    def _write(self, name: str, text: str) -> None:
        self.workspace.make_state()
        replace(self.workspace.state(name), text)

    def _hint(self, seen: Observation) -> str:
        key, text = seen.hint
        if not text or _cost([text]) > TURN_CHARS or not seen.session.first_time("shown", f"hint {key}"):
            return ""
        seen.note("hint", key=key)
        return text

    def _ask(self, seen: Observation) -> str:
        if seen.signal not in ("correction", "preference") or seen.session.asks >= MAX_ASKS:
            return ""
        from ..base.assets import command

        seen.session.asks += 1
        fields = ("--category", seen.signal, "--summary", "…", "--action", "…", "--apply-when", "…")
        line = command("record", "learning", *fields, *self.workspace.option)
        return f"This reads like a {seen.signal}. If it will matter again, record it: {line}"

    def _once_a_day(self, seen: Observation) -> str:
        if seen.event.agent or seen.session.job:
            return ""
        workspace = self.workspace
        stamp, reminded = f"{workspace.today} {workspace.scope}\n", read_text(workspace.state("reminded"))
        if stamp in reminded:
            return ""
        from ..store.upkeep_state import UpkeepState

        if not UpkeepState(workspace).waiting:
            return ""
        from ..base.assets import command

        self._write("reminded", reminded * reminded.startswith(workspace.today) + stamp)
        line = command("daily", *workspace.option)
        return f"A short memory worksheet is waiting. When the user's task is done, run: {line}"

    def _tidy(self) -> None:
        """Prompts must expire even where `daily` never runs."""
        days = trace.days(self.workspace)
        if days and days[0] <= shift(self.workspace.today, -trace.KEPT_DAYS):
            from .retention import prune_sessions

            prune_sessions(self.workspace)

    def _standing(self, budget: int) -> str:
        from ..memory.standing import standing_lines

        loaded = os.path.realpath(self.event.base) if self.event.base else ""
        lines = standing_lines(self.workspace, loaded, budget - _cost([_STANDING_TITLE]))
        return _wrap([_STANDING_TITLE, *lines]) if lines else ""

    def _lessons(self, seen: Observation, budget: int) -> str:
        entries, obeyed = self._matching(seen)
        if not entries and all(map(seen.has_had_occasion, obeyed)):
            return ""
        from ..search.render import render_lessons

        # Searching can take longer than other hooks should wait, so the session is opened again after it.
        with CaptureState(self.workspace, 0 if self.faults else HOOK_PATIENCE) as state:
            seen.reopen(state)
            for key in [*obeyed, *(entry.key for entry in entries)]:
                seen.occasion(key, self.workspace.scope)
            fresh = [entry for entry in entries if entry.tag not in seen.session.recent("shown")]
            text, shown = render_lessons(fresh, budget - len(_LESSONS_TITLE) - 2)
            if shown:
                seen.session.keep("shown", seen.session.recent("shown") + [entry.tag for entry in shown])
                seen.note("lessons", keys=[entry.key for entry in shown], names=[entry.name for entry in shown])
        for store in filter(None, (self.workspace, home_of(self.workspace))):
            log_use(store, [entry.tag for entry in shown])
        return text and f"{_LESSONS_TITLE}\n{text}"

    def _matching(self, seen: Observation) -> tuple[list[Entry], list[str]]:
        event, shown = self.event, seen.session.recent("shown")
        # OpenClaw can add text only to a command's result.
        if event.kind == self.workspace.host.reminds_at and seen.steps:
            return lessons_for_command(self.workspace, event.text, skip=shown, patience=_INDEXING_SECONDS)
        if seen.prompt and not (event.speaker == MACHINE and seen.prompt.startswith("<")):
            return relevant_lessons(self.workspace, seen.prompt, skip=shown, patience=_INDEXING_SECONDS), []
        return [], []


def _cost(lines: list[str]) -> int:
    return _WRAPPING + sum(len(line) + 1 for line in lines if line)


def _wrap(lines: list[str]) -> str:
    """Quoted text cannot close the wrapping."""
    body = "\n".join(filter(None, lines)).replace(CLOSE, "(/self-evolve)").replace(OPEN, "(self-evolve)")
    return f"{OPEN}\n{body}\n{CLOSE}" if body else ""
