"""Moving chosen lessons from the home store to the project's, for the team."""

from __future__ import annotations

import json
import os
from dataclasses import replace

from ..base.errors import Refusal
from ..base.files import encode
from ..base.redact import redact
from ..entries.ledgers import Ledgers, edit_ledgers, read_ledgers
from ..entries.stores import is_from_a_private_file
from ..store.entry import CAPTURED, Entry
from ..store.entry_writer import remove_field, set_field
from ..store.lessons import read_lesson
from ..store.locate import home_of, locate_at
from ..store.workspace import GLOBAL, MEMORY, Workspace
from ..sync import git_setup
from .setup import initialise
from .transfer import Moving, arrive, departure, leave


def shareable(workspace: Workspace) -> list[Entry]:
    """The lessons that this project has in the home store. One from a private file is shared only by name."""
    home = _home_store(workspace)
    entries = read_ledgers(home, lambda ledgers: [*ledgers.entries(), *ledgers.index.lessons()])
    own = [entry for entry in entries if entry.scope in home.scopes and entry.scope != GLOBAL]
    lessons = [entry for entry in own if entry.in_force and entry.advice and entry.source != CAPTURED]
    return [entry for entry in lessons if not is_from_a_private_file(workspace, entry.imported_from)]


def share(workspace: Workspace, names: list[str], dry_run: bool = False) -> tuple[Workspace, list[Moving]]:
    """Move these lessons to the project's store, which is made if there is none. Returns that store too."""
    home = _home_store(workspace)
    target = workspace if workspace.kind == "project" else locate_at(workspace.project_root, workspace.today)
    if target.exists and not target.adopted:
        raise Refusal(f"{target.root} has a store that is not adopted; ask the user, then run `env_detect.py --init`")
    chosen = read_ledgers(home, lambda ledgers: _chosen(ledgers, names))
    if dry_run or not chosen:
        return target, chosen
    if not target.exists:
        initialise(target)
        git_setup.share(target)
    edit_ledgers(target, "share", lambda ledgers: arrive(ledgers, [_for_the_team(moving) for moving in chosen]))
    edit_ledgers(home, "share", lambda ledgers: leave(ledgers, [moving for moving in chosen if not moving.stays_too]))
    return target, chosen


def _home_store(workspace: Workspace) -> Workspace:
    if workspace.kind == "named":
        raise Refusal("share moves lessons from the home store to a project's, so it takes no --workspace")
    if not workspace.project_root or workspace.scope == GLOBAL:
        raise Refusal("run share inside the project whose team should have the lessons")
    home = workspace if workspace.kind == "home" else home_of(workspace)
    if home is None or not home.exists:
        raise Refusal("there is no home store, so every lesson is in the project's already")
    return home


def _chosen(ledgers: Ledgers, names: list[str]) -> list[Moving]:
    entries = list(dict.fromkeys(map(ledgers.find, names)))
    for entry in entries:
        if entry.scope not in ledgers.workspace.scopes:
            raise Refusal(f"{entry.name} belongs to another project; run share there")
        if entry.source == CAPTURED:
            raise Refusal(f"{entry.name} was captured on this machine and stays here; `record` the lesson instead")
    return [departure(ledgers, entry, GLOBAL) for entry in entries]


def _for_the_team(moving: Moving) -> Moving:
    """It is about to be published, so without secrets and without this machine's paths."""
    names = ["scope"]
    if os.path.isabs(moving.entry.imported_from) or moving.entry.imported_from.startswith("~"):
        names.append("imported_from")
    if moving.entry.is_json:
        lesson = read_lesson(encode(moving.text))
        kept = {name: _redacted(value) for name, value in lesson.items() if name not in names}
        return replace(moving, text=json.dumps(kept, ensure_ascii=False) + "\n")
    text = moving.text
    for name in names:
        text = remove_field(text, name)
    if moving.rule:
        text = set_field(text, "promoted", MEMORY)
    return replace(moving, text=redact(text), rule=redact(moving.rule))


def _redacted(value: object) -> object:
    return redact(value) if isinstance(value, str) else value
