"""Telling git to merge a store's files with the merge driver."""

from __future__ import annotations

import os
import shlex
import sys

from ..base.assets import launcher
from ..base.errors import Refusal
from ..base.git import git
from ..base.project import folders_up
from ..skills.episodes import FOLDER as EPISODES
from ..skills.skill_files import FOLDER as SKILLS
from ..store.sharing import ATTRIBUTES, DRIVER, FORGOTTEN, INSTRUCTION_FILES
from ..store.transaction import transact
from ..store.workspace import ENTRY_ARCHIVE, MEMORY, SCOPED_RULES, Workspace

CONFLICTS_LEFT = 3  # the driver's exit code; a Python that crashes gives 1, and one that finds no script 2
_SETTING = f"merge.{DRIVER}.driver"


def share(workspace: Workspace, dry_run: bool = False) -> list[str]:
    """Returns what was set up; nothing for a store that git does not track or that is set up already."""
    folder = next(filter(os.path.isdir, folders_up(workspace.root)))
    if git(folder, "rev-parse", "--is-inside-work-tree") != "true":
        return []
    if git(folder, "check-ignore", "-q", workspace.path(workspace.ledger("learning"))) is not None:
        return []
    lines = "".join(f"/{pattern} merge={DRIVER}\n" for pattern in _unclaimed(workspace, folder))
    if lines and os.path.islink(workspace.path(ATTRIBUTES)):
        raise Refusal(f"{workspace.path(ATTRIBUTES)} is a link, which git does not follow; make it a plain file")
    command = _driver_command()
    stale = git(folder, "config", "--local", _SETTING) != command
    if stale and not dry_run and git(folder, "config", "--local", _SETTING, command) is None:
        raise Refusal(f"git could not set {_SETTING}; check that the repository's config is writable and not locked")
    if lines and not dry_run:
        transact(workspace, "share", lambda transaction: transaction.append(ATTRIBUTES, lines))
    return [ATTRIBUTES] * bool(lines) + [_SETTING] * stale


def _unclaimed(workspace: Workspace, folder: str) -> list[str]:
    """The patterns for which nobody has chosen a way to merge. Each pattern, read as a name, matches itself."""
    folders = (".learnings", ENTRY_ARCHIVE, SCOPED_RULES, workspace.narratives, workspace.archive)
    patterns = [MEMORY, *INSTRUCTION_FILES, *(f"{name}/*.md" for name in folders), FORGOTTEN]
    patterns += [f"{SKILLS}/**/*.{suffix}" for suffix in ("md", "json", "py")] + [f"{EPISODES}/**/*.jsonl"]
    patterns += [f"{workspace.diaries}/20*.md", f"{workspace.diaries}/*.jsonl", f"{workspace.lessons}/*.jsonl"]
    answers = (git(folder, "check-attr", "-z", "merge", "--", *map(workspace.path, patterns)) or "").split("\0")
    return [pattern for pattern, value in zip(patterns, answers[2::3]) if value == "unspecified"]


def _driver_command() -> str:
    """If a driver fails, git keeps our side with no marker, and one `git add` loses theirs. So git's merge steps in."""
    words = [word.replace("\\", "/") if os.name == "nt" else word for word in (sys.executable, "-ES", *launcher())]
    driver = shlex.join(words).replace("%", "%%") + " merge-driver --workspace . -- %O %A %B %P"
    fallback = "git merge-file -L ours -L base -L theirs %A %O %B"
    return f"{driver}; case $? in 0) ;; {CONFLICTS_LEFT}) exit 1 ;; *) {fallback} ;; esac"
