"""What a session or a subagent is told before it starts work, and again after compaction."""

from __future__ import annotations

import os

from ..base.assets import command
from ..base.files import read_text
from ..hosts.events import Event
from ..store.locate import locate
from ..store.workspace import LEDGERS, Workspace
from .moment import Moment
from .state import replace

_STANDING_TITLE = "From the user's memory files:"
_REMINDED = "reminded"
_NOTICED = "clones-noticed"
# In double quotes, the shell would run the command of a "Never run `…`".
_BLANKS = "--summary '…' --action '…' --key … --where … --why … --example '…'"


def standing_notes(workspace: Workspace, event: Event) -> list[str]:
    from ..memory.standing import STANDING_CHARS, standing_lines

    loaded = os.path.realpath(event.base) if event.base else ""
    lines = standing_lines(workspace, loaded, STANDING_CHARS)
    if not lines:
        return []
    return [_STANDING_TITLE, *lines]


def habit_lines(moment: Moment) -> list[str]:
    workspace = moment.state.workspace
    in_view = moment.state.habits_in_view(moment.place())
    if not any(habits.watched for habits in in_view):
        return []
    from .briefing import briefing
    from .overrides import overrides

    return briefing(workspace, in_view, overrides(workspace), moment.is_banned)


def standing_request(workspace: Workspace) -> str:
    """No pattern can tell which of the user's words will matter again, and the agent can."""
    return f"If the user gives a lasting correction, run: {record_command(workspace, 'correction')}"


def record_command(workspace: Workspace, category: str) -> str:
    """With a key, a WHERE and a WHY, a second telling passes the gate."""
    start = command("record", "learning", "--category", category, *workspace.option)
    return f"{start} {_BLANKS}"


def worksheet_reminder(workspace: Workspace) -> str:
    """Once a day in each project."""
    stamp = f"{workspace.today} {workspace.scope}\n"
    reminded = read_text(workspace.state(_REMINDED))
    if stamp in reminded:
        return ""
    from ..store.upkeep_state import UpkeepState

    if not UpkeepState(workspace).waiting:
        return ""
    if not reminded.startswith(workspace.today):
        reminded = ""
    replace(workspace.state(_REMINDED), reminded + stamp)
    line = command("daily", *workspace.option)
    return f"A short memory worksheet is waiting. When the user's task is done, run: {line}"


def clone_notice(workspace: Workspace) -> str:
    """Once for each clone that has come with lessons. Nothing of them is quoted, since nobody has vouched for them."""
    if workspace.kind == "named":
        return ""
    found = locate(None, workspace.today, workspace.host, workspace.cwd)
    noticed = read_text(workspace.state(_NOTICED))
    if found.adopted or found.root in noticed.splitlines() or not _has_entries(found):
        return ""
    replace(workspace.state(_NOTICED), f"{noticed}{found.root}\n")
    line = command("env", "--init", "--workspace", found.root)
    return (
        "This project has lessons in .learnings/ that are not in use on this machine. Tell the user. "
        f"If they trust the project and want them used, run: {line}"
    )


def _has_entries(store: Workspace) -> bool:
    return any("\n## " in "\n" + read_text(store.path(store.ledger(kind))) for kind in LEDGERS)
