"""What to tell the agent at each live event. A hook's time goes on imports, so each part is loaded when needed."""

from __future__ import annotations

from ..hosts.events import AFTER, BEFORE, COMMAND, JOB, PROMPT, STOP, Event, Reply
from ..store.workspace import Workspace
from .lines import Lines


def deliver(workspace: Workspace, event: Event) -> Reply:
    """Learn from a live event, and say what the agent should hear."""
    lines = Lines()
    if workspace.host.hooks_keep_session and event.kind in (PROMPT, BEFORE, AFTER):
        lines.attempt(lambda: _keep_session(workspace, event))
    event.session = event.session or workspace.today
    if event.public:
        return lines.reply()
    if _concerns_only_checks(workspace, event):
        if event.speaker != JOB:
            lines.attempt(lambda: _hold_checks(workspace, event, [], lines))
        return lines.reply()
    from .respond import add_lessons, respond

    observed = respond(workspace, event, lines)
    session = observed.moment.session
    if not session.job:
        lines.attempt(lambda: _hold_checks(workspace, event, session.recent("shown"), lines))
        lines.attempt(lambda: add_lessons(observed, lines))
    return lines.reply()


def _concerns_only_checks(workspace: Workspace, event: Event) -> bool:
    if workspace.host.hooks_keep_session:
        return False  # any of its tool calls may be what vouches for the owner
    return event.kind == STOP or (event.kind == BEFORE and event.action != COMMAND)


def _keep_session(workspace: Workspace, event: Event) -> None:
    """Some hosts tell neither their agent's shell nor its subagents which session they belong to."""
    from ..store.tasks import SESSION_FILE, kept_session
    from .state import replace

    event.session = event.session or kept_session(workspace) or event.agent
    if event.kind != AFTER:
        workspace.make_state()
        replace(workspace.state(SESSION_FILE), event.session)


def _hold_checks(workspace: Workspace, event: Event, shown: list[str], lines: Lines) -> None:
    if event.kind not in (PROMPT, BEFORE, AFTER, STOP):
        return
    from ..checks.hold import hold

    ruling = hold(workspace, event, shown)
    lines.faults += ruling.faults
    if ruling.effect == "remind" and any(lines.denial):
        lines.denial.append(ruling.text)  # a host gives no context with a denial, and a reminder comes only once
    elif ruling.effect == "remind":
        lines.context.append(ruling.text)
    elif ruling.effect == "ask":
        lines.question.append(ruling.text)
    elif ruling.effect and event.kind == STOP:
        lines.send_back.append(ruling.text)
    elif ruling.effect:
        lines.denial.insert(0, ruling.text)
    if ruling.tags:
        from .respond import reopened

        with reopened(workspace, lines) as state:
            state.session(event.session, event.agent).add("shown", *ruling.tags)
