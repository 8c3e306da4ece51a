"""Learning from one event. Hooks and `harvest` both come through here."""

from __future__ import annotations

import os
import zlib

from ..base.redact import redact
from ..hosts.events import AFTER, BEFORE, COMPACTED, EDIT, JOB, OWNER, PROMPT, UNPROVEN, Event
from ..hosts.homes import home_store
from ..hosts.host import HOSTS, Host
from ..store.locate import locate
from ..store.workspace import Workspace
from .state import CaptureState, Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..shell.outcomes import Outcome
    from ..shell.steps import Step
    from .fixes import Pairing

OPEN, CLOSE = "<self-evolve>", "</self-evolve>"  # around all that hooks add, so that it is never taken for news
_MAX_COMMAND = 20_000
_MAX_PROMPT = 20_000
_COMMAND_KEPT, _PROMPT_KEPT = 300, 500


class Observation:
    """Constructing it applies the event to the state, and leaves here what is worth telling the agent."""

    def __init__(self, state: CaptureState, event: Event, host: str) -> None:
        self.state, self.event, self.host = state, event, host
        self.session = session = state.session(event.session, event.agent)
        self.steps: list[Step] = []
        self.prompt = self.signal = self.denial = ""
        self.hint = ("", "")  # the key of a mistake, and its fix
        event.day = event.day or state.workspace.today
        session.day, session.base = state.workspace.today, session.base or event.base or event.cwd
        session.job = event.speaker == JOB or (session.job and event.kind != PROMPT)
        if event.kind == COMPACTED:
            session.keep("shown", [])
        elif not session.job and event.kind in _HANDLERS:
            _HANDLERS[event.kind](self)

    def reopen(self, state: CaptureState) -> None:
        """Go on in a later opening of the state, which other hooks may have changed."""
        self.state, self.session = state, state.session(self.event.session, self.event.agent)

    def note(self, kind: str, **fields: object) -> None:
        """Add a row to the task's trace."""
        event, scope = self.event, self._place().scope
        row = {"type": kind, "at": round(event.at, 3), "day": event.day, "host": self.host, "scope": scope, **fields}
        self.state.rows.setdefault(self.session.task, []).append({**row, "agent": event.agent} if event.agent else row)

    def occasion(self, key: str, scope: str, denied: bool = False) -> None:
        """Note, once a task, that the lesson with this key applied."""
        if key and self.session.first_time("occasions", f"{key} {denied}"):
            row = {"key": key, "task": self.session.task, "day": self.event.day, "at": round(self.event.at, 3)}
            self.state.occasions.append({**row, "scope": scope, "denied": denied})

    def has_had_occasion(self, key: str) -> bool:
        return f"{key} False" in self.session.recent("occasions")

    def _place(self, step: Step | None = None) -> Place:
        folder = os.path.join(self.event.cwd, step.folder) if step and step.folder else self.event.cwd
        return self.state.place(folder, self.session.base)

    def _prompt(self) -> None:
        event, session = self.event, self.session
        self.prompt = without_our_words(event.text)
        by_owner = event.speaker == OWNER or (event.speaker == UNPROVEN and session.owner)
        if by_owner and self.prompt and session.first_time("prompts", identity(event)):
            from .signals import classify

            self.signal = classify(self.prompt, after_action=session.acted)
            signal = {} if self.signal == "none" else {"signal": self.signal}
            self.note("prompt", id=identity(event), text=_kept(self.prompt, _PROMPT_KEPT), **signal)
            session.acted = True  # by the next prompt it will have answered this one

    def _before(self) -> None:
        event, session = self.event, self.session
        session.owner |= event.speaker == OWNER
        self.steps = [step for step in _steps(event) if not step.is_own]
        if any(step.folder for step in self.steps):
            # Claude Code reports the folder in which a command ended.
            session.keep("starts", [*session.recent("starts"), [event.call, event.cwd]])
        # Every guard of the line is spent at once, so that repeating the line goes through.
        reasons = [reason for step in self.steps if len(step.text) <= _COMMAND_KEPT for reason in self._guards(step)]
        self.denial = f"{reasons[0]}\nTo run it anyway, repeat it." if reasons else ""

    def _guards(self, step: Step) -> Iterator[str]:
        place = self._place(step)
        mistakes = self.state.mistakes(place).about(step)
        if not mistakes or not self.state.workspace.settings.guard:
            return
        from .advice import guard, quote

        for mistake in mistakes:
            # Codex does not tell this hook in which folder the command will run.
            fix = guard(mistake, step, place.folder, folder_is_sure=HOSTS[self.host].knows_folder_before)
            if fix and self.session.first_time("denied", mistake.key):
                self.note("denial", key=mistake.key)
                self.occasion(mistake.key, place.scope, denied=True)
                yield (
                    f"Not run: {quote(step.text)}. It failed in two earlier sessions of this project, "
                    f"and both times this worked instead: {quote(fix)}"
                )

    def _edit(self) -> None:
        self.session.acted = True
        if self.session.recent("failures"):
            pairing = self._pairing()
            pairing.edited()
            pairing.close()

    def _after(self) -> None:
        from ..shell.outcomes import judge

        event, session = self.event, self.session
        if event.action == EDIT and not event.failed:
            self._edit()
        if not event.text.strip() or (event.call and not session.first_time("calls", identity(event))):
            return
        session.acted = True
        if HOSTS[self.host].reports_end_folder:
            event.cwd = dict(map(tuple, session.recent("starts"))).get(event.call, event.cwd)
        steps = _steps(event)
        if any(step.is_own for step in steps):
            if event.status == 0 and any(step.is_own and "record" in step.words for step in steps):
                self.note("recorded", id=identity(event))
            return
        self.steps = steps
        self._learn(judge(event, steps))

    def _learn(self, outcome: Outcome) -> None:
        pairing = self._pairing()
        for step in outcome.worked:
            pairing.worked(step, self._place(step), self.steps)
        pairing.ran(self.steps)
        place = self._place(outcome.suspects[0] if outcome.suspects else None)
        mistake = pairing.failed(outcome, place)
        pairing.close()
        self._note_command(outcome, mistake.key if mistake else "")
        for fixed, seen in pairing.fixed:
            cure = " && ".join(filter(None, [*seen.setup, seen.fix]))
            self.note("fix", key=fixed.key, failed=seen.command, text=cure)
        self._note_occasions()
        if mistake and outcome.diagnosis:
            from .advice import hint

            text = hint(mistake, outcome.suspects, place.folder, outcome.diagnosis.subject, outcome.output)
            self.hint = (mistake.key, text)

    def _note_occasions(self) -> None:
        for step in self.steps:
            place = self._place(step)
            for known in self.state.mistakes(place).about(step):
                self.occasion(known.key, place.scope)

    def _note_command(self, outcome: Outcome, key: str) -> None:
        event, diagnosis = self.event, outcome.diagnosis
        fields = {"error": diagnosis.line[:200], "cause": diagnosis.cause.name} if diagnosis else {}
        result = "failed" if outcome.failed else "ok" if event.status == 0 else "unknown"
        text = _kept(event.text, _COMMAND_KEPT)
        self.note("command", id=identity(event), text=text, outcome=result, **fields, **({"key": key} if key else {}))

    def _pairing(self) -> Pairing:
        from .fixes import Pairing

        return Pairing(self.state, self.session, self.event)


_HANDLERS = {
    PROMPT: Observation._prompt,
    BEFORE: Observation._before,
    AFTER: Observation._after,
    EDIT: Observation._edit,
}


def observe(state: CaptureState, event: Event, host: Host) -> Observation:
    """Apply an event of any kind to the state."""
    return Observation(state, event, host.name)


def store_for(folder: str, host: Host, named: str | None, today: str | None) -> Workspace:
    """The store that takes a folder's events. One that came with a clone is passed over until it is adopted."""
    found = locate(named, today, host, folder)
    if found.adopted:
        return found
    return Workspace(home_store(host, found.cwd), "home", host, found.today, found.cwd, found.project)


def identity(event: Event) -> str:
    """The same for one event, whether a hook, a second hook or a transcript reports it."""
    return f"{zlib.crc32(f'{event.call} {event.text.strip()}'.encode('utf-8', 'replace')):08x}"


def without_our_words(prompt: str) -> str:
    """The two ends of a long prompt, where a request stands, without anything that hooks have added."""
    first, *others = prompt.split(OPEN)
    text = " ".join([first, *(part.partition(CLOSE)[2] for part in others)]).strip()
    return text if len(text) <= 2 * _MAX_PROMPT else f"{text[:_MAX_PROMPT]}\n{text[-_MAX_PROMPT:]}"


def _steps(event: Event) -> list[Step]:
    from ..shell.parse import parse

    return parse(redact(event.text)) if len(event.text) <= _MAX_COMMAND else []


def _kept(text: str, limit: int) -> str:
    """Redacted before it is cut, since half a secret is not recognised."""
    return redact(text[: limit + 1000]).strip()[:limit]
